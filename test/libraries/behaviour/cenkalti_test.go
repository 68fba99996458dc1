package behaviour

import (
	"testing"

	cenk "github.com/cenk/backoff"
	v2 "github.com/cenkalti/backoff"
	v3 "github.com/cenkalti/backoff/v3"
	v4 "github.com/cenkalti/backoff/v4"
	v5 "github.com/cenkalti/backoff/v5"
	v6 "github.com/cenkalti/backoff/v6"
	v7 "github.com/cenkalti/backoff/v7"
)

func TestCenkaltiV4(t *testing.T) {
	steady := v4.WithRandomizationFactor(0)
	check(t, []scenario{
		{name: "defaults", attempts: 15, most: 45, waits: "250ms..750ms 375ms..1125ms", run: func(s *server) {
			v4.Retry(s.fail, v4.NewExponentialBackOff())
		}},
		{name: "no jitter", attempts: 25, waits: "500ms 750ms 1125ms", run: func(s *server) {
			v4.RetryWithData(s.get, v4.NewExponentialBackOff(steady))
		}},
		{name: "factor and cap", attempts: 5, waits: "1s 3s 5s 5s", run: func(s *server) {
			b := v4.NewExponentialBackOff(steady, v4.WithInitialInterval(second), v4.WithMultiplier(3), v4.WithMaxInterval(5*second))
			v4.RetryNotify(s.fail, v4.WithMaxRetries(b, 4), nil)
		}},
		{name: "no time limit", attempts: endless, run: func(s *server) {
			v4.Retry(s.fail, v4.NewExponentialBackOff(v4.WithMaxElapsedTime(0)))
		}},
		{name: "constant", attempts: endless, waits: "1m 1m", run: func(s *server) {
			v4.Retry(s.fail, v4.NewConstantBackOff(minute))
		}},
		{name: "zero", attempts: endless, waits: "0 0", run: func(s *server) {
			v4.Retry(s.fail, &v4.ZeroBackOff{})
		}},
		{name: "stop", attempts: 1, run: func(s *server) {
			v4.Retry(s.fail, &v4.StopBackOff{})
		}},
		{name: "no retries", attempts: 1, run: func(s *server) {
			v4.Retry(s.fail, v4.WithMaxRetries(&v4.ZeroBackOff{}, 0))
		}},
		{name: "context inside a count", attempts: 3, waits: "2s 2s", run: func(s *server) {
			v4.Retry(s.fail, v4.WithMaxRetries(v4.WithContext(v4.NewConstantBackOff(2*second), within(5*second)), 9))
		}},
		{name: "permanent", attempts: 1, run: func(s *server) {
			v4.Retry(s.failWith(v4.Permanent(errDown)), &v4.ZeroBackOff{})
		}},
		{name: "literal without Stop", attempts: endless, waits: "1s 2s 0 0", run: func(s *server) {
			v4.Retry(s.fail, &v4.ExponentialBackOff{InitialInterval: second, Multiplier: 2, MaxInterval: minute, MaxElapsedTime: 5 * second, Clock: v4.SystemClock})
		}},
	})
}

func TestCenkaltiBeforeV4(t *testing.T) {
	check(t, []scenario{
		{name: "v3 literal stops", attempts: 3, most: 4, waits: "1s 2s", run: func(s *server) {
			v3.Retry(s.fail, &v3.ExponentialBackOff{InitialInterval: second, Multiplier: 2, MaxInterval: minute, MaxElapsedTime: 5 * second, Clock: v3.SystemClock})
		}},
		{name: "v3 zero retries is no limit", attempts: endless, run: func(s *server) {
			v3.Retry(s.fail, v3.WithMaxRetries(&v3.ZeroBackOff{}, 0))
		}},
		{name: "v2 zero retries is no limit", attempts: endless, run: func(s *server) {
			v2.Retry(s.fail, v2.WithMaxRetries(&v2.ZeroBackOff{}, 0))
		}},
		{name: "v2 under its old name", attempts: 3, waits: "250ms..750ms 375ms..1125ms", run: func(s *server) {
			cenk.Retry(s.fail, cenk.WithMaxRetries(cenk.NewExponentialBackOff(), 2))
		}},
	})
}

func TestCenkaltiV5(t *testing.T) {
	minutely := v5.WithBackOff(v5.NewConstantBackOff(minute))
	check(t, []scenario{
		{name: "defaults", attempts: 15, most: 45, waits: "250ms..750ms 375ms..1125ms", run: func(s *server) {
			v5.Retry(background, s.get)
		}},
		{name: "time limit covers any policy", attempts: 15, waits: "1m 1m", run: func(s *server) {
			v5.Retry(background, s.get, minutely, v5.WithMaxTries(0))
		}},
		{name: "no time limit", attempts: endless, run: func(s *server) {
			v5.Retry(background, s.get, v5.WithMaxElapsedTime(0))
		}},
		{name: "count", attempts: 4, waits: "0 0 0", run: func(s *server) {
			v5.Retry(background, s.get, v5.WithMaxTries(4), v5.WithBackOff(&v5.ZeroBackOff{}))
		}},
		{name: "context", attempts: 2, run: func(s *server) {
			v5.Retry(within(90*second), s.get, minutely)
		}},
		{name: "literal", attempts: 4, waits: "1s 2s 3s", run: func(s *server) {
			v5.Retry(background, s.get, v5.WithMaxTries(4), v5.WithBackOff(&v5.ExponentialBackOff{InitialInterval: second, Multiplier: 2, MaxInterval: 3 * second}))
		}},
		{name: "literal without MaxInterval", attempts: 4, waits: "1s 1s 1s", run: func(s *server) {
			v5.Retry(background, s.get, v5.WithMaxTries(4), v5.WithBackOff(&v5.ExponentialBackOff{InitialInterval: second, Multiplier: 2}))
		}},
		{name: "permanent", attempts: 1, run: func(s *server) {
			v5.Retry(background, func() (int, error) { return 0, v5.Permanent(s.fail()) })
		}},
		{name: "RetryAfter", attempts: 3, waits: "7s 7s", run: func(s *server) {
			op := s.failWith(v5.RetryAfter(7))
			v5.Retry(background, func() (int, error) { return 0, op() }, v5.WithMaxTries(3))
		}},
	})
}

func TestCenkaltiAfterV5(t *testing.T) {
	check(t, []scenario{
		{name: "v6 defaults", attempts: 15, most: 45, waits: "250ms..750ms 375ms..1125ms", run: func(s *server) {
			v6.Retry(background, s.get)
		}},
		{name: "v6 RetryAfter", attempts: 3, waits: "7s 7s", run: func(s *server) {
			op := s.failWith(v6.RetryAfter(7))
			v6.Retry(background, func() (int, error) { return 0, op() }, v6.WithMaxTries(3))
		}},
		{name: "v7 time limit covers any policy", attempts: 15, waits: "1m 1m", run: func(s *server) {
			v7.Retry(background, s.get, v7.WithBackOff(v7.NewConstantBackOff(minute)))
		}},
		{name: "v7 literal with no intervals", attempts: 4, waits: "500ms 1s 2s", run: func(s *server) {
			v7.Retry(background, s.get, v7.WithMaxTries(4), v7.WithBackOff(&v7.ExponentialBackOff{Multiplier: 2}))
		}},
		{name: "v7 no time limit", attempts: endless, run: func(s *server) {
			v7.Retry(background, s.get, v7.WithMaxElapsedTime(0))
		}},
		{name: "v7 permanent", attempts: 1, run: func(s *server) {
			v7.Retry(background, func() (int, error) { return 0, v7.Permanent(s.fail()) })
		}},
	})
}
