// Package retry models github.com/sethvargo/go-retry. A backoff has no bound,
// cap or jitter until it is wrapped in one, and is never reset.
package retry

import (
	"context"
	"errors"
	"math"
	"math/rand"
	"time"
)

type (
	RetryFunc             func(context.Context) error
	RetryFuncValue[T any] func(context.Context) (T, error)
)

func Constant(ctx context.Context, d time.Duration, op RetryFunc) error {
	return Do(ctx, NewConstant(d), op)
}

func Exponential(ctx context.Context, base time.Duration, op RetryFunc) error {
	return Do(ctx, NewExponential(base), op)
}

func Fibonacci(ctx context.Context, base time.Duration, op RetryFunc) error {
	return Do(ctx, NewFibonacci(base), op)
}

func Do(ctx context.Context, b Backoff, op RetryFunc) error {
	_, err := DoValue(ctx, b, func(ctx context.Context) (any, error) { return nil, op(ctx) })
	return err
}

func DoValue[T any](ctx context.Context, b Backoff, op RetryFuncValue[T]) (T, error) {
	for {
		result, err := op(ctx)
		var mark *retryable
		if err == nil || !errors.As(err, &mark) {
			return result, err
		}
		wait, stop := b.Next()
		if stop {
			return result, mark.err
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// RetryableError marks the only errors that go round.
func RetryableError(err error) error {
	if err == nil {
		return nil
	}
	return &retryable{err: err}
}

type retryable struct{ err error }

func (*retryable) Error() string   { return "retryable" }
func (e *retryable) Unwrap() error { return e.err }

type Backoff interface {
	Next() (wait time.Duration, stop bool)
}

type BackoffFunc func() (time.Duration, bool)

func (f BackoffFunc) Next() (time.Duration, bool) { return f() }

// longest is where growth saturates: twice as much still fits a Duration.
const longest = math.MaxInt64 / 2

func NewConstant(d time.Duration) Backoff { return &constant{wait: d} }

type constant struct{ wait time.Duration }

func (b *constant) Next() (time.Duration, bool) { return b.wait, false }

func NewExponential(base time.Duration) Backoff { return &exponential{next: base} }

type exponential struct{ next time.Duration }

func (b *exponential) Next() (time.Duration, bool) {
	wait := b.next
	b.next = min(2*wait, longest)
	return wait, false
}

func NewFibonacci(base time.Duration) Backoff { return &fibonacci{last: base} }

type fibonacci struct{ beforeLast, last time.Duration }

func (b *fibonacci) Next() (time.Duration, bool) {
	b.beforeLast, b.last = b.last, min(b.beforeLast+b.last, longest)
	return b.last, false
}

// WithMaxRetries allows retries+1 attempts.
func WithMaxRetries(retries uint64, b Backoff) Backoff { return &counted{inner: b, limit: retries} }

type counted struct {
	inner        Backoff
	limit, spent uint64
}

func (b *counted) Next() (time.Duration, bool) {
	if b.spent >= b.limit {
		return 0, true
	}
	b.spent++
	return b.inner.Next()
}

// WithMaxDuration starts its clock at once, not at the first attempt.
func WithMaxDuration(limit time.Duration, b Backoff) Backoff {
	return &timed{inner: b, start: time.Now(), limit: limit}
}

type timed struct {
	inner Backoff
	start time.Time
	limit time.Duration
}

func (b *timed) Next() (time.Duration, bool) {
	if time.Since(b.start) >= b.limit {
		return 0, true
	}
	return b.inner.Next()
}

func WithCappedDuration(limit time.Duration, b Backoff) Backoff {
	return &capped{inner: b, limit: limit}
}

type capped struct {
	inner Backoff
	limit time.Duration
}

func (b *capped) Next() (time.Duration, bool) {
	wait, stop := b.inner.Next()
	return min(wait, b.limit), stop
}

func WithJitter(spread time.Duration, b Backoff) Backoff {
	if spread <= 0 {
		return b
	}
	return &jittered{inner: b, vary: func(wait time.Duration) time.Duration {
		return max(wait-spread+time.Duration(rand.Int63n(2*int64(spread))), 0)
	}}
}

func WithJitterPercent(percent uint64, b Backoff) Backoff {
	if percent == 0 {
		return b
	}
	share := float64(min(percent, 100)) / 100
	return &jittered{inner: b, vary: func(wait time.Duration) time.Duration {
		return time.Duration(float64(wait) * (1 + share*(2*rand.Float64()-1)))
	}}
}

func WithFullJitter(b Backoff) Backoff {
	return &jittered{inner: b, vary: func(wait time.Duration) time.Duration {
		return time.Duration(float64(wait) * rand.Float64())
	}}
}

type jittered struct {
	inner Backoff
	vary  func(time.Duration) time.Duration
}

func (b *jittered) Next() (time.Duration, bool) {
	wait, stop := b.inner.Next()
	return b.vary(wait), stop
}
