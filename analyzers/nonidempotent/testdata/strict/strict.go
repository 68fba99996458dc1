package strict

import (
	"net/http"
	"time"
)

func onlyRateLimit() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err != nil || resp.StatusCode != http.StatusTooManyRequests { // want `after status 429 with no idempotency key, which is safe only if`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func onlyLocked() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err != nil || resp.StatusCode != http.StatusLocked {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
