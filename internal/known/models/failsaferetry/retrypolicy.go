// Package retrypolicy models github.com/failsafe-go/failsafe-go/retrypolicy:
// three attempts and no wait, unless it is told otherwise.
package retrypolicy

import (
	"errors"
	"fmt"
	"math/rand"
	"time"

	"github.com/retrylint/retrylint/internal/known/models/failsafe"
)

var ErrExceeded = errors.New("no retries are left")

func IsExceededError(err error) bool { return errors.Is(err, ErrExceeded) }

type policy[R any] struct{ settings *Settings[R] }

// Guard gives op one set of retries, however often an outer policy calls it. Model only.
func (p *policy[R]) Guard(op func(*failsafe.Execution[R]) (R, error)) func(*failsafe.Execution[R]) (R, error) {
	r := &retrier[R]{settings: p.settings, op: op}
	return func(run *failsafe.Execution[R]) (R, error) { return r.loop(run) }
}

type retrier[R any] struct {
	settings *Settings[R]
	op       func(*failsafe.Execution[R]) (R, error)
	failures int
}

func (r *retrier[R]) loop(run *failsafe.Execution[R]) (R, error) {
	s, ctx := r.settings, run.Context()
	backoff := s.delay
	for {
		result, err := r.op(run)
		if !s.failed(result, err) || holds(s.aborts, result, err) {
			return result, err
		}
		r.failures++
		if s.retries != unlimited && r.failures > s.retries || s.patience != 0 && run.ElapsedTime() > s.patience {
			return result, s.exceeded(err)
		}
		run.Record(result, err)
		wait := time.Duration(noAdvice)
		if s.advise != nil {
			wait = s.advise(run)
		}
		if wait == noAdvice {
			wait = backoff + between(s.shortest, s.longest)
			if s.maxDelay != 0 {
				backoff = min(time.Duration(float64(backoff)*s.factor), s.maxDelay)
			}
		}
		wait = s.jittered(wait)
		for _, listen := range s.listeners {
			listen(run, wait)
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(wait):
		}
		run.Advance()
	}
}

// failed counts every error, unless some condition has a say on errors.
func (b *Settings[R]) failed(result R, err error) bool {
	return !b.choosy && err != nil || holds(b.handles, result, err)
}

func holds[R any](conditions []func(R, error) bool, result R, err error) bool {
	for _, condition := range conditions {
		if condition(result, err) {
			return true
		}
	}
	return false
}

func (b *Settings[R]) exceeded(err error) error {
	switch {
	case b.returnLast:
		return err
	case err == nil:
		return ErrExceeded
	}
	return fmt.Errorf("%w: %w", ErrExceeded, err)
}

// jittered leaves a wait of zero as it is.
func (b *Settings[R]) jittered(wait time.Duration) time.Duration {
	switch {
	case b.jitter == 0 && b.jitterShare == 0, wait == 0:
		return wait
	case b.jitter != 0:
		return max(wait+between(-b.jitter, b.jitter), 0)
	}
	return time.Duration(float64(wait) * (1 + b.jitterShare*(2*rand.Float64()-1)))
}

func between(low, high time.Duration) time.Duration {
	if low == 0 || high == 0 {
		return 0
	}
	return low + time.Duration(float64(high-low)*rand.Float64())
}
