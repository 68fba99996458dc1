// Package fasthttp holds cases for github.com/valyala/fasthttp.
package fasthttp

import (
	"time"

	"github.com/valyala/fasthttp"
)

// Order repeats a POST.
//
// want: nonidempotent
func Order(url, key string, body []byte) (err error) {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(req)
	defer fasthttp.ReleaseResponse(resp)
	req.SetRequestURI(url + "/orders")
	req.Header.SetMethod(fasthttp.MethodPost)
	req.SetBody(body)
	for range 3 {
		if err = fasthttp.Do(req, resp); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// OrderOnce sends a key.
func OrderOnce(url, key string, body []byte) (err error) {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(req)
	defer fasthttp.ReleaseResponse(resp)
	req.SetRequestURI(url + "/orders")
	req.Header.SetMethod(fasthttp.MethodPost)
	req.SetBody(body)
	req.Header.Set("Idempotency-Key", key)
	for range 3 {
		if err = fasthttp.Do(req, resp); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// OrderWhileLimited does not ask when to come back.
//
// want: retryafter
func OrderWhileLimited(url, key string, body []byte) (err error) {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(req)
	defer fasthttp.ReleaseResponse(resp)
	req.SetRequestURI(url + "/orders")
	req.Header.SetMethod(fasthttp.MethodPost)
	req.SetBody(body)
	req.Header.Set("Idempotency-Key", key)
	for range 3 {
		if err = fasthttp.Do(req, resp); err != nil || resp.StatusCode() != 429 {
			return err
		}
		time.Sleep(time.Second)
	}
	return fasthttp.ErrTimeout
}

// List repeats a GET, as the client does too.
//
// want: nestedretry
func List(url, key string, body []byte) (err error) {
	req, resp := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(req)
	defer fasthttp.ReleaseResponse(resp)
	req.SetRequestURI(url + "/orders")
	req.Header.Set("Accept", "text/plain")
	for range 3 {
		if err = fasthttp.Do(req, resp); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Peek leaves the retrying to the client.
func Peek(url string) ([]byte, error) {
	_, body, err := fasthttp.Get(nil, url)
	return body, err
}
