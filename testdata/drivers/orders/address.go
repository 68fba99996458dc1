package orders

import (
	"time"

	"example.com/shop/api"
)

func Move(body string) (err error) {
	for range 3 {
		if err = api.SetAddress(body); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
