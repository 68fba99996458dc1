package faults

import (
	"errors"
	"net/http"
	"time"
)

// In these sites all failures fare alike in the first round, and part later.

var errSpent = errors.New("no attempt succeeded")

// Only a 503 is spared the wait, from the second failure on.
// Finds: immediateretry retryafter
func waitsLaterButForOne(url string) (*http.Response, error) {
	for attempt := 0; attempt < 6; attempt++ {
		resp, err := http.Get(url)
		if err == nil && resp.StatusCode < 500 {
			return resp, nil
		}
		if attempt > 0 && (err != nil || resp.StatusCode != http.StatusServiceUnavailable) {
			time.Sleep(time.Second)
		}
	}
	return nil, errSpent
}

// The next round looks back at the status, and skips the wait for a 502.
// Finds: immediateretry
func waitsByLastStatus(url string) (*http.Response, error) {
	last := 0
	for attempt := 0; attempt < 6; attempt++ {
		if attempt > 0 && last != http.StatusBadGateway {
			time.Sleep(time.Second)
		}
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		if last = resp.StatusCode; last != http.StatusInternalServerError && last != http.StatusBadGateway {
			return resp, nil
		}
	}
	return nil, errSpent
}

// Each status has a count of its own, and that of a 502 is never compared.
// Finds: unboundedretry
func countsApart(url string) (*http.Response, error) {
	var broken, unreachable int
	for {
		resp, err := http.Get(url)
		switch {
		case err != nil:
			return nil, err
		case resp.StatusCode == http.StatusInternalServerError:
			broken++
		case resp.StatusCode == http.StatusBadGateway:
			unreachable++
		default:
			return resp, nil
		}
		if broken > 4 {
			return nil, errSpent
		}
		time.Sleep(time.Second)
	}
}

// A 500 may go round once, and a 502 for ever.
// Finds: unboundedretry
func givesUpOnOneLater(url string) (*http.Response, error) {
	for again := false; ; again = true {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusInternalServerError && resp.StatusCode != http.StatusBadGateway {
			return resp, err
		}
		if resp.StatusCode == http.StatusInternalServerError && again {
			return nil, errSpent
		}
		time.Sleep(time.Second)
	}
}

// A 500 may go round for ever, and a 400 once, which is tolerated.
// Finds: unboundedretry
func givesUpOnPermanentLater(url string) (*http.Response, error) {
	for again := false; ; again = true {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusInternalServerError && resp.StatusCode != http.StatusBadRequest {
			return resp, err
		}
		if resp.StatusCode == http.StatusBadRequest && again {
			return nil, errSpent
		}
		time.Sleep(time.Second)
	}
}

// Only a 502 is spared the wait, once a flag is set.
// Finds: immediateretry
func waitsUnlessFlagged(url string) (*http.Response, error) {
	again := false
	for range 6 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusInternalServerError && resp.StatusCode != http.StatusBadGateway {
			return resp, err
		}
		if resp.StatusCode == http.StatusInternalServerError || !again {
			time.Sleep(time.Second)
		}
		again = true
	}
	return nil, errSpent
}
