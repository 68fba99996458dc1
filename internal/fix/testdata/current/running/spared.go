package running

import (
	"context"
	"crypto/rand"
	"math"
	mathrand "math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// This code has findings whose plain repair would do harm.

func each(items []string, f func(string) error) (err error) {
	for _, item := range items {
		for range 4 {
			if err = f(item); err == nil {
				break
			}
			time.Sleep(time.Second)
		}
	}
	return err
}

func OrderEach(c *http.Client, urls []string) error { // want "nonidempotent, no fix"
	return each(urls, func(url string) error {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", rand.Text())
		_, err := c.Do(req)
		return err
	})
}

func FallbackText(c *http.Client, url string) (*http.Response, error) { // want "retryafter, no fix"
	for range 4 {
		resp, err := c.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		text := resp.Header.Get("Retry-After")
		if text == "" {
			text = "5s"
		}
		d, _ := time.ParseDuration(text)
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func RandomShare(c *http.Client, url string) (*http.Response, error) { // want "retryafter, no fix"
	for range 4 {
		resp, err := c.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		s, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		time.Sleep(mathrand.N(time.Duration(s) + 1))
	}
	return nil, http.ErrAbortHandler
}

func Strides(c *http.Client, url string) (err error) { // want "backoffmath, no fix"
	for n := 0; n < 100; n += 10 {
		if _, err = c.Get(url); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func Closes(ctx context.Context, c *http.Client, url string, done chan bool) (err error) { // want "ctxsleep, no fix"
	for range 4 {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if _, err = c.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	close(done)
	return err
}

func Unlocks(ctx context.Context, c *http.Client, url string, mu *sync.Mutex) error { // want "ctxsleep, no fix"
	mu.Lock()
	release := mu.Unlock
	for n := 1; ; n++ {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if _, err := c.Do(req); err == nil || n == 4 {
			release()
			return err
		}
		time.Sleep(time.Second)
	}
}

func TellsDeferred(ctx context.Context, c *http.Client, url string, report func(bool)) (err error) { // want "ctxsleep, no fix"
	failed := false
	defer func() { report(failed) }()
	for range 4 {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if _, err = c.Do(req); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	failed = true
	return err
}

func SaysGoodbye(ctx context.Context, c *http.Client, url string) (err error) { // want "ctxsleep, no fix"
	<-ctx.Done()
	for range 4 {
		if _, err = c.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Renews(c *http.Client, url string, stop chan bool) { // want "nojitter, no fix"
	for d := time.Second; ; {
		if _, err := c.Get(url); err != nil {
			d = min(2*d, time.Minute)
		} else {
			d = time.Second
		}
		select {
		case <-stop:
			return
		case <-time.After(d):
		}
	}
}

func ByDeadline(c *http.Client, url string, deadline time.Time) (err error) { // want "nojitter, no fix"
	for n := range 8 {
		d := time.Second << n
		if _, err = c.Get(url); err == nil || time.Until(deadline) < d {
			break
		}
		time.Sleep(d)
	}
	return err
}

func Parks(c *http.Client, url string, parked bool, stop chan bool) (err error) { // want "nojitter, no fix"
	for n := range 4 {
		if _, err = c.Get(url); err == nil {
			break
		}
		d := time.Second << n
		if parked {
			d = math.MaxInt64
		}
		select {
		case <-stop:
			return err
		case <-time.After(d):
		}
	}
	return err
}

func Counts(w http.ResponseWriter, refused *int) { // want "bare429, no fix"
	refuse := func() { *refused++ }
	w.WriteHeader(http.StatusTooManyRequests)
	refuse()
	w.Header().Set("Retry-After", strconv.Itoa(60 / *refused))
}
