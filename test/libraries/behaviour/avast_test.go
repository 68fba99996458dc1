package behaviour

import (
	"testing"
	"time"

	v3 "github.com/avast/retry-go"
	v31 "github.com/avast/retry-go/v3"
	v4 "github.com/avast/retry-go/v4"
	v5 "github.com/avast/retry-go/v5"
)

func TestAvastV4(t *testing.T) {
	always := v4.RetryIf(func(error) bool { return true })
	check(t, []scenario{
		{name: "defaults", attempts: 10, waits: "100ms..200ms 200ms..300ms 400ms..500ms", run: func(s *server) {
			v4.Do(s.fail, v4.LastErrorOnly(true))
		}},
		{name: "zero attempts is no limit", attempts: endless, run: func(s *server) {
			v4.Do(s.fail, v4.Attempts(0), v4.MaxDelay(second))
		}},
		{name: "until succeeded", attempts: endless, run: func(s *server) {
			v4.DoWithData(s.get, v4.UntilSucceeded(), v4.MaxDelay(second))
		}},
		{name: "context", attempts: 3, waits: "2s 2s", run: func(s *server) {
			v4.Do(s.fail, v4.Attempts(0), v4.Context(within(5*second)), v4.Delay(2*second), v4.DelayType(v4.FixedDelay))
		}},
		{name: "BackOffDelay ignores MaxJitter", attempts: 4, waits: "100ms 200ms 400ms", run: func(s *server) {
			v4.Do(s.fail, v4.Attempts(4), v4.MaxJitter(second), v4.DelayType(v4.BackOffDelay))
		}},
		{name: "cap clips the jitter", attempts: 10, waits: "100ms..200ms 200ms..300ms 350ms 350ms", run: func(s *server) {
			v4.Do(s.fail, v4.MaxDelay(350*ms))
		}},
		{name: "zero delay keeps the jitter", attempts: 10, waits: "0..100ms 0..100ms", run: func(s *server) {
			v4.Do(s.fail, v4.Delay(0))
		}},
		{name: "zero fixed delay", attempts: 10, waits: "0 0", run: func(s *server) {
			v4.Do(s.fail, v4.Delay(0), v4.DelayType(v4.FixedDelay))
		}},
		{name: "full jitter", attempts: 10, waits: "0..200ms 0..400ms 0..500ms", run: func(s *server) {
			v4.Do(s.fail, v4.MaxDelay(500*ms), v4.DelayType(v4.FullJitterBackoffDelay))
		}},
		{name: "combined", attempts: 10, waits: "100ms..1100ms 100ms..1100ms", run: func(s *server) {
			v4.Do(s.fail, v4.MaxJitter(second), v4.DelayType(v4.CombineDelay(v4.FixedDelay, v4.RandomDelay)))
		}},
		{name: "own delay counts from one", attempts: 10, waits: "1s 2s", run: func(s *server) {
			v4.Do(s.fail, v4.DelayType(func(n uint, _ error, _ *v4.Config) time.Duration { return time.Duration(n) * second }))
		}},
		{name: "unrecoverable", attempts: 1, run: func(s *server) {
			v4.Do(s.failWith(v4.Unrecoverable(errDown)))
		}},
		{name: "RetryIf replaces Unrecoverable", attempts: 10, run: func(s *server) {
			v4.Do(s.failWith(v4.Unrecoverable(errDown)), always)
		}},
		{name: "but not without a count", attempts: 1, run: func(s *server) {
			v4.Do(s.failWith(v4.Unrecoverable(errDown)), always, v4.Attempts(0))
		}},
		{name: "RetryIf declines", attempts: 1, run: func(s *server) {
			v4.Do(s.fail, v4.RetryIf(func(error) bool { return false }))
		}},
		{name: "attempts for an error", attempts: 3, run: func(s *server) {
			v4.Do(s.fail, v4.AttemptsForError(3, errDown), v4.AttemptsForError(1, errOther))
		}},
	})
}

func TestAvastV5(t *testing.T) {
	check(t, []scenario{
		{name: "defaults", attempts: 10, waits: "100ms..200ms 200ms..300ms", run: func(s *server) {
			v5.New().Do(s.fail)
		}},
		{name: "zero attempts is no limit", attempts: endless, run: func(s *server) {
			v5.NewWithData[int](v5.Attempts(0), v5.MaxDelay(second)).Do(s.get)
		}},
		{name: "no jitter", attempts: 10, waits: "1s 2s 4s", run: func(s *server) {
			v5.New(v5.Delay(second), v5.MaxJitter(0)).Do(s.fail)
		}},
		{name: "unrecoverable", attempts: 1, run: func(s *server) {
			v5.New().Do(s.failWith(v5.Unrecoverable(errDown)))
		}},
		{name: "RetryIf replaces Unrecoverable", attempts: 10, run: func(s *server) {
			v5.New(v5.RetryIf(func(error) bool { return true })).Do(s.failWith(v5.Unrecoverable(errDown)))
		}},
	})
}

func TestAvastV3(t *testing.T) {
	check(t, []scenario{
		{name: "defaults", attempts: 10, waits: "100ms..200ms 200ms..300ms", run: func(s *server) {
			v3.Do(s.fail)
		}},
		{name: "zero attempts is none", attempts: 0, run: func(s *server) {
			v3.Do(s.fail, v3.Attempts(0))
		}},
		{name: "and under the path v3", attempts: 0, run: func(s *server) {
			v31.Do(s.fail, v31.Attempts(0))
		}},
		{name: "own delay counts from zero", attempts: 10, waits: "0 1s", run: func(s *server) {
			v3.Do(s.fail, v3.DelayType(func(n uint, _ error, _ *v3.Config) time.Duration { return time.Duration(n) * second }))
		}},
	})
}
