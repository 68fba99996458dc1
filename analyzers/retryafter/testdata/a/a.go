package a

import (
	"io"
	"log"
	"net/http"
	"strconv"
	"time"

	"example.com/kit"
)

func named(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests { // want `^retries a GET request after status 429 without reading Retry-After, so it may return before the server allows; wait at least as long as that header says$`
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func unavailable(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != 503 { // want `after status 503 without`
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func broad(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr) // want `after status 429 without`
		if err != nil || resp.StatusCode == http.StatusOK {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func namedInHelper(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || !kit.Transient(resp.StatusCode) { // want `\(the status test is at kit/kit.go:\d+\)`
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func onlyLogged(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		log.Print(resp.Header.Get("Retry-After")) // want `reads Retry-After, but no wait derives from it`
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func nanoseconds(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		wait := time.Second
		if n, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil { // want `for nanoseconds.*; multiply by time.Second$`
			wait = time.Duration(n)
		}
		time.Sleep(wait)
	}
	return nil, io.EOF
}

func milliseconds(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		wait := time.Second
		if n, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil { // want `for milliseconds`
			wait = time.Duration(n) * time.Millisecond
		}
		time.Sleep(wait)
	}
	return nil, io.EOF
}

func noUnit(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		wait, err := time.ParseDuration(resp.Header.Get("Retry-After")) // want `gives Retry-After to time.ParseDuration`
		if err != nil {
			wait = time.Second
		}
		time.Sleep(wait)
	}
	return nil, io.EOF
}

func dateWaitsZero(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		n, _ := strconv.Atoi(resp.Header.Get("Retry-After")) // want `waits zero when Retry-After is a date`
		time.Sleep(time.Duration(n) * time.Second)
	}
	return nil, io.EOF
}

func epochAtGitHub() (*http.Response, error) {
	for range 5 {
		resp, err := http.Get("https://api.github.com/user")
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		n, err := strconv.Atoi(resp.Header.Get("X-RateLimit-Reset")) // want `GitHub sends a Unix time`
		if err != nil {
			return nil, err
		}
		time.Sleep(time.Duration(n) * time.Second)
	}
	return nil, io.EOF
}

func resetElsewhere(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		n, err := strconv.Atoi(resp.Header.Get("X-RateLimit-Reset"))
		if err != nil {
			return nil, err
		}
		time.Sleep(time.Duration(n) * time.Second)
	}
	return nil, io.EOF
}

func secondsOnly(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		wait := time.Second
		if n, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
			wait = time.Duration(n) * time.Second
		}
		time.Sleep(wait)
	}
	return nil, io.EOF
}

func capped(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(min(kit.Advice(resp), time.Minute))
	}
	return nil, io.EOF
}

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

func broadInHelper(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || kit.Good(resp.StatusCode) {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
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
