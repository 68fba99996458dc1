package lookalikes

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"time"
)

var errGaveUp = errors.New("gave up")

// Kind: retry
func CountsTheAdviceDown(url string) error {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.Body.Close(); resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		for seconds++; seconds > 0; seconds-- {
			time.Sleep(time.Second)
		}
	}
	return errGaveUp
}

// Kind: retry
func ReadsACopyOfTheHeaders(url string) error {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.Body.Close(); resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		lowered := map[string]string{}
		for name := range resp.Header {
			lowered[strings.ToLower(name)] = resp.Header.Get(name)
		}
		seconds, _ := strconv.Atoi(lowered["retry-after"])
		time.Sleep(time.Duration(seconds+1) * time.Second)
	}
	return errGaveUp
}

// Kind: retry
func ClosesByDumping(url string) error {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if httputil.DumpResponse(resp, true); resp.StatusCode != http.StatusBadGateway {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errGaveUp
}

// Kind: retry
func CopiesTheKey(url, key string) error {
	common := http.Header{}
	common.Set("Idempotency-Key", key)
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url, nil)
		maps.Copy(req.Header, common)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			return resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
	return errGaveUp
}

// Kind: retry
func sparesPostsInAnyCase(method, url string) error {
	for range 3 {
		req, _ := http.NewRequest(method, url, nil)
		resp, err := http.DefaultClient.Do(req)
		if err == nil {
			return resp.Body.Close()
		}
		if strings.EqualFold(req.Method, "post") {
			return err
		}
		time.Sleep(time.Second)
	}
	return errGaveUp
}

func PostsOnce() error { return sparesPostsInAnyCase(http.MethodPost, "https://shop.example/orders") }
