package behaviour

import (
	"context"
	"testing"
	"time"

	"github.com/eapache/go-resiliency/retrier"
	"github.com/jpillora/backoff"
	"github.com/sethvargo/go-retry"
	"golang.org/x/time/rate"
)

func TestSethvargo(t *testing.T) {
	again := func(s *server) retry.RetryFunc {
		return func(context.Context) error { return retry.RetryableError(s.fail()) }
	}
	thrice := func(s *server, b retry.Backoff) { retry.Do(background, retry.WithMaxRetries(2, b), again(s)) }
	check(t, []scenario{
		{name: "constant", attempts: endless, waits: "1s 1s", run: func(s *server) {
			retry.Constant(background, second, again(s))
		}},
		{name: "exponential", attempts: 4, waits: "1s 2s 4s", run: func(s *server) {
			retry.Exponential(within(10*second), second, again(s))
		}},
		{name: "Fibonacci", attempts: 5, waits: "1s 2s 3s 5s", run: func(s *server) {
			retry.Fibonacci(within(12*second), second, again(s))
		}},
		{name: "unmarked errors are permanent", attempts: 1, run: func(s *server) {
			retry.Constant(background, second, s.failIn)
		}},
		{name: "no retries", attempts: 1, run: func(s *server) {
			retry.Do(background, retry.WithMaxRetries(0, retry.NewConstant(second)), again(s))
		}},
		{name: "time limit", attempts: 4, waits: "2s 2s", run: func(s *server) {
			retry.Do(background, retry.WithMaxDuration(5*second, retry.NewConstant(2*second)), again(s))
		}},
		{name: "cap", attempts: endless, waits: "1s 2s 3s 3s", run: func(s *server) {
			retry.Do(background, retry.WithCappedDuration(3*second, retry.NewExponential(second)), again(s))
		}},
		{name: "jitter", attempts: 3, waits: "900ms..1100ms 1900ms..2100ms", run: func(s *server) {
			thrice(s, retry.WithJitter(100*ms, retry.NewExponential(second)))
		}},
		{name: "percent", attempts: 3, waits: "500ms..1500ms 1s..3s", run: func(s *server) {
			thrice(s, retry.WithJitterPercent(50, retry.NewExponential(second)))
		}},
		{name: "full jitter", attempts: 3, waits: "0..1s 0..2s", run: func(s *server) {
			thrice(s, retry.WithFullJitter(retry.NewExponential(second)))
		}},
		{name: "zero jitter", attempts: 3, waits: "1s 2s", run: func(s *server) {
			thrice(s, retry.WithJitter(0, retry.WithJitterPercent(0, retry.NewExponential(second))))
		}},
		{name: "a shared backoff stays spent", attempts: 4, waits: "1s 1s 0", run: func(s *server) {
			b := retry.WithMaxRetries(2, retry.NewConstant(second))
			retry.Do(background, b, again(s))
			retry.Do(background, b, again(s))
		}},
	})
}

func TestEapache(t *testing.T) {
	doubling := retrier.ExponentialBackoff(3, second)
	jittered := func(s *server, share float64) {
		r := retrier.New(doubling, nil)
		r.SetJitter(share)
		r.Run(s.fail)
	}
	check(t, []scenario{
		{name: "defaults", attempts: 4, waits: "1s 2s 4s", run: func(s *server) {
			retrier.New(doubling, nil).Run(s.fail)
		}},
		{name: "limited", attempts: 5, waits: "1s 2s 3s 3s", run: func(s *server) {
			retrier.New(retrier.LimitedExponentialBackoff(4, second, 3*second), nil).Run(s.fail)
		}},
		{name: "infinite", attempts: endless, waits: "1s 2s 4s 4s", run: func(s *server) {
			retrier.New(doubling, nil).WithInfiniteRetry().Run(s.fail)
		}},
		{name: "context", attempts: 3, waits: "2s 2s", run: func(s *server) {
			retrier.New(retrier.ConstantBackoff(9, 2*second), nil).RunCtx(within(5*second), s.failIn)
		}},
		{name: "jitter", attempts: 4, waits: "750ms..1250ms 1500ms..2500ms", run: func(s *server) {
			jittered(s, 0.25)
		}},
		{name: "jitter above one", attempts: 4, waits: "1s 2s", run: func(s *server) {
			jittered(s, 25)
		}},
		{name: "listed as permanent", attempts: 1, run: func(s *server) {
			retrier.New(doubling, retrier.BlacklistClassifier{errDown}).Run(s.fail)
		}},
		{name: "listed as passing", attempts: 4, run: func(s *server) {
			retrier.New(doubling, retrier.WhitelistClassifier{errDown}).Run(s.fail)
		}},
		{name: "not listed as passing", attempts: 1, run: func(s *server) {
			retrier.New(doubling, retrier.WhitelistClassifier{errOther}).Run(s.fail)
		}},
	})
}

func TestJpillora(t *testing.T) {
	loop := func(s *server, b *backoff.Backoff) {
		for s.fail() != nil && b.Attempt() < 9 {
			time.Sleep(b.Duration())
		}
	}
	check(t, []scenario{
		{name: "defaults", attempts: 10, waits: "100ms 200ms 400ms _ _ _ 6400ms 10s 10s", run: func(s *server) {
			loop(s, &backoff.Backoff{})
		}},
		{name: "jitter", attempts: 10, waits: "1s 1s..3s 1s..9s", run: func(s *server) {
			loop(s, &backoff.Backoff{Min: second, Factor: 3, Jitter: true})
		}},
		{name: "Min above Max", attempts: 10, waits: "10s 10s", run: func(s *server) {
			loop(s, &backoff.Backoff{Min: minute})
		}},
	})
}

func TestRate(t *testing.T) {
	loop := func(s *server, limiter func() *rate.Limiter) {
		for range 4 {
			limiter().Wait(background)
			s.fail()
		}
	}
	kept := func(s *server, l *rate.Limiter) { loop(s, func() *rate.Limiter { return l }) }
	check(t, []scenario{
		{name: "kept", attempts: 4, waits: "2s 2s 2s", run: func(s *server) {
			kept(s, rate.NewLimiter(rate.Every(2*second), 1))
		}},
		{name: "made anew", attempts: 4, waits: "0 0 0", run: func(s *server) {
			loop(s, func() *rate.Limiter { return rate.NewLimiter(1, 1) })
		}},
		{name: "infinite", attempts: 4, waits: "0 0 0", run: func(s *server) {
			kept(s, rate.NewLimiter(rate.Inf, 1))
		}},
		{name: "no burst", attempts: 4, waits: "0 0 0", run: func(s *server) {
			kept(s, rate.NewLimiter(1, 0))
		}},
		{name: "context", attempts: 3, waits: "2s 2s", run: func(s *server) {
			l, ctx := rate.NewLimiter(0.5, 1), within(5*second)
			for l.Wait(ctx) == nil {
				s.fail()
			}
		}},
	})
}
