// Package retryablehttp holds cases for github.com/hashicorp/go-retryablehttp.
package retryablehttp

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/hashicorp/go-retryablehttp"
)

// GetIndex requests the package index.
func GetIndex(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryMax = 3
	return c.Get(url)
}

// GetChangelog requests the changelog.
//
// want: retryafter
func GetChangelog(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryWaitMin = 800 * time.Millisecond
	c.RetryWaitMax = 1200 * time.Millisecond
	c.Backoff = retryablehttp.LinearJitterBackoff
	return c.Get(url)
}

// OpenTicket files a support ticket.
//
// want: nonidempotent
func OpenTicket(url string, ticket []byte) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.Backoff = retryablehttp.RateLimitLinearJitterBackoff
	return c.StandardClient().Post(url, "application/json", bytes.NewReader(ticket))
}

// BookSeat reserves a seat.
func BookSeat(ctx context.Context, url, bookingID string, booking []byte) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.Backoff = retryablehttp.RateLimitLinearJitterBackoff
	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(booking))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Idempotency-Key", bookingID)
	return c.Do(req)
}

// GetCatalog requests the product catalog.
//
// want: nestedretry
func GetCatalog(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.Backoff = retryablehttp.RateLimitLinearJitterBackoff
	return backoff.RetryWithData(func() (*http.Response, error) {
		return c.Get(url)
	}, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 4))
}

// GetStock requests stock levels.
func GetStock(url string) (*http.Response, error) {
	c := retryablehttp.NewClient()
	c.RetryMax = 0
	c.ErrorHandler = retryablehttp.PassthroughErrorHandler
	return backoff.RetryWithData(func() (*http.Response, error) {
		return c.Get(url)
	}, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 4))
}
