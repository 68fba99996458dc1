package retry

import (
	"context"
	"math"
	"math/rand"
	"time"
)

// A Config is also what v5 hands to a DelayTypeFunc as a DelayContext.
type Config struct {
	attempts                   uint // 0 is no limit
	limits                     []errorLimit
	delay, maxDelay, maxJitter time.Duration
	delayType                  DelayTypeFunc
	retryIf                    RetryIfFunc
	onRetry                    OnRetryFunc
	after                      func(time.Duration) <-chan time.Time
	ctx                        context.Context
}

type errorLimit struct {
	err      error
	attempts uint
}

func (c *Config) Delay() time.Duration     { return c.delay }
func (c *Config) MaxDelay() time.Duration  { return c.maxDelay }
func (c *Config) MaxJitter() time.Duration { return c.maxJitter }

type (
	Option        func(*Config)
	RetryIfFunc   func(error) bool
	OnRetryFunc   func(n uint, err error)
	DelayTypeFunc func(n uint, err error, c *Config) time.Duration
	Timer         interface {
		After(time.Duration) <-chan time.Time
	}
)

func Attempts(n uint) Option                    { return func(c *Config) { c.attempts = n } }
func UntilSucceeded() Option                    { return Attempts(0) }
func Delay(d time.Duration) Option              { return func(c *Config) { c.delay = d } }
func MaxDelay(d time.Duration) Option           { return func(c *Config) { c.maxDelay = d } }
func MaxJitter(d time.Duration) Option          { return func(c *Config) { c.maxJitter = d } }
func Context(ctx context.Context) Option        { return func(c *Config) { c.ctx = ctx } }
func OnRetry(f OnRetryFunc) Option              { return func(c *Config) { c.onRetry = f } }
func WithTimer(t Timer) Option                  { return func(c *Config) { c.after = t.After } }
func LastErrorOnly(bool) Option                 { return func(*Config) {} }
func WrapContextErrorWithLastError(bool) Option { return func(*Config) {} }

func AttemptsForError(n uint, err error) Option {
	return func(c *Config) { c.limits = append(c.limits, errorLimit{err: err, attempts: n}) }
}

func RetryIf(f RetryIfFunc) Option {
	return func(c *Config) {
		if f != nil {
			c.retryIf = f
		}
	}
}

func DelayType(f DelayTypeFunc) Option {
	return func(c *Config) {
		if f != nil {
			c.delayType = f
		}
	}
}

// firstN is the n that a DelayTypeFunc gets after the first attempt.
func firstN() uint {
	if beforeV4 {
		return 0
	}
	return 1
}

// wait applies the cap last, which clips the jitter away.
func (c *Config) wait(attempt uint, err error) time.Duration {
	d := c.delayType(attempt-1+firstN(), err, c)
	if c.maxDelay > 0 {
		return min(d, c.maxDelay)
	}
	return d
}

func FixedDelay(_ uint, _ error, c *Config) time.Duration { return c.delay }

func BackOffDelay(n uint, _ error, c *Config) time.Duration { return doubled(c.delay, n-firstN()) }

// RandomDelay panics before v5 if MaxJitter is zero.
func RandomDelay(_ uint, _ error, c *Config) time.Duration {
	if beforeV5 {
		return time.Duration(rand.Int63n(int64(c.maxJitter)))
	}
	return upTo(c.maxJitter)
}

func FullJitterBackoffDelay(n uint, _ error, c *Config) time.Duration {
	if c.maxDelay > 0 {
		return upTo(min(doubled(c.delay, n), c.maxDelay))
	}
	return upTo(doubled(c.delay, n))
}

func CombineDelay(parts ...DelayTypeFunc) DelayTypeFunc {
	return func(n uint, err error, c *Config) time.Duration {
		var sum time.Duration
		for _, part := range parts {
			sum += part(n, err, c)
		}
		return sum
	}
}

func jitteredBackOff(n uint, err error, c *Config) time.Duration {
	return BackOffDelay(n, err, c) + RandomDelay(n, err, c)
}

// doubled saturates, with room left for jitter.
func doubled(d time.Duration, times uint) time.Duration {
	return time.Duration(min(float64(d)*math.Pow(2, float64(times)), 1<<62))
}

func upTo(d time.Duration) time.Duration {
	if d == 0 {
		return 0
	}
	return time.Duration(rand.Int63n(int64(d)))
}
