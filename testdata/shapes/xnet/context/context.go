// Package context stands in for the forerunner of the standard package.
package context

import (
	"context"
	"time"
)

func Background() context.Context { return context.Background() }

func WithTimeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(parent, d)
}
