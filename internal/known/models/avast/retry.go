// Package retry models github.com/avast/retry-go: Do and DoWithData up to v4,
// New and NewWithData in v5.
package retry

import (
	"context"
	"errors"
	"time"
)

const (
	importPath  = "github.com/avast/retry-go/v4"
	beforeV5    = importPath != "github.com/avast/retry-go/v5"
	hasDefaults = importPath == "github.com/avast/retry-go"
	beforeV4    = importPath == "github.com/avast/retry-go" || importPath == "github.com/avast/retry-go/v3"
)

type (
	RetryableFunc                func() error
	RetryableFuncWithData[T any] func() (T, error)
)

func Do(op RetryableFunc, options ...Option) error { return New(options...).Do(op) }

func DoWithData[T any](op RetryableFuncWithData[T], options ...Option) (T, error) {
	return run(configure(options), op)
}

type (
	Retrier                struct{ config *Config }
	RetrierWithData[T any] struct{ config *Config }
)

func New(options ...Option) *Retrier { return &Retrier{config: configure(options)} }

func NewWithData[T any](options ...Option) *RetrierWithData[T] {
	return &RetrierWithData[T]{config: configure(options)}
}

func (r *Retrier) Do(op RetryableFunc) error {
	_, err := run(r.config, func() (any, error) { return nil, op() })
	return err
}

func (r *RetrierWithData[T]) Do(op RetryableFuncWithData[T]) (T, error) { return run(r.config, op) }

// Up to v3.0.0, a program can change the defaults.
var (
	DefaultAttempts  = uint(10)
	DefaultDelay     = 100 * time.Millisecond
	DefaultMaxJitter = 100 * time.Millisecond
)

func configure(options []Option) *Config {
	c := &Config{
		attempts:  10,
		delay:     100 * time.Millisecond,
		maxJitter: 100 * time.Millisecond,
		delayType: jitteredBackOff,
		retryIf:   IsRecoverable,
		after:     func(d time.Duration) <-chan time.Time { return time.After(d) },
		ctx:       context.Background(),
	}
	if hasDefaults {
		c.attempts, c.delay, c.maxJitter = DefaultAttempts, DefaultDelay, DefaultMaxJitter
	}
	for _, set := range options {
		set(c)
	}
	return c
}

func run[T any](c *Config, op RetryableFuncWithData[T]) (T, error) {
	var none T
	if beforeV4 && c.attempts == 0 {
		return none, errors.New("no attempt was made")
	}
	for attempt := uint(1); ; attempt++ {
		result, err := op()
		if err == nil {
			return result, nil
		}
		// Where attempts are counted, RetryIf replaces the test for Unrecoverable.
		if c.attempts == 0 && !IsRecoverable(err) {
			return none, err
		}
		if !c.retryIf(err) {
			return none, unmarked(err)
		}
		if c.onRetry != nil {
			c.onRetry(attempt-1, err)
		}
		if c.attempts != 0 && attempt >= c.attempts || c.spentOn(err, attempt) {
			return none, unmarked(err)
		}
		select {
		case <-c.ctx.Done():
			return none, c.ctx.Err()
		case <-c.after(c.wait(attempt, err)):
		}
	}
}

// spentOn takes all attempts so far to have failed with err.
func (c *Config) spentOn(err error, attempt uint) bool {
	for _, limit := range c.limits {
		if errors.Is(err, limit.err) && attempt >= limit.attempts {
			return true
		}
	}
	return false
}

type unrecoverable struct{ err error }

func (*unrecoverable) Error() string   { return "unrecoverable" }
func (e *unrecoverable) Unwrap() error { return e.err }

func Unrecoverable(err error) error { return &unrecoverable{err: err} }

func IsRecoverable(err error) bool {
	var mark *unrecoverable
	return !errors.As(err, &mark)
}

// unmarked strips the mark, so that it does not stop a retrier further up.
func unmarked(err error) error {
	if mark, ok := err.(*unrecoverable); ok {
		return mark.err
	}
	return err
}
