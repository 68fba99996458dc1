package orders

import (
	"context"
	"errors"
	"net/http"
	"time"
)

func Refund(ctx context.Context, ticket string) error {
	for range 5 {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://shop.example/refunds", nil)
		if err != nil {
			return err
		}
		req.Header.Set("Shop-Ticket", ticket)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
	return errors.New("refund not accepted")
}
