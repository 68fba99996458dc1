// Package dskit holds cases for github.com/grafana/dskit/backoff, which has no model.
package dskit

import (
	"context"
	"database/sql"
	"time"

	"github.com/grafana/dskit/backoff"
)

// Ping is sound.
func Ping(db *sql.DB) error {
	b := backoff.New(context.Background(), backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute, MaxRetries: 5})
	for b.Ongoing() {
		if err := db.Ping(); err == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

// PingForEver leaves MaxRetries at zero.
//
// want: unboundedretry
func PingForEver(db *sql.DB) error {
	b := backoff.New(context.Background(), backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute})
	for b.Ongoing() {
		if err := db.Ping(); err == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

// PingAtOnce leaves the waits at zero.
//
// want: immediateretry
func PingAtOnce(db *sql.DB) error {
	b := backoff.New(context.Background(), backoff.Config{MaxRetries: 5})
	for b.Ongoing() {
		if err := db.Ping(); err == nil {
			return nil
		}
		b.Wait()
	}
	return b.Err()
}

// PingWithoutWait never calls Wait, which also does the counting.
//
// want: immediateretry, unboundedretry
func PingWithoutWait(db *sql.DB) error {
	b := backoff.New(context.Background(), backoff.Config{MinBackoff: time.Second, MaxBackoff: time.Minute, MaxRetries: 5})
	for b.Ongoing() {
		if err := db.Ping(); err == nil {
			return nil
		}
	}
	return b.Err()
}
