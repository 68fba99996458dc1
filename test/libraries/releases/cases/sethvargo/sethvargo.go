// Package sethvargo holds cases for github.com/sethvargo/go-retry v0.7.0, which is read from source.
package sethvargo

import (
	"context"
	"database/sql"
	"time"

	"github.com/sethvargo/go-retry"
)

// Ping is sound.
func Ping(db *sql.DB) error {
	b := retry.WithMaxRetries(5, retry.WithJitterPercent(20, retry.NewExponential(time.Second)))
	return retry.Do(context.Background(), b, func(context.Context) error { return retry.RetryableError(db.Ping()) })
}

// PingInStep has no jitter.
//
// want: nojitter
func PingInStep(db *sql.DB) error {
	b := retry.WithMaxRetries(5, retry.NewExponential(time.Second))
	return retry.Do(context.Background(), b, func(context.Context) error { return retry.RetryableError(db.Ping()) })
}

// PingByFibonacci has none either.
//
// want: nojitter
func PingByFibonacci(db *sql.DB) error {
	b := retry.WithMaxRetries(8, retry.NewFibonacci(time.Second))
	return retry.Do(context.Background(), b, func(context.Context) error { return retry.RetryableError(db.Ping()) })
}

// PingForEver has no bound.
//
// want: unboundedretry
func PingForEver(db *sql.DB) error {
	b := retry.NewConstant(time.Second)
	return retry.Do(context.Background(), b, func(context.Context) error { return retry.RetryableError(db.Ping()) })
}

// PingAtOnce has a backoff of its own, which does not wait.
//
// want: immediateretry
func PingAtOnce(db *sql.DB) error {
	b := retry.Backoff(func(attempt uint64) (time.Duration, bool) { return 0, attempt >= 4 })
	return retry.Do(context.Background(), b, func(context.Context) error { return retry.RetryableError(db.Ping()) })
}
