// Package patience stands in for a retry library that has no model.
package patience

import (
	"context"
	"errors"
	"time"
)

// Rest waits for d, or until ctx ends.
func Rest(ctx context.Context, d time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	<-ctx.Done()
}

var errFinal = errors.New("final")

// Final marks an error on which Try gives up.
func Final(err error) error { return errors.Join(errFinal, err) }

// Try calls op up to five times.
func Try(op func() error) (err error) {
	for range 5 {
		if err = op(); err == nil || errors.Is(err, errFinal) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Each calls op for 0 to n-1, until that fails.
func Each(n int, op func(i int) error) error {
	for i := 0; i < n; i++ {
		err := op(i)
		if err != nil {
			return err
		}
	}
	return nil
}

// A Backoff spaces attempts.
type Backoff interface {
	Do(ctx context.Context) error
}

// SitOut waits if the answer is a rate limit, and otherwise returns an error.
func SitOut(answer *Answer) error {
	if answer.Status != 429 {
		return errFinal
	}
	time.Sleep(time.Minute)
	return nil
}

type Answer struct{ Status int }
