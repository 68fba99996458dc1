// Package wait models k8s.io/apimachinery/pkg/util/wait. A condition goes
// round by returning false and no error; any error ends the retrying.
package wait

import (
	"context"
	"errors"
	"math/rand"
	"time"
)

type (
	ConditionFunc            func() (done bool, err error)
	ConditionWithContextFunc func(context.Context) (done bool, err error)
)

func (f ConditionFunc) WithContext() ConditionWithContextFunc {
	return func(context.Context) (bool, error) { return f() }
}

var ErrWaitTimeout = errors.New("the condition was not met in time")

func Interrupted(err error) bool {
	return errors.Is(err, ErrWaitTimeout) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Jitter adds up to share of d, and for a share of zero up to all of it.
func Jitter(d time.Duration, share float64) time.Duration {
	if share <= 0 {
		share = 1
	}
	return d + time.Duration(float64(d)*share*rand.Float64())
}

// spread is Jitter for callers to which zero means none.
func spread(d time.Duration, share float64) time.Duration {
	if share > 0 {
		return Jitter(d, share)
	}
	return d
}

type Backoff struct {
	Duration time.Duration
	Factor   float64
	Jitter   float64
	Steps    int
	Cap      time.Duration
}

// Step grows the wait only while steps are left. Passing Cap uses them all up.
func (b *Backoff) Step() time.Duration {
	wait := b.Duration
	if b.Steps > 0 {
		b.Steps--
		if b.Factor != 0 {
			b.Duration = time.Duration(float64(wait) * b.Factor)
			if b.Cap > 0 && b.Duration > b.Cap {
				b.Duration, b.Steps = b.Cap, 0
			}
		}
	}
	return spread(wait, b.Jitter)
}

type DelayFunc func() time.Duration

func (b Backoff) DelayFunc() DelayFunc {
	return func() time.Duration { return b.Step() }
}

func (next DelayFunc) Until(ctx context.Context, immediate, _ bool, condition ConditionWithContextFunc) error {
	return poll(ctx, ctx.Done(), next, 0, immediate, condition)
}

func ExponentialBackoff(b Backoff, condition ConditionFunc) error {
	return ExponentialBackoffWithContext(context.Background(), b, condition.WithContext())
}

func ExponentialBackoffWithContext(ctx context.Context, b Backoff, condition ConditionWithContextFunc) error {
	for b.Steps > 0 {
		if done, err := condition(ctx); done || err != nil {
			return err
		}
		if b.Steps == 1 {
			break
		}
		if !sleep(ctx.Done(), b.Step()) {
			return ctx.Err()
		}
	}
	return ErrWaitTimeout
}

// sleep reports whether it slept to the end.
func sleep(stop <-chan struct{}, d time.Duration) bool {
	select {
	case <-stop:
		return false
	case <-time.After(d):
		return true
	}
}
