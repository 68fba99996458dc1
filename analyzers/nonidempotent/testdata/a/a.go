package a

import (
	crand "crypto/rand"
	"net/http"
	"time"

	"example.com/kit"
)

func noKey() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `^retries POST .*/orders after an error with no idempotency key, so the server may apply it twice; send one key`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func addItem() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPatch, "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `retries PATCH`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func freshKey() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		req.Header.Set("Idempotency-Key", crand.Text()) // want `with a new Idempotency-Key in each attempt.*; make the key once`
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func tracingHeader(id string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		req.Header.Set("X-Request-Id", id)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `no idempotency key`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func tokenInQuery(token string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders?token="+token, nil)
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `no idempotency key`
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func shared(method, addr string) (resp *http.Response, err error) {
	for range 3 { // want `retries the request it is given after an error, even a POST to .*/orders with no`
		req, _ := http.NewRequest(method, addr, nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func read() (*http.Response, error)   { return shared("GET", "https://shop.example/orders") }
func create() (*http.Response, error) { return shared("POST", "https://shop.example/orders") }

type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	for range 3 { // want `even a POST with no idempotency key`
		if resp, err = t.next.RoundTrip(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func throughAnotherPackage() {
	kit.Send("GET", "https://shop.example/orders")
	kit.Send("POST", "https://shop.example/orders") // want `\(the send is at kit/kit.go:\d+, and the call at a/a.go:\d+ has the same fault\)`
	kit.Send("POST", "https://shop.example/refunds")
	kit.Send("POST", "https://shop.example/address") //retrylint:idempotent it overwrites
}

func unmarkedCallee() (err error) {
	for range 5 {
		if err = kit.Order(); err == nil { // want `the send is at kit/kit.go`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func markedCallee() (err error) {
	for range 5 {
		if err = kit.SetAddress(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func stableKey() (resp *http.Response, err error) {
	key := crand.Text()
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		req.Header.Set("x-idempotency-key", key)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func precondition(etag string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		req.Header.Set("If-Match", etag)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func put() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("PUT", "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func search() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders/_search", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func onlyRateLimit() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err != nil || resp.StatusCode != http.StatusTooManyRequests {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

//retrylint:idempotent the server keeps one order per cart
func marked() (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func careful(method string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest(method, "https://shop.example/orders", nil)
		if resp, err = http.DefaultClient.Do(req); err == nil || method != "GET" {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func createCarefully() (*http.Response, error) { return careful("POST") }
