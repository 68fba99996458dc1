package strict

import (
	"io"
	"net/http"
	"strconv"
	"time"

	"example.com/kit"
)

func secondsOnly(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		wait := time.Second
		if n, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil { // want `only as a number, though it may be a date`
			wait = time.Duration(n) * time.Second
		}
		time.Sleep(wait)
	}
	return nil, io.EOF
}

func serverErrors(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr) // want `after status 503`
		if err != nil || resp.StatusCode < 500 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func broadInHelper(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr) // want `after status 429 .*the status test is at kit/kit.go`
		if err != nil || kit.Good(resp.StatusCode) {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func bothForms(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(kit.Advice(resp))
	}
	return nil, io.EOF
}
