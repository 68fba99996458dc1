package key

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"time"
)

func post(url, key string) error {
	req, err := http.NewRequest(http.MethodPost, url, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Idempotency-Key", key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func newKey(kind string) string { return kind + rand.Text() }

func Inline(url string) (resp *http.Response, err error) { // want "nonidempotent, fix"
	// Three tries are enough.
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", "order-"+rand.Text())
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func Statement(url, shop string) (err error) { // want "nonidempotent, fix"
tries:
	for range 3 {
		// The server remembers this.
		key := fmt.Sprintf("%s-%d", shop, time.Now().UnixNano()) // for a day
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", key)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		if err == http.ErrAbortHandler {
			break tries
		}
		time.Sleep(time.Second)
	}
	return err
}

func TwoLoops(url string) (err error) { // want "nonidempotent, fix" "nonidempotent, fix"
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", newKey("reserve"))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", newKey("pay"))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Goto(url string) error { // want "nonidempotent, no fix"
	tries := 0
again:
	err := post(url, rand.Text())
	if tries++; err != nil && tries < 3 {
		time.Sleep(time.Second)
		goto again
	}
	return err
}

func thrice(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Callback(urls []string) error { // want "nonidempotent, no fix"
	for _, url := range urls {
		if err := thrice(func() error { return post(url, rand.Text()) }); err != nil {
			return err
		}
	}
	return nil
}

func WithAttempt(url string) (err error) { // want "nonidempotent, no fix"
	for n := range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", fmt.Sprint(rand.Text(), n))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Recursion(url string, left int) error { // want "nonidempotent, no fix"
	err := post(url, rand.Text())
	if err != nil && left > 0 {
		time.Sleep(time.Second)
		return Recursion(url, left-1)
	}
	return err
}

func send(url string) error { return post(url, rand.Text()) }

func MadeBySender(url string) (err error) { // want "nonidempotent, no fix"
	for range 3 {
		if err = send(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func NoKey(url string) (resp *http.Response, err error) { // want "nonidempotent, no fix"
	for range 3 {
		if resp, err = http.PostForm(url, nil); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func AlsoInBody(url string) (err error) { // want "nonidempotent, no fix"
	for range 3 {
		key := rand.Text()
		req, _ := http.NewRequest(http.MethodPost, url+"?nonce="+key, nil)
		req.Header.Set("Idempotency-Key", key)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ChangingRequest(url string) (err error) { // want "nonidempotent, no fix"
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url+"?at="+time.Now().Format(time.RFC3339), nil)
		req.Header.Set("Idempotency-Key", rand.Text())
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
