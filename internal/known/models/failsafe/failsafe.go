// Package failsafe models the executor of github.com/failsafe-go/failsafe-go.
// Of its policies only the retry policy has a model; any other is unknown.
package failsafe

import (
	"context"
	"time"
)

// A Policy stands between an executor and its operation.
type Policy[R any] interface {
	// Guard puts op under the policy, for one execution. Model only.
	Guard(op func(*Execution[R]) (R, error)) func(*Execution[R]) (R, error)
}

// An Execution is the state of one run. The library shows it through several
// interfaces, which all have these methods.
type Execution[R any] struct {
	ctx      context.Context
	start    time.Time
	attempts int
	result   R
	err      error
}

// Record notes an attempt's outcome. Model only.
func (e *Execution[R]) Record(result R, err error) { e.result, e.err = result, err }

// Advance counts the next attempt. Model only.
func (e *Execution[R]) Advance() { e.attempts++ }

func (e *Execution[R]) Context() context.Context   { return e.ctx }
func (e *Execution[R]) Canceled() <-chan struct{}  { return e.ctx.Done() }
func (e *Execution[R]) IsCanceled() bool           { return e.ctx.Err() != nil }
func (e *Execution[R]) Attempts() int              { return e.attempts }
func (e *Execution[R]) Retries() int               { return e.attempts - 1 }
func (e *Execution[R]) IsFirstAttempt() bool       { return e.attempts == 1 }
func (e *Execution[R]) IsRetry() bool              { return e.attempts > 1 }
func (e *Execution[R]) ElapsedTime() time.Duration { return time.Since(e.start) }
func (e *Execution[R]) LastResult() R              { return e.result }
func (e *Execution[R]) LastError() error           { return e.err }

type DelayFunc[R any] func(*Execution[R]) time.Duration

type ExecutionEvent[R any] struct{ ExecutionAttempt *Execution[R] }

type ExecutionScheduledEvent[R any] struct {
	ExecutionAttempt *Execution[R]
	Delay            time.Duration
}

// An Executor holds policies, the outermost first.
type Executor[R any] struct {
	policies []Policy[R]
	ctx      context.Context
	given    bool // ctx is the caller's
}

func With[R any](policies ...Policy[R]) *Executor[R] {
	return &Executor[R]{policies: policies, ctx: context.Background()}
}

func (e *Executor[R]) Compose(inner Policy[R]) *Executor[R] {
	e.policies = append(e.policies, inner)
	return e
}

func (e *Executor[R]) Context() context.Context { return e.ctx }

func (e *Executor[R]) WithContext(ctx context.Context) *Executor[R] {
	return &Executor[R]{policies: e.policies, ctx: ctx, given: true}
}

// HasContext reports whether WithContext made e. Model only.
func (e *Executor[R]) HasContext() bool { return e.given }

func (e *Executor[R]) Run(op func() error) error {
	return e.RunWithExecution(func(*Execution[R]) error { return op() })
}

func (e *Executor[R]) RunWithExecution(op func(*Execution[R]) error) error {
	_, err := e.GetWithExecution(func(run *Execution[R]) (none R, _ error) { return none, op(run) })
	return err
}

func (e *Executor[R]) Get(op func() (R, error)) (R, error) {
	return e.GetWithExecution(func(*Execution[R]) (R, error) { return op() })
}

func (e *Executor[R]) GetWithExecution(op func(*Execution[R]) (R, error)) (R, error) {
	for i := len(e.policies) - 1; i >= 0; i-- {
		op = e.policies[i].Guard(op)
	}
	return op(&Execution[R]{ctx: e.ctx, start: time.Now(), attempts: 1})
}

// NewExecutor is With. Older versions only.
func NewExecutor[R any](policies ...Policy[R]) *Executor[R] { return With(policies...) }

// Run is With and Run. Older versions only.
func Run(op func() error, policies ...Policy[any]) error { return With(policies...).Run(op) }

// RunWithExecution is With and RunWithExecution. Older versions only.
func RunWithExecution(op func(*Execution[any]) error, policies ...Policy[any]) error {
	return With(policies...).RunWithExecution(op)
}

// Get is With and Get. Older versions only.
func Get[R any](op func() (R, error), policies ...Policy[R]) (R, error) {
	return With(policies...).Get(op)
}

// GetWithExecution is With and GetWithExecution. Older versions only.
func GetWithExecution[R any](op func(*Execution[R]) (R, error), policies ...Policy[R]) (R, error) {
	return With(policies...).GetWithExecution(op)
}
