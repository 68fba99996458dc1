// Package rate models the waiting of golang.org/x/time/rate.
//
// Only a limiter's first wait is free here, whatever its burst: a limiter that
// is kept does hold retries back in the end, and one made anew never does.
package rate

import (
	"context"
	"errors"
	"math"
	"time"
)

// A Limit is a number of events per second.
type Limit float64

const Inf = Limit(math.MaxFloat64)

func Every(interval time.Duration) Limit {
	if interval > 0 {
		return Limit(float64(time.Second) / float64(interval))
	}
	return Inf
}

type Limiter struct {
	limit Limit
	burst int
	used  bool
}

func NewLimiter(limit Limit, burst int) *Limiter { return &Limiter{limit: limit, burst: burst} }

func (l *Limiter) Limit() Limit         { return l.limit }
func (l *Limiter) Burst() int           { return l.burst }
func (l *Limiter) SetLimit(limit Limit) { l.limit = limit }
func (l *Limiter) SetBurst(burst int)   { l.burst = burst }

func (l *Limiter) Wait(ctx context.Context) error { return l.WaitN(ctx, 1) }

func (l *Limiter) WaitN(ctx context.Context, n int) error {
	if err := ctx.Err(); err != nil || l.limit == Inf {
		return err
	}
	if n > l.burst {
		return errors.New("more than the burst")
	}
	if !l.used {
		l.used = true
		return nil
	}
	// A limit of zero waits for ever.
	wait := min(float64(n)*float64(time.Second)/float64(l.limit), 1<<62)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Duration(wait)):
		return nil
	}
}
