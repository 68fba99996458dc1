// Package backoff models github.com/cenkalti/backoff up to v4.
//
// NewTicker is left out, so that its channel is unknown: it waits, and may close.
package backoff

import (
	"context"
	"errors"
	"time"
)

const (
	importPath = "github.com/cenkalti/backoff/v4"
	beforeV4   = importPath != "github.com/cenkalti/backoff/v4"
)

type (
	Operation                func() error
	OperationWithData[T any] func() (T, error)
	Notify                   func(error, time.Duration)
)

// A Timer is a caller's own way to wait.
type Timer interface {
	Start(time.Duration)
	C() <-chan time.Time
}

func Retry(op Operation, b BackOff) error {
	return RetryNotifyWithTimer(op, b, nil, nil)
}

func RetryNotify(op Operation, b BackOff, notify Notify) error {
	return RetryNotifyWithTimer(op, b, notify, nil)
}

func RetryWithData[T any](op OperationWithData[T], b BackOff) (T, error) {
	return RetryNotifyWithTimerAndData(op, b, nil, nil)
}

func RetryNotifyWithData[T any](op OperationWithData[T], b BackOff, notify Notify) (T, error) {
	return RetryNotifyWithTimerAndData(op, b, notify, nil)
}

func RetryNotifyWithTimer(op Operation, b BackOff, notify Notify, timer Timer) error {
	_, err := RetryNotifyWithTimerAndData(func() (any, error) { return nil, op() }, b, notify, timer)
	return err
}

func RetryNotifyWithTimerAndData[T any](op OperationWithData[T], b BackOff, notify Notify, timer Timer) (T, error) {
	ctx := contextOf(b)
	b.Reset()
	for {
		result, err := op()
		if err == nil {
			return result, nil
		}
		if permanent, ok := markOn(err); ok {
			return result, permanent.Err
		}
		wait := b.NextBackOff()
		if wait == Stop {
			return result, err
		}
		if notify != nil {
			notify(err, wait)
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-after(timer, wait):
		}
	}
}

// markOn finds a wrapped mark only from v4 on.
func markOn(err error) (mark *PermanentError, ok bool) {
	if beforeV4 {
		mark, ok = err.(*PermanentError)
		return mark, ok
	}
	ok = errors.As(err, &mark)
	return mark, ok
}

func after(timer Timer, wait time.Duration) <-chan time.Time {
	if timer == nil {
		return time.After(wait)
	}
	timer.Start(wait)
	return timer.C()
}

// A PermanentError ends the retrying.
type PermanentError struct{ Err error }

func (e *PermanentError) Error() string { return e.Err.Error() }
func (e *PermanentError) Unwrap() error { return e.Err }

func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return &PermanentError{Err: err}
}

// WithContext stops b once ctx ends, and cuts a wait short.
func WithContext(b BackOff, ctx context.Context) BackOffContext {
	return &cancellable{inner: b, ctx: ctx}
}

type BackOffContext interface {
	BackOff
	Context() context.Context
}

type cancellable struct {
	inner BackOff
	ctx   context.Context
}

func (b *cancellable) Context() context.Context { return b.ctx }
func (b *cancellable) Reset()                   { b.inner.Reset() }

func (b *cancellable) NextBackOff() time.Duration {
	if b.ctx.Err() != nil {
		return Stop
	}
	return b.inner.NextBackOff()
}

func contextOf(b BackOff) context.Context {
	switch b := b.(type) {
	case *cancellable:
		return b.ctx
	case *counted:
		return b.ctx
	}
	return context.Background()
}

// WithMaxRetries allows retries+1 attempts. Before v4, zero set no limit.
func WithMaxRetries(b BackOff, retries uint64) BackOff {
	if beforeV4 && retries == 0 {
		return b
	}
	return &counted{inner: b, ctx: contextOf(b), limit: retries}
}

type counted struct {
	inner        BackOff
	ctx          context.Context
	limit, spent uint64
}

func (b *counted) Reset() {
	b.spent = 0
	b.inner.Reset()
}

func (b *counted) NextBackOff() time.Duration {
	if b.spent >= b.limit {
		return Stop
	}
	b.spent++
	return b.inner.NextBackOff()
}
