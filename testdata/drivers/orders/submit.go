package orders

import (
	"errors"
	"io"
	"net/http"
	"time"
)

func Submit(order io.Reader) error {
	for range 3 {
		resp, err := http.Post("https://shop.example/orders", "application/json", order)
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		time.Sleep(time.Second)
	}
	return errors.New("order not accepted")
}
