// Package running is faulty code whose tests pass once it is fixed.
package running

import (
	"context"
	"crypto/rand"
	"net/http"
	"strconv"
	"time"
)

func Doubling(ctx context.Context, c *http.Client, url string, d time.Duration) (*http.Response, error) { // want "nojitter, fix" "ctxsleep, fix"
	for range 4 {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if resp, err := c.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(d)
		d *= 2
	}
	return nil, http.ErrAbortHandler
}

func Caret(c *http.Client, url string) (*http.Response, error) { // want "backoffmath, fix"
	for n := range 4 {
		if resp, err := c.Get(url); err == nil {
			return resp, nil
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return nil, http.ErrAbortHandler
}

func Nanoseconds(c *http.Client, url string) (*http.Response, error) { // want "retryafter, fix"
	for range 4 {
		resp, err := c.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		s, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		time.Sleep(time.Duration(s))
	}
	return nil, http.ErrAbortHandler
}

func Milliseconds(c *http.Client, url string) (*http.Response, error) { // want "retryafter, fix"
	for range 4 {
		resp, err := c.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		d := time.Second
		s, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		if s > 0 {
			d = time.Duration(s) * time.Millisecond
		}
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func Unparsed(c *http.Client, url string) (*http.Response, error) { // want "retryafter, fix"
	for range 4 {
		resp, err := c.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		d, _ := time.ParseDuration(resp.Header.Get("Retry-After"))
		if d == 0 {
			d = time.Second
		}
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func Order(c *http.Client, url string) (*http.Response, error) { // want "nonidempotent, fix"
	for range 4 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", rand.Text())
		if resp, err := c.Do(req); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, http.ErrAbortHandler
}

func Refuse(w http.ResponseWriter, _ *http.Request) { // want "bare429, fix"
	w.WriteHeader(http.StatusTooManyRequests)
	w.Header().Set("Retry-After", "30")
}
