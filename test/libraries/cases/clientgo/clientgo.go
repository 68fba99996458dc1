// Package clientgo holds cases for k8s.io/client-go/util/retry.
package clientgo

import (
	"context"
	"database/sql"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
)

func always(error) bool { return true }

// Ping keeps the default backoff.
func Ping(db *sql.DB) error {
	return retry.OnError(retry.DefaultBackoff, always, func() error { return db.Ping() })
}

// PingInStep has a backoff of its own.
//
// want: nojitter
func PingInStep(db *sql.DB) error {
	b := wait.Backoff{Duration: time.Second, Factor: 2, Steps: 5}
	return retry.OnError(b, always, func() error { return db.Ping() })
}

// PingAtOnce gives only a count.
//
// want: immediateretry
func PingAtOnce(db *sql.DB) error {
	return retry.OnError(wait.Backoff{Steps: 5}, always, func() error { return db.Ping() })
}

// A ScaleClient reads and writes a number of replicas.
type ScaleClient interface {
	Get(ctx context.Context) (int, error)
	Update(ctx context.Context, replicas int) error
}

// Grow reads again after a conflict, which needs no wait.
func Grow(ctx context.Context, c ScaleClient) error {
	return retry.RetryOnConflict(wait.Backoff{Steps: 5}, func() error {
		replicas, err := c.Get(ctx)
		if err != nil {
			return err
		}
		return c.Update(ctx, replicas+1)
	})
}

// Watch is a daemon.
func Watch(db *sql.DB) {
	wait.Forever(func() { _ = db.Ping() }, time.Minute)
}
