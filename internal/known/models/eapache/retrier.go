// Package retrier models github.com/eapache/go-resiliency/retrier.
package retrier

import (
	"context"
	"errors"
	"math/rand"
	"time"
)

// A Retrier makes one attempt more than it has waits.
type Retrier struct {
	waits      []time.Duration
	classifier Classifier
	endless    bool
	jitter     float64
}

func New(waits []time.Duration, classifier Classifier) *Retrier {
	if classifier == nil {
		return &Retrier{waits: waits, classifier: DefaultClassifier{}}
	}
	return &Retrier{waits: waits, classifier: classifier}
}

// WithInfiniteRetry repeats the last wait for ever.
func (r *Retrier) WithInfiniteRetry() *Retrier {
	r.endless = true
	return r
}

func (r *Retrier) WithSurfaceWorkErrors() *Retrier { return r }

// SetJitter ignores a share that is out of range.
func (r *Retrier) SetJitter(share float64) {
	if share >= 0 && share <= 1 {
		r.jitter = share
	}
}

func (r *Retrier) Run(op func() error) error {
	return r.RunFn(context.Background(), func(context.Context, int) error { return op() })
}

func (r *Retrier) RunCtx(ctx context.Context, op func(context.Context) error) error {
	return r.RunFn(ctx, func(ctx context.Context, _ int) error { return op(ctx) })
}

func (r *Retrier) RunFn(ctx context.Context, op func(ctx context.Context, retries int) error) error {
	for retries := 0; ; retries++ {
		err := op(ctx, retries)
		if r.classifier.Classify(err) != Retry || !r.endless && retries >= len(r.waits) {
			return err
		}
		wait := r.waits[min(retries, len(r.waits)-1)]
		if r.jitter != 0 {
			wait += time.Duration(float64(wait) * r.jitter * (2*rand.Float64() - 1))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func ConstantBackoff(n int, wait time.Duration) []time.Duration {
	var waits []time.Duration
	for range n {
		waits = append(waits, wait)
	}
	return waits
}

func ExponentialBackoff(n int, wait time.Duration) []time.Duration {
	var waits []time.Duration
	for range n {
		waits = append(waits, wait)
		wait *= 2
	}
	return waits
}

func LimitedExponentialBackoff(n int, wait, limit time.Duration) []time.Duration {
	var waits []time.Duration
	for range n {
		wait = min(wait, limit)
		waits = append(waits, wait)
		wait *= 2
	}
	return waits
}

type Action int

const (
	Succeed Action = iota
	Fail
	Retry
)

type (
	Classifier          interface{ Classify(error) Action }
	DefaultClassifier   struct{}
	WhitelistClassifier []error
	BlacklistClassifier []error
)

func (DefaultClassifier) Classify(err error) Action     { return classify(err, nil, Fail, Retry) }
func (l WhitelistClassifier) Classify(err error) Action { return classify(err, l, Retry, Fail) }
func (l BlacklistClassifier) Classify(err error) Action { return classify(err, l, Fail, Retry) }

func classify(err error, list []error, listed, unlisted Action) Action {
	if err == nil {
		return Succeed
	}
	for _, target := range list {
		if errors.Is(err, target) {
			return listed
		}
	}
	return unlisted
}
