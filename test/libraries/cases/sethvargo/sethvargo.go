// Package sethvargo holds cases for github.com/sethvargo/go-retry.
package sethvargo

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/sethvargo/go-retry"
)

// ArchiveEvents flags events that have been exported.
//
// want: unboundedretry
func ArchiveEvents(db *sql.DB) error {
	return retry.Constant(context.Background(), time.Second, func(ctx context.Context) error {
		if _, err := db.ExecContext(ctx, "UPDATE events SET archived = true WHERE exported"); err != nil {
			return retry.RetryableError(err)
		}
		return nil
	})
}

// PruneEvents removes archived events.
func PruneEvents(db *sql.DB) error {
	return retry.Constant(context.Background(), time.Second, func(ctx context.Context) error {
		if _, err := db.ExecContext(ctx, "DELETE FROM events WHERE archived"); err != nil {
			return fmt.Errorf("prune: %w", err)
		}
		return nil
	})
}

// CheckPrimary pings the primary database.
//
// want: nojitter
func CheckPrimary(ctx context.Context, db *sql.DB) error {
	b := retry.NewExponential(200 * time.Millisecond)
	b = retry.WithCappedDuration(5*time.Second, b)
	b = retry.WithMaxRetries(8, b)
	return retry.Do(ctx, b, func(ctx context.Context) error {
		return retry.RetryableError(db.PingContext(ctx))
	})
}

// CheckReplica pings a read replica.
func CheckReplica(db *sql.DB) error {
	b := retry.NewExponential(200 * time.Millisecond)
	b = retry.WithCappedDuration(5*time.Second, b)
	b = retry.WithJitterPercent(20, b)
	b = retry.WithMaxDuration(time.Minute, b)
	return retry.Do(context.Background(), b, func(ctx context.Context) error {
		return retry.RetryableError(db.PingContext(ctx))
	})
}

// FetchInvoice downloads an invoice.
//
// want: permanentretry
func FetchInvoice(ctx context.Context, c *http.Client, url string) ([]byte, error) {
	b := retry.WithMaxRetries(4, retry.NewConstant(time.Second))
	return retry.DoValue(ctx, b, func(ctx context.Context) ([]byte, error) {
		resp, err := c.Get(url)
		if err != nil {
			return nil, retry.RetryableError(err)
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests {
			return nil, fmt.Errorf("invoice: %s", resp.Status)
		}
		if resp.StatusCode >= 400 {
			return nil, retry.RetryableError(fmt.Errorf("invoice: %s", resp.Status))
		}
		return io.ReadAll(resp.Body)
	})
}
