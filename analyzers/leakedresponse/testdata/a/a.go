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

func fetch(url, token string) (*http.Response, error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "text/plain")
	if token != "" {
		req.Header.Set("Authorization", token)
	}
	return http.DefaultClient.Do(req)
}

func signsInAgain(url, token, spare string) (resp *http.Response, err error) {
	for range 3 {
		resp, err = fetch(url, token)
		if err == nil && resp.StatusCode == http.StatusUnauthorized {
			resp, err = fetch(url, spare) // want `sends a GET request again after status 401 with the failed response still open`
		}
		if err != nil || resp.StatusCode != http.StatusBadGateway {
			break
		}
		resp.Body.Close()
	}
	return resp, err
}

func closesBeforeSigningIn(url, token, spare string) (resp *http.Response, err error) {
	for range 3 {
		resp, err = fetch(url, token)
		if err == nil && resp.StatusCode == http.StatusUnauthorized {
			if resp.Body != nil {
				resp.Body.Close()
			}
			resp, err = fetch(url, spare)
		}
		if err != nil || resp.StatusCode != http.StatusBadGateway {
			break
		}
		resp.Body.Close()
	}
	return resp, err
}

// The request in between is another one, and no attempt.
func raisesAlarm(url, alarm, token string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = fetch(url, token); err != nil || resp.StatusCode != http.StatusBadGateway {
			break
		}
		if ack, err := fetch(alarm, token); err == nil {
			ack.Body.Close()
		}
		resp.Body.Close()
	}
	return resp, err
}

func fetchSignedIn(url, token, spare string) (*http.Response, error) {
	resp, err := fetch(url, token)
	if err == nil && resp.StatusCode == http.StatusUnauthorized {
		return fetch(url, spare) // want `sends a GET request again after status 401 with the failed response still open`
	}
	return resp, err
}

func signsInInAHelper(url, token, spare string) error {
	for range 3 {
		resp, err := fetchSignedIn(url, token, spare)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusBadGateway {
			break
		}
	}
	return nil
}
