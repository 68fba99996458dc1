// Package orders places orders.
package orders

import (
	"bytes"
	"errors"
	"net/http"
	"time"

	"example.com/shop/stock"
)

func Create(order []byte) error {
	for attempt := range 4 {
		resp, err := http.Post("https://shop.example.com/orders", "application/json", bytes.NewReader(order))
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode < 500 && resp.StatusCode != http.StatusTooManyRequests {
				return nil
			}
		}
		time.Sleep(time.Second << attempt)
	}
	return errors.New("order not placed")
}

func Check() (err error) {
	for range 3 {
		if err = stock.Level(); err == nil {
			return nil
		}
		time.Sleep(5 * time.Second)
	}
	return err
}
