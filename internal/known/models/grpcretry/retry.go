// Package retry models the retry interceptors of
// github.com/grpc-ecosystem/go-grpc-middleware/v2.
package retry

import (
	"context"
	"math"
	"math/rand"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/known/models/grpc"
	codes "github.com/retrylint/retrylint/internal/known/models/grpccodes"
	status "github.com/retrylint/retrylint/internal/known/models/grpcstatus"
)

// An Interceptor is a function in the library. Only gRPC calls it, so here it
// is a client whose settings can be sampled. Model only.
type Interceptor struct {
	attempts  uint
	timed     bool // each attempt has a timeout of its own
	backoff   BackoffFunc
	retriable RetriableFunc
	onRetry   OnRetryCallback
}

func UnaryClientInterceptor(options ...CallOption) *Interceptor {
	i := &Interceptor{backoff: BackoffLinearWithJitter(50*time.Millisecond, 0.1)}
	WithCodes(codes.ResourceExhausted, codes.Unavailable).set(i)
	for _, option := range options {
		option.set(i)
	}
	return i
}

func StreamClientInterceptor(options ...CallOption) *Interceptor {
	return UnaryClientInterceptor(options...)
}

// Sample makes one call. Model only.
func (i *Interceptor) Sample() { _ = i.Call(context.Background(), new(grpc.ClientConn)) }

// Call makes one call on conn. Model only.
func (i *Interceptor) Call(ctx context.Context, conn *grpc.ClientConn) error {
	for attempt := uint(1); ; attempt++ {
		err := conn.Invoke(ctx, "", nil, nil)
		if err == nil || attempt >= i.attempts {
			return err
		}
		if timedOut := i.timed && ended(err); !timedOut && !i.retriable(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(i.backoff(ctx, attempt)):
		}
		if i.onRetry != nil {
			i.onRetry(ctx, attempt, err)
		}
	}
}

func ended(err error) bool {
	code := status.Code(err)
	return code == codes.DeadlineExceeded || code == codes.Canceled
}

var DefaultRetriableCodes = []codes.Code{codes.ResourceExhausted, codes.Unavailable}

type (
	CallOption      struct{ set func(*Interceptor) }
	BackoffFunc     func(ctx context.Context, attempt uint) time.Duration
	OnRetryCallback func(ctx context.Context, attempt uint, err error)
	RetriableFunc   func(error) bool
)

func Disable() CallOption { return WithMax(0) }

// WithMax counts attempts, not retries.
func WithMax(attempts uint) CallOption {
	return CallOption{set: func(i *Interceptor) { i.attempts = attempts }}
}

func WithBackoff(f BackoffFunc) CallOption {
	return CallOption{set: func(i *Interceptor) { i.backoff = f }}
}

func WithOnRetryCallback(f OnRetryCallback) CallOption {
	return CallOption{set: func(i *Interceptor) { i.onRetry = f }}
}

func WithPerRetryTimeout(d time.Duration) CallOption {
	return CallOption{set: func(i *Interceptor) { i.timed = d != 0 }}
}

func WithRetriable(f RetriableFunc) CallOption {
	return CallOption{set: func(i *Interceptor) { i.retriable = f }}
}

func WithCodes(listed ...codes.Code) CallOption {
	return WithRetriable(func(err error) bool { return !ended(err) && slices.Contains(listed, status.Code(err)) })
}

// BackoffLinear is constant, for all its name.
func BackoffLinear(wait time.Duration) BackoffFunc { return BackoffLinearWithJitter(wait, 0) }

func BackoffLinearWithJitter(wait time.Duration, share float64) BackoffFunc {
	return func(context.Context, uint) time.Duration { return time.Duration(vary(float64(wait), share)) }
}

// BackoffExponential has no cap, and overflows.
func BackoffExponential(first time.Duration) BackoffFunc {
	return func(_ context.Context, attempt uint) time.Duration { return first << (min(attempt, 63) - 1) }
}

func BackoffExponentialWithJitter(first time.Duration, share float64) BackoffFunc {
	return BackoffExponentialWithJitterBounded(first, share, 1<<62)
}

func BackoffExponentialWithJitterBounded(first time.Duration, share float64, limit time.Duration) BackoffFunc {
	return func(_ context.Context, attempt uint) time.Duration {
		wait := float64(first) * math.Pow(2, float64(attempt-1))
		return time.Duration(min(vary(wait, share), float64(limit)))
	}
}

func vary(wait, share float64) float64 {
	if share == 0 {
		return wait
	}
	return wait * (1 + share*(2*rand.Float64()-1))
}
