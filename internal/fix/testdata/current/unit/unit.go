package unit

import (
	"net/http"
	"strconv"
	"time"
)

func Nanoseconds(url string) (*http.Response, error) { // want "retryafter, fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		s, err := strconv.Atoi(resp.Header.Get("Retry-After")) // the advice
		if err != nil {
			return nil, err
		}
		time.Sleep(time.Duration(s))
	}
	return nil, http.ErrAbortHandler
}

func ErrorIgnored(url string) (*http.Response, error) { // want "retryafter, fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		text := resp.Header.Get("Retry-After")
		s, _ := strconv.ParseInt(text, 10, 64)
		time.Sleep(time.Second + time.Duration(s))
	}
	return nil, http.ErrAbortHandler
}

func Milliseconds(url string) (*http.Response, error) { // want "retryafter, fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		d := time.Second
		// The server knows best.
		if s, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil && s > 0 {
			d = time.Millisecond * time.Duration(s)
		}
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func Unparsed(url string) (*http.Response, error) { // want "retryafter, fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		d, err := time.ParseDuration(resp.Header.Get("Retry-After"))
		if err != nil {
			d = time.Second
		}
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func UnparsedInIf(url string) (*http.Response, error) { // want "retryafter, fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		d := time.Second
		if text := resp.Header.Get("Retry-After"); text != "" {
			if parsed, err := time.ParseDuration(text); err == nil {
				d = parsed
			}
		}
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func KnowsDates(url string) (*http.Response, error) { // want "retryafter, fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		d := time.Second
		text := resp.Header.Get("Retry-After")
		if s, err := strconv.Atoi(text); err == nil {
			d = time.Duration(s)
		} else if at, err := http.ParseTime(text); err == nil {
			d = time.Until(at)
		}
		time.Sleep(d)
	}
	return nil, http.ErrAbortHandler
}

func advice(h http.Header) time.Duration {
	s, err := strconv.ParseFloat(h.Get("Retry-After"), 64)
	if err != nil {
		return time.Second
	}
	return time.Duration(s)
}

func InHelper(url string) (*http.Response, error) { // want "retryafter, no fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(advice(resp.Header))
	}
	return nil, http.ErrAbortHandler
}

func FallbackInMilliseconds(url string) (*http.Response, error) { // want "retryafter, no fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		ms, err := strconv.Atoi(resp.Header.Get("Retry-After"))
		if err != nil {
			ms = 500
		}
		time.Sleep(time.Duration(ms) * time.Millisecond)
	}
	return nil, http.ErrAbortHandler
}

func TextShadowed(url string) (*http.Response, error) { // want "retryafter, no fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		if after := resp.Header.Get("Retry-After"); after != "" {
			after, _ := strconv.Atoi(after)
			time.Sleep(time.Duration(after))
		}
	}
	return nil, http.ErrAbortHandler
}

func UnitElsewhere(url string) (*http.Response, error) { // want "retryafter, no fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		resp.Body.Close()
		s, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		d := time.Duration(s)
		time.Sleep(d * time.Millisecond)
	}
	return nil, http.ErrAbortHandler
}
