package severity

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"time"
)

func money(data []byte) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/v1/charges", bytes.NewReader(data))
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `^error: `
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func noteOnMoney(data []byte) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/v1/charges/notes", bytes.NewReader(data))
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `^warning: .*stop repeating it if the server takes no keys`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func freshKey(data []byte) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/notes", bytes.NewReader(data))
		req.Header.Set("Idempotency-Key", rand.Text()) // want `^error: `
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
