// Package backoffv7 holds cases for github.com/cenkalti/backoff/v7, whose
// RetryAfter takes a duration.
package backoffv7

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v7"
)

var errRefused = errors.New("refused")

// Price gives up on a 4xx, and waits as long as a 429 says.
func Price(ctx context.Context, url string) ([]byte, error) {
	return backoff.Retry(ctx, func() ([]byte, error) {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
		switch {
		case resp.StatusCode == http.StatusTooManyRequests && err == nil:
			return nil, backoff.RetryAfter(time.Duration(seconds)*time.Second, errRefused)
		case resp.StatusCode != http.StatusOK:
			return nil, backoff.Permanent(errRefused)
		}
		return io.ReadAll(resp.Body)
	})
}

// Stock still passes seconds, as v6 took them.
//
// want: retryafter
func Stock(ctx context.Context, url string) ([]byte, error) {
	return backoff.Retry(ctx, func() ([]byte, error) {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
		if resp.StatusCode == http.StatusTooManyRequests && err == nil {
			return nil, backoff.RetryAfter(time.Duration(seconds), errRefused)
		}
		return io.ReadAll(resp.Body)
	})
}

// Dial starts at 500ms, though its literal does not say so.
func Dial(ctx context.Context, addr string) (net.Conn, error) {
	b := &backoff.ExponentialBackOff{Multiplier: 2, RandomizationFactor: 0.5}
	return backoff.Retry(ctx, func() (net.Conn, error) { return net.Dial("tcp", addr) }, backoff.WithBackOff(b))
}

// DialInStep grows, though its literal has no MaxInterval.
//
// want: nojitter
func DialInStep(ctx context.Context, addr string) (net.Conn, error) {
	b := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2}
	return backoff.Retry(ctx, func() (net.Conn, error) { return net.Dial("tcp", addr) }, backoff.WithBackOff(b))
}
