package behaviour

import (
	"context"
	"testing"

	"github.com/googleapis/gax-go/v2"
	v1 "github.com/grpc-ecosystem/go-grpc-middleware/retry"
	v2 "github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
)

const (
	invalidArgument   code = 3
	deadlineExceeded  code = 4
	resourceExhausted code = 8
	unavailable       code = 14
)

func (s *server) refuse(c code) func() error { return s.failWith(statusError(c, "refused")) }

func TestGax(t *testing.T) {
	invoke := func(op func() error, r gax.Retryer, options ...gax.CallOption) {
		call := func(context.Context, gax.CallSettings) error { return op() }
		gax.Invoke(background, call, append(options, gax.WithRetry(func() gax.Retryer { return r }))...)
	}
	check(t, []scenario{
		{name: "no retry unless asked", attempts: 1, run: func(s *server) {
			gax.Invoke(background, func(context.Context, gax.CallSettings) error { return s.fail() })
		}},
		{name: "defaults", attempts: endless, waits: "0..1s 0..2s 0..4s _ 0..16s 0..30s 0..30s", run: func(s *server) {
			invoke(s.refuse(unavailable), gax.OnCodes([]code{unavailable}, gax.Backoff{}))
		}},
		{name: "code not listed", attempts: 1, run: func(s *server) {
			invoke(s.refuse(invalidArgument), gax.OnCodes([]code{unavailable}, gax.Backoff{}))
		}},
		{name: "HTTP status", attempts: endless, waits: "0..100ms 0..300ms 0..500ms", run: func(s *server) {
			invoke(s.failWith(&httpError{Code: 503}), gax.OnHTTPCodes(gax.Backoff{Initial: 100 * ms, Multiplier: 3, Max: 500 * ms}, 503))
		}},
		{name: "status not listed", attempts: 1, run: func(s *server) {
			invoke(s.failWith(&httpError{Code: 400}), gax.OnHTTPCodes(gax.Backoff{}, 503))
		}},
		{name: "timeout", attempts: 3, most: 30, run: func(s *server) {
			invoke(s.fail, gax.OnErrorFunc(gax.Backoff{}, func(error) bool { return true }), gax.WithTimeout(5*second))
		}},
	})
}

func TestMiddlewareV2(t *testing.T) {
	thrice := v2.WithMax(3)
	check(t, []scenario{
		{name: "off by default", attempts: 1, run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(), s.refuse(unavailable))
		}},
		{name: "defaults", attempts: 3, waits: "45ms..55ms 45ms..55ms", run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice), s.refuse(unavailable))
		}},
		{name: "stream", attempts: 3, waits: "45ms..55ms", run: func(s *server) {
			interceptStream(v2.StreamClientInterceptor(thrice), s.refuse(resourceExhausted))
		}},
		{name: "disabled", attempts: 1, run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.Disable()), s.refuse(unavailable))
		}},
		{name: "code not listed", attempts: 1, run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice), s.refuse(invalidArgument))
		}},
		{name: "own codes", attempts: 3, run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithCodes(invalidArgument)), s.refuse(invalidArgument))
		}},
		{name: "deadline is not retried", attempts: 1, run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithCodes(deadlineExceeded)), s.refuse(deadlineExceeded))
		}},
		{name: "unless it is the attempt's", attempts: 3, run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithPerRetryTimeout(second)), s.refuse(deadlineExceeded))
		}},
		{name: "linear is constant", attempts: 3, waits: "1s 1s", run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithBackoff(v2.BackoffLinear(second))), s.refuse(unavailable))
		}},
		{name: "exponential", attempts: 3, waits: "1s 2s", run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithBackoff(v2.BackoffExponential(second))), s.refuse(unavailable))
		}},
		{name: "zero jitter", attempts: 3, waits: "1s 2s", run: func(s *server) {
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithBackoff(v2.BackoffExponentialWithJitter(second, 0))), s.refuse(unavailable))
		}},
		{name: "bounded", attempts: 3, waits: "900ms..1100ms 1500ms", run: func(s *server) {
			b := v2.BackoffExponentialWithJitterBounded(second, 0.1, 1500*ms)
			intercept(v2.UnaryClientInterceptor(thrice, v2.WithBackoff(b)), s.refuse(unavailable))
		}},
	})
}

func TestMiddlewareV1(t *testing.T) {
	thrice := v1.WithMax(3)
	check(t, []scenario{
		{name: "off by default", attempts: 1, run: func(s *server) {
			intercept(v1.UnaryClientInterceptor(), s.refuse(unavailable))
		}},
		{name: "defaults", attempts: 3, waits: "45ms..55ms 45ms..55ms", run: func(s *server) {
			intercept(v1.UnaryClientInterceptor(thrice), s.refuse(unavailable))
		}},
		{name: "exponential", attempts: 3, waits: "1s 2s", run: func(s *server) {
			intercept(v1.UnaryClientInterceptor(thrice, v1.WithBackoff(v1.BackoffExponential(second))), s.refuse(unavailable))
		}},
		{name: "jitter", attempts: 3, waits: "800ms..1200ms 1600ms..2400ms", run: func(s *server) {
			intercept(v1.UnaryClientInterceptor(thrice, v1.WithBackoff(v1.BackoffExponentialWithJitter(second, 0.2))), s.refuse(unavailable))
		}},
	})
}
