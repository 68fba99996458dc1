package retrypolicy

import (
	"errors"
	"time"

	"github.com/retrylint/retrylint/internal/known/models/failsafe"
)

const (
	unlimited = -1 // as a number of retries
	noAdvice  = -1 // as the result of a DelayFunc
)

// Settings is the library's builder, whose name has changed between versions. Model only.
type Settings[R any] struct {
	retries  int
	patience time.Duration

	delay, maxDelay   time.Duration
	factor            float64
	shortest, longest time.Duration // of a random delay
	jitter            time.Duration
	jitterShare       float64
	advise            failsafe.DelayFunc[R]

	handles, aborts []func(R, error) bool
	choosy          bool // one of handles looks at errors
	returnLast      bool
	listeners       []func(*failsafe.Execution[R], time.Duration)
}

func NewBuilder[R any]() *Settings[R]            { return &Settings[R]{retries: 2} }
func NewWithDefaults[R any]() failsafe.Policy[R] { return NewBuilder[R]().Build() }

// Builder is NewBuilder. Older versions only.
func Builder[R any]() *Settings[R] { return NewBuilder[R]() }

// WithDefaults is NewWithDefaults. Older versions only.
func WithDefaults[R any]() failsafe.Policy[R] { return NewWithDefaults[R]() }

func (b *Settings[R]) Build() failsafe.Policy[R] {
	settings := *b
	return &policy[R]{settings: &settings}
}

func (b *Settings[R]) WithMaxRetries(n int) *Settings[R] {
	b.retries = n
	return b
}

// WithMaxAttempts sets no limit for -1, and for 0 too.
func (b *Settings[R]) WithMaxAttempts(n int) *Settings[R] {
	if n == unlimited {
		return b.WithMaxRetries(unlimited)
	}
	return b.WithMaxRetries(n - 1)
}

// WithMaxDuration does not lift the count.
func (b *Settings[R]) WithMaxDuration(d time.Duration) *Settings[R] {
	b.patience = d
	return b
}

func (b *Settings[R]) WithDelay(d time.Duration) *Settings[R] {
	b.delay, b.shortest, b.longest = d, 0, 0
	return b
}

func (b *Settings[R]) WithBackoff(first, limit time.Duration) *Settings[R] {
	return b.WithBackoffFactor(first, limit, 2)
}

func (b *Settings[R]) WithBackoffFactor(first, limit time.Duration, factor float64) *Settings[R] {
	b.maxDelay, b.factor = limit, factor
	return b.WithDelay(first)
}

func (b *Settings[R]) WithRandomDelay(shortest, longest time.Duration) *Settings[R] {
	b.delay, b.maxDelay, b.shortest, b.longest = 0, 0, shortest, longest
	return b
}

func (b *Settings[R]) WithDelayFunc(f failsafe.DelayFunc[R]) *Settings[R] {
	b.advise = f
	return b
}

func (b *Settings[R]) WithJitter(d time.Duration) *Settings[R] {
	b.jitter = d
	return b
}

func (b *Settings[R]) WithJitterFactor(share float64) *Settings[R] {
	b.jitterShare = share
	return b
}

func (b *Settings[R]) ReturnLastFailure() *Settings[R] {
	b.returnLast = true
	return b
}

func (b *Settings[R]) HandleIf(condition func(R, error) bool) *Settings[R] {
	b.handles, b.choosy = append(b.handles, condition), true
	return b
}

func (b *Settings[R]) HandleErrors(targets ...error) *Settings[R] {
	return b.HandleIf(isAny[R](targets))
}
func (b *Settings[R]) HandleErrorTypes(targets ...any) *Settings[R] {
	return b.HandleIf(asAny[R](targets))
}

func (b *Settings[R]) HandleResult(result R) *Settings[R] {
	b.handles = append(b.handles, equals(result))
	return b
}

func (b *Settings[R]) AbortIf(condition func(R, error) bool) *Settings[R] {
	b.aborts = append(b.aborts, condition)
	return b
}

func (b *Settings[R]) AbortOnErrors(targets ...error) *Settings[R] {
	return b.AbortIf(isAny[R](targets))
}
func (b *Settings[R]) AbortOnErrorTypes(targets ...any) *Settings[R] {
	return b.AbortIf(asAny[R](targets))
}
func (b *Settings[R]) AbortOnResult(result R) *Settings[R] { return b.AbortIf(equals(result)) }

func (b *Settings[R]) OnRetry(listen func(failsafe.ExecutionEvent[R])) *Settings[R] {
	b.listeners = append(b.listeners, func(run *failsafe.Execution[R], _ time.Duration) {
		listen(failsafe.ExecutionEvent[R]{ExecutionAttempt: run})
	})
	return b
}

func (b *Settings[R]) OnFailure(listen func(failsafe.ExecutionEvent[R])) *Settings[R] {
	return b.OnRetry(listen)
}

func (b *Settings[R]) OnRetryScheduled(listen func(failsafe.ExecutionScheduledEvent[R])) *Settings[R] {
	b.listeners = append(b.listeners, func(run *failsafe.Execution[R], wait time.Duration) {
		listen(failsafe.ExecutionScheduledEvent[R]{ExecutionAttempt: run, Delay: wait})
	})
	return b
}

func equals[R any](want R) func(R, error) bool {
	return func(got R, _ error) bool { return any(got) == any(want) }
}

func isAny[R any](targets []error) func(R, error) bool {
	return func(_ R, err error) bool {
		for _, target := range targets {
			if errors.Is(err, target) {
				return true
			}
		}
		return false
	}
}

// asAny is near enough to the library's test, which takes reflection.
func asAny[R any](targets []any) func(R, error) bool {
	return func(_ R, err error) bool {
		for _, target := range targets {
			if err != nil && errors.As(err, target) {
				return true
			}
		}
		return false
	}
}
