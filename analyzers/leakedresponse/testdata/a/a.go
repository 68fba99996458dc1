package a

import (
	"context"
	"io"
	"net/http"
	"time"
)

func dropped(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode != 429 { // want `after status 429 with the failed response still open`
			break
		}
	}
	return resp, err
}

func deferred(url string) {
	for range 3 {
		resp, err := http.Get(url) // want `still open`
		if err != nil {
			continue
		}
		defer resp.Body.Close()
		if resp.StatusCode < 500 {
			return
		}
	}
}

func wraps(next http.RoundTripper, req *http.Request) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = next.RoundTrip(req); err == nil && resp.StatusCode < 500 { // want `still open`
			break
		}
	}
	return resp, err
}

func isUp(url string) bool {
	resp, err := http.Get(url)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode < 500
}

func deferredInHelper(url string) {
	for n := 0; n < 3 && !isUp(url); n++ {
	}
}

func closedAtNextRound(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp != nil {
			resp.Body.Close()
		}
		if resp, err = http.Get(url); err == nil && resp.StatusCode < 500 {
			break
		}
	}
	return resp, err
}

func closedOutOfSight(url string, closeOrLog func(io.Closer, string)) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 {
			return
		}
		closeOrLog(resp.Body, "a failed response")
	}
}

type reply struct{ raw *http.Response }

func handedOnInStruct(url string, discard func(*reply)) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 {
			return
		}
		discard(&reply{resp})
	}
}

func closedOnTheSide(url string) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode < 500 {
			return
		}
		go func() { resp.Body.Close() }()
	}
}

func cancelled(req *http.Request) {
	for range 3 {
		ctx, cancel := context.WithTimeout(req.Context(), time.Second)
		resp, err := http.DefaultClient.Do(req.WithContext(ctx))
		cancel()
		if err != nil || resp.StatusCode < 500 {
			return
		}
	}
}

func hasNoBody(url string) {
	for range 3 {
		if resp, err := http.Head(url); err != nil || resp.StatusCode < 500 {
			return
		}
	}
}

func onlyErrorsRepeat(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err == nil {
			break
		}
	}
	return resp, err
}
