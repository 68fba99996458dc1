// Package backoffv5 holds cases for github.com/cenkalti/backoff/v5.
package backoffv5

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// DialCache connects to the cache.
func DialCache(addr string) (net.Conn, error) {
	return backoff.Retry(context.Background(), func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(3*time.Second)), backoff.WithMaxTries(0))
}

// DialRelay connects to the mail relay.
//
// want: unboundedretry
func DialRelay(addr string) (net.Conn, error) {
	return backoff.Retry(context.Background(), func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	}, backoff.WithMaxElapsedTime(0))
}

// SchemaVersion reads the newest applied migration.
//
// want: nojitter
func SchemaVersion(ctx context.Context, db *sql.DB) (int, error) {
	policy := &backoff.ExponentialBackOff{
		InitialInterval: 250 * time.Millisecond,
		Multiplier:      2,
		MaxInterval:     10 * time.Second,
	}
	return backoff.Retry(ctx, func() (int, error) {
		var v int
		err := db.QueryRowContext(ctx, "SELECT max(version) FROM migrations").Scan(&v)
		return v, err
	}, backoff.WithBackOff(policy), backoff.WithMaxTries(8))
}

// FetchQuotes downloads today's prices.
func FetchQuotes(ctx context.Context, c *http.Client, url string) ([]byte, error) {
	return backoff.Retry(ctx, func() ([]byte, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		resp, err := c.Do(req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		switch {
		case resp.StatusCode == http.StatusOK:
			return io.ReadAll(resp.Body)
		case resp.StatusCode == http.StatusTooManyRequests:
			if secs, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil && secs > 0 {
				return nil, backoff.RetryAfter(secs)
			}
			return nil, fmt.Errorf("quotes: %s", resp.Status)
		case resp.StatusCode >= 500:
			return nil, fmt.Errorf("quotes: %s", resp.Status)
		}
		return nil, backoff.Permanent(fmt.Errorf("quotes: %s", resp.Status))
	}, backoff.WithMaxTries(5))
}
