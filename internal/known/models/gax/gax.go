// Package gax models github.com/googleapis/gax-go/v2. It retries only when
// asked to, always with full jitter, and has no count.
package gax

import (
	"context"
	"errors"
	"math/rand"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/known/models/googleapi"
	"github.com/retrylint/retrylint/internal/known/models/grpc"
	codes "github.com/retrylint/retrylint/internal/known/models/grpccodes"
	status "github.com/retrylint/retrylint/internal/known/models/grpcstatus"
)

type APICall func(context.Context, CallSettings) error

func Invoke(ctx context.Context, call APICall, options ...CallOption) error {
	var settings CallSettings
	for _, option := range options {
		option.Resolve(&settings)
	}
	if settings.timeout == 0 {
		return invoke(ctx, call, settings)
	}
	// The caller's deadline wins, even a later one. Either way there is one.
	timeout := settings.timeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = time.Until(deadline)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	err := invoke(ctx, call, settings)
	cancel()
	return err
}

func invoke(ctx context.Context, call APICall, settings CallSettings) error {
	var retryer Retryer
	if settings.Retry != nil {
		retryer = settings.Retry()
	}
	for {
		err := call(ctx, settings)
		if err == nil || retryer == nil {
			return err
		}
		wait, again := retryer.Retry(err)
		if !again {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type CallSettings struct {
	Retry func() Retryer

	timeout time.Duration
}

type CallOption interface{ Resolve(*CallSettings) }

type option struct{ set func(*CallSettings) }

func (o *option) Resolve(s *CallSettings) { o.set(s) }

func WithRetry(newRetryer func() Retryer) CallOption {
	return &option{set: func(s *CallSettings) { s.Retry = newRetryer }}
}

func WithTimeout(d time.Duration) CallOption {
	return &option{set: func(s *CallSettings) { s.timeout = d }}
}

func WithPath(string) CallOption                    { return &option{set: func(*CallSettings) {}} }
func WithGRPCOptions(...grpc.CallOption) CallOption { return &option{set: func(*CallSettings) {}} }

type Retryer interface {
	Retry(err error) (wait time.Duration, again bool)
}

func OnErrorFunc(b Backoff, retriable func(error) bool) Retryer {
	return &retryer{backoff: &b, retriable: retriable}
}

func OnCodes(listed []codes.Code, b Backoff) Retryer {
	return OnErrorFunc(b, func(err error) bool { return slices.Contains(listed, status.Code(err)) })
}

func OnHTTPCodes(b Backoff, listed ...int) Retryer {
	return OnErrorFunc(b, func(err error) bool {
		var answer *googleapi.Error
		return errors.As(err, &answer) && slices.Contains(listed, answer.Code)
	})
}

type retryer struct {
	backoff   *Backoff
	retriable func(error) bool
}

func (r *retryer) Retry(err error) (time.Duration, bool) {
	if !r.retriable(err) {
		return 0, false
	}
	return r.backoff.Pause(), true
}

type Backoff struct {
	Initial, Max time.Duration
	Multiplier   float64

	ceiling time.Duration
}

func (b *Backoff) Pause() time.Duration {
	if b.ceiling == 0 {
		b.start()
	}
	ceiling := float64(b.ceiling)
	b.ceiling = min(time.Duration(ceiling*b.Multiplier), b.Max)
	return time.Duration(ceiling * rand.Float64())
}

func (b *Backoff) start() {
	b.ceiling = b.Initial
	if b.Initial == 0 {
		b.ceiling = time.Second
	}
	if b.Max == 0 {
		b.Max = 30 * time.Second
	}
	if b.Multiplier < 1 {
		b.Multiplier = 2
	}
}
