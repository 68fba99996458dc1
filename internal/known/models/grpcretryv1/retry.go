// Package retry models the retry interceptors of
// github.com/grpc-ecosystem/go-grpc-middleware, which differ from those of v2
// in that a BackoffFunc takes no context.
package retry

import (
	"context"
	"time"

	codes "github.com/retrylint/retrylint/internal/known/models/grpccodes"
	v2 "github.com/retrylint/retrylint/internal/known/models/grpcretry"
)

var DefaultRetriableCodes = []codes.Code{codes.ResourceExhausted, codes.Unavailable}

type (
	CallOption         = v2.CallOption
	BackoffFuncContext = v2.BackoffFunc
	BackoffFunc        func(attempt uint) time.Duration
)

func UnaryClientInterceptor(options ...CallOption) *v2.Interceptor {
	return v2.UnaryClientInterceptor(options...)
}

func StreamClientInterceptor(options ...CallOption) *v2.Interceptor {
	return v2.StreamClientInterceptor(options...)
}

func Disable() CallOption                                { return v2.Disable() }
func WithMax(attempts uint) CallOption                   { return v2.WithMax(attempts) }
func WithCodes(listed ...codes.Code) CallOption          { return v2.WithCodes(listed...) }
func WithPerRetryTimeout(d time.Duration) CallOption     { return v2.WithPerRetryTimeout(d) }
func WithBackoffContext(f BackoffFuncContext) CallOption { return v2.WithBackoff(f) }

func WithBackoff(f BackoffFunc) CallOption {
	return v2.WithBackoff(func(_ context.Context, attempt uint) time.Duration { return f(attempt) })
}

func BackoffLinear(wait time.Duration) BackoffFunc { return plain(v2.BackoffLinear(wait)) }

func BackoffLinearWithJitter(wait time.Duration, share float64) BackoffFunc {
	return plain(v2.BackoffLinearWithJitter(wait, share))
}

func BackoffExponential(first time.Duration) BackoffFunc { return plain(v2.BackoffExponential(first)) }

func BackoffExponentialWithJitter(first time.Duration, share float64) BackoffFunc {
	return plain(v2.BackoffExponentialWithJitter(first, share))
}

func plain(f v2.BackoffFunc) BackoffFunc {
	return func(attempt uint) time.Duration { return f(context.Background(), attempt) }
}
