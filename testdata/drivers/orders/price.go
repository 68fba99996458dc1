package orders

import (
	"time"

	"example.com/shop/api"
)

func Price(body string) (err error) {
	for range 3 {
		if err = api.Post("https://shop.example/price", body); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
