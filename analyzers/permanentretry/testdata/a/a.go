package a

import (
	"io"
	"net/http"
	"time"
)

func broad(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode == http.StatusOK { // want `^retries a GET request after status 400, 401, 403, 404, 409 or 422, which the same request will only get again; retry only 408, 429 and 5xx$`
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func named(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusUnauthorized { // want `after status 401, which .*; return such a failure at once`
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func inHelper(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || good(resp.StatusCode) { // want `\(the status test is at a.go:\d+\)`
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func good(status int) bool { return status < 400 }

func serverErrors(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode < 500 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func notFoundByName(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusNotFound {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func narrowed(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != 403 || resp.Header.Get("X-RateLimit-Remaining") != "0" {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func corrective(token string, signIn func() string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest("GET", "https://shop.example/orders", nil)
		req.Header.Set("Authorization", token)
		if resp, err = http.DefaultClient.Do(req); err != nil || resp.StatusCode != http.StatusUnauthorized {
			break
		}
		token = signIn()
		time.Sleep(time.Second)
	}
	return resp, err
}

func probe(addr string) bool {
	for range 30 {
		if resp, err := http.Get(addr); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return true
			}
		}
		time.Sleep(time.Second)
	}
	return false
}
