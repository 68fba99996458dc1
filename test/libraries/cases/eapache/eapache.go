// Package eapache holds cases for github.com/eapache/go-resiliency/retrier.
package eapache

import (
	"context"
	"database/sql"
	"time"

	"github.com/eapache/go-resiliency/retrier"
)

// RefreshTotals rebuilds the totals view.
//
// want: nojitter
func RefreshTotals(db *sql.DB) error {
	r := retrier.New(retrier.ExponentialBackoff(5, 200*time.Millisecond), nil)
	return r.Run(func() error {
		_, err := db.Exec("REFRESH MATERIALIZED VIEW totals")
		return err
	})
}

// RefreshRanks rebuilds the ranks view.
func RefreshRanks(ctx context.Context, db *sql.DB) error {
	r := retrier.New(retrier.LimitedExponentialBackoff(8, 200*time.Millisecond, 5*time.Second), nil)
	r.SetJitter(0.25)
	return r.RunCtx(ctx, func(ctx context.Context) error {
		_, err := db.ExecContext(ctx, "REFRESH MATERIALIZED VIEW ranks")
		return err
	})
}

// CloseBatch marks a batch as complete.
//
// want: unboundedretry
func CloseBatch(db *sql.DB, id string) error {
	r := retrier.New(retrier.ConstantBackoff(3, time.Second), nil).WithInfiniteRetry()
	return r.Run(func() error {
		_, err := db.Exec("UPDATE batches SET closed = true WHERE id = $1", id)
		return err
	})
}
