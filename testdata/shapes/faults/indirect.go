package faults

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"example.org/watch"
)

// These sites learn of their failure in a roundabout way.

// Finds: immediateretry
func PushesAtOnce(ctx context.Context, w *watch.Watcher) (err error) {
	for range 5 {
		if err = w.Push(ctx, "queue:6379").Err(); err == nil {
			break
		}
	}
	return err
}

type Fetcher struct{ RetryOn []int }

func (f *Fetcher) retries(status int) bool {
	for _, listed := range f.RetryOn {
		if status == listed {
			return true
		}
	}
	return false
}

// Which statuses go round is the caller's choice, but the wait is not.
//
// Finds: nojitter
func (f *Fetcher) Fetch(address string) (resp *http.Response, err error) {
	for attempt := range 5 {
		if resp, err = http.Get(address); err == nil && !f.retries(resp.StatusCode) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

// Every failure of the network is a url.Error, so that is no particular error.
//
// Finds: immediateretry
func FetchesPastTheNetwork(address string) (resp *http.Response, err error) {
	for range 5 {
		var network *url.Error
		if resp, err = http.Get(address); !errors.As(err, &network) {
			break
		}
	}
	return resp, err
}
