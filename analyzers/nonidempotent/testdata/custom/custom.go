package custom

import (
	"net/http"
	"time"
)

func ownKey(id string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		req.Header.Set("x-once", id)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func ownURL() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/v1/quote", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func otherURL() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/v1/quotes", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `no idempotency key`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
