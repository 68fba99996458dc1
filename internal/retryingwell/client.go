// Package retryingwell holds the code of docs/retrying-well.md, so that it is
// compiled, linted and run.
package retryingwell

import (
	"bytes"
	"context"
	crand "crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts = 5
	firstWait   = 500 * time.Millisecond
	longestWait = time.Minute
)

// Post sends body to url, and returns the first answer that another attempt
// could not improve on. The client should have a Timeout, which limits each attempt.
func Post(ctx context.Context, client *http.Client, url string, body []byte) (*http.Response, error) {
	key := crand.Text() // one key for all attempts
	for attempt := 1; ; attempt++ {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body)) // a new reader each time
		if err != nil {
			return nil, err
		}
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Idempotency-Key", key)

		var advised time.Duration
		var remaining string
		resp, err := client.Do(req)
		if err == nil {
			if !transient(resp.StatusCode) {
				return resp, nil
			}
			resp.Body.Close()
			advised, remaining = retryAfter(resp.Header), resp.Header.Get("X-RateLimit-Remaining")
			err = errors.New(resp.Status)
		}
		if attempt == maxAttempts || advised > longestWait {
			return nil, fmt.Errorf("giving up after attempt %d: %w", attempt, err)
		}

		// Jitter goes on top of the advice, which every client was given too.
		wait := advised + rand.N(firstWait<<(attempt-1))
		slog.WarnContext(ctx, "retrying", "route", req.URL.Path, "attempt", attempt, "wait", wait, "remaining", remaining, "err", err)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

func transient(status int) bool {
	switch status {
	case 408, 429, 500, 502, 503, 504:
		return true
	}
	return false
}

// retryAfter reads both forms of Retry-After: seconds, and a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
