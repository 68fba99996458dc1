package orders

import (
	"time"

	"example.com/shop/stock"
)

func Reserve(addr string) (err error) {
	for range 3 {
		if err = stock.Reach(addr); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
