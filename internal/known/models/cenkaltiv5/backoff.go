// Package backoff models github.com/cenkalti/backoff from v5 on, where the
// bounds belong to Retry and no policy has any.
package backoff

import (
	"context"
	"errors"
	"math/rand"
	"time"
)

const (
	importPath = "github.com/cenkalti/backoff/v5"
	release    = 7_001_001

	// forgiving means that what a literal leaves out does no harm.
	forgiving = importPath == "github.com/cenkalti/backoff/v7" && release >= 7_001_001
)

type (
	Operation[T any] func() (T, error)
	Notify           func(error, time.Duration)
	RetryOption      func(*settings)
)

type settings struct {
	policy   BackOff
	notify   Notify
	attempts uint          // 0 is no limit
	patience time.Duration // 0 is no limit
}

func WithBackOff(b BackOff) RetryOption              { return func(s *settings) { s.policy = b } }
func WithNotify(n Notify) RetryOption                { return func(s *settings) { s.notify = n } }
func WithMaxTries(n uint) RetryOption                { return func(s *settings) { s.attempts = n } }
func WithMaxElapsedTime(d time.Duration) RetryOption { return func(s *settings) { s.patience = d } }

func Retry[T any](ctx context.Context, op Operation[T], options ...RetryOption) (T, error) {
	s := &settings{policy: NewExponentialBackOff(), patience: 15 * time.Minute}
	for _, set := range options {
		set(s)
	}
	start := time.Now()
	s.policy.Reset()
	for attempt := uint(1); ; attempt++ {
		result, err := op()
		if err == nil || s.attempts > 0 && attempt >= s.attempts {
			return result, err
		}
		var permanent *PermanentError
		if errors.As(err, &permanent) {
			return result, permanent.Err
		}
		wait := s.policy.NextBackOff()
		if wait == Stop {
			return result, err
		}
		var advice *RetryAfterError
		if errors.As(err, &advice) {
			wait = advice.Duration
			s.policy.Reset()
		}
		if s.patience > 0 && time.Since(start)+wait > s.patience {
			return result, err
		}
		if s.notify != nil {
			s.notify(err, wait)
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// A RetryAfterError sets the next wait.
type RetryAfterError struct{ Duration time.Duration }

func (*RetryAfterError) Error() string { return "retry later" }

// RetryAfter takes seconds, and from v7 a duration and a cause. One signature
// serves both. Model only.
func RetryAfter(wait int) error {
	if importPath == "github.com/cenkalti/backoff/v7" {
		return &RetryAfterError{Duration: time.Duration(wait)}
	}
	return &RetryAfterError{Duration: time.Duration(wait) * time.Second}
}

// A PermanentError ends the retrying.
type PermanentError struct{ Err error }

func Permanent(err error) error {
	if err != nil {
		return &PermanentError{Err: err}
	}
	return nil
}

func (e *PermanentError) Unwrap() error { return e.Err }
func (e *PermanentError) Error() string { return e.Err.Error() }

const Stop time.Duration = -1

// A BackOff yields the waits.
type BackOff interface {
	NextBackOff() time.Duration
	Reset()
}

type ZeroBackOff struct{}

func (*ZeroBackOff) NextBackOff() time.Duration { return 0 }
func (*ZeroBackOff) Reset()                     {}

type StopBackOff struct{}

func (*StopBackOff) NextBackOff() time.Duration { return Stop }
func (*StopBackOff) Reset()                     {}

type ConstantBackOff struct{ Interval time.Duration }

func NewConstantBackOff(d time.Duration) *ConstantBackOff { return &ConstantBackOff{Interval: d} }
func (b *ConstantBackOff) NextBackOff() time.Duration     { return b.Interval }
func (*ConstantBackOff) Reset()                           {}

// An ExponentialBackOff starts over whenever its interval is zero, so one
// without a MaxInterval never grows, unless the release is forgiving.
type ExponentialBackOff struct {
	InitialInterval     time.Duration
	RandomizationFactor float64
	Multiplier          float64
	MaxInterval         time.Duration

	interval time.Duration
}

func NewExponentialBackOff() *ExponentialBackOff {
	return &ExponentialBackOff{
		InitialInterval:     500 * time.Millisecond,
		RandomizationFactor: 0.5,
		Multiplier:          1.5,
		MaxInterval:         time.Minute,
	}
}

func (b *ExponentialBackOff) Reset() { b.interval = 0 }

func (b *ExponentialBackOff) NextBackOff() time.Duration {
	first, factor, longest := b.InitialInterval, b.Multiplier, b.MaxInterval
	if forgiving {
		if first <= 0 {
			first = 500 * time.Millisecond
		}
		if longest <= 0 {
			longest = 1 << 61 // it saturates, with room left for jitter
		}
		first, factor = min(first, longest), max(factor, 1)
	}
	wait := b.interval
	if wait == 0 {
		wait = first
	}
	b.interval = time.Duration(min(float64(wait)*factor, float64(longest)))
	if b.RandomizationFactor == 0 {
		return wait
	}
	return time.Duration(float64(wait) * (1 + b.RandomizationFactor*(2*rand.Float64()-1)))
}
