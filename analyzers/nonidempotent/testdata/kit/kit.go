package kit

import (
	"net/http"
	"time"
)

func Send(method, addr string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest(method, addr, nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func Order() error {
	_, err := http.Post("https://shop.example/orders", "text/plain", nil)
	return err
}

//retrylint:idempotent it overwrites
func SetAddress() error {
	_, err := http.Post("https://shop.example/address", "text/plain", nil)
	return err
}
