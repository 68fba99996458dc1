// Package example holds a retry loop with three common mistakes, to try
// retrylint on.
package example

import (
	"bytes"
	"errors"
	"net/http"
	"time"
)

// PlaceOrder sends an order, and tries again while the shop is overloaded.
func PlaceOrder(order []byte) (*http.Response, error) {
	for attempt := range 4 {
		resp, err := http.Post("https://shop.example/orders", "application/json", bytes.NewReader(order))
		if err == nil {
			if resp.StatusCode != http.StatusTooManyRequests {
				return resp, nil
			}
			resp.Body.Close()
		}
		time.Sleep(time.Second << attempt)
	}
	return nil, errors.New("the shop is unavailable")
}
