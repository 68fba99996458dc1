//lint:file-ignore SA1019 The deprecated polls are still in wide use.

package behaviour

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
)

func TestKubernetesBackoff(t *testing.T) {
	check(t, []scenario{
		{name: "steps", attempts: 4, waits: "1s 2s 4s", run: func(s *server) {
			wait.ExponentialBackoff(wait.Backoff{Duration: second, Factor: 2, Steps: 4}, s.notYet)
		}},
		{name: "no factor", attempts: 3, waits: "1s 1s", run: func(s *server) {
			wait.ExponentialBackoff(wait.Backoff{Duration: second, Steps: 3}, s.notYet)
		}},
		{name: "no steps", attempts: 0, run: func(s *server) {
			wait.ExponentialBackoff(wait.Backoff{Duration: second}, s.notYet)
		}},
		{name: "passing the cap ends it", attempts: 3, waits: "1s 2s", run: func(s *server) {
			wait.ExponentialBackoff(wait.Backoff{Duration: second, Factor: 2, Steps: 9, Cap: 5 * second}, s.notYet)
		}},
		{name: "jitter", attempts: 3, waits: "1s..1500ms 2s..3s", run: func(s *server) {
			wait.ExponentialBackoff(wait.Backoff{Duration: second, Factor: 2, Jitter: 0.5, Steps: 3}, s.notYet)
		}},
		{name: "an error ends it", attempts: 1, run: func(s *server) {
			wait.ExponentialBackoff(wait.Backoff{Steps: 3}, func() (bool, error) { return false, s.fail() })
		}},
		{name: "context", attempts: 3, run: func(s *server) {
			wait.ExponentialBackoffWithContext(within(5*second), wait.Backoff{Duration: 2 * second, Steps: 9}, s.notYetIn)
		}},
		{name: "Step without steps does not grow", attempts: endless, waits: "1s 1s", run: func(s *server) {
			b := wait.Backoff{Duration: second, Factor: 2}
			for s.fail() != nil {
				time.Sleep(b.Step())
			}
		}},
		{name: "DelayFunc goes on at the cap", attempts: endless, waits: "1s 2s 3s 3s", run: func(s *server) {
			wait.Backoff{Duration: second, Factor: 2, Steps: 9, Cap: 3 * second}.DelayFunc().Until(background, true, true, s.notYetIn)
		}},
		{name: "Jitter of zero is all", attempts: 2, waits: "1s..2s", run: func(s *server) {
			s.fail()
			time.Sleep(wait.Jitter(second, 0))
			s.fail()
		}},
	})
}

func TestKubernetesPolls(t *testing.T) {
	check(t, []scenario{
		{name: "Poll", attempts: 3, waits: "2s", run: func(s *server) {
			wait.Poll(2*second, 5*second, s.notYet)
		}},
		{name: "PollImmediate", attempts: 4, waits: "2s 2s", run: func(s *server) {
			wait.PollImmediate(2*second, 5*second, s.notYet)
		}},
		{name: "zero timeout is none", attempts: endless, waits: "1m 1m", run: func(s *server) {
			wait.PollImmediate(minute, 0, s.notYet)
		}},
		{name: "infinite", attempts: endless, waits: "1m 1m", run: func(s *server) {
			wait.PollInfinite(minute, s.notYet)
		}},
		{name: "stop channel", attempts: 3, waits: "2s 2s", run: func(s *server) {
			wait.PollImmediateUntil(2*second, s.notYet, within(5*second).Done())
		}},
		{name: "cancellation", attempts: 2, waits: "2s", run: func(s *server) {
			wait.PollUntilContextCancel(within(5*second), 2*second, false, s.notYetIn)
		}},
		{name: "context timeout", attempts: 3, waits: "2s 2s", run: func(s *server) {
			wait.PollUntilContextTimeout(background, 2*second, 5*second, true, s.notYetIn)
		}},
		{name: "zero context timeout expires", attempts: 1, run: func(s *server) {
			wait.PollUntilContextTimeout(background, second, 0, true, s.notYetIn)
		}},
		{name: "zero interval spins", attempts: endless, waits: "0 0", run: func(s *server) {
			wait.PollUntilContextTimeout(background, 0, minute, true, s.notYetIn)
		}},
		{name: "Until", attempts: 3, waits: "2s 2s", run: func(s *server) {
			wait.Until(func() { s.fail() }, 2*second, within(5*second).Done())
		}},
		{name: "JitterUntil", attempts: 3, most: 5, waits: "2s..3s", run: func(s *server) {
			wait.JitterUntil(func() { s.fail() }, 2*second, 0.5, true, within(9*second).Done())
		}},
	})
}

func TestClientGo(t *testing.T) {
	check(t, []scenario{
		{name: "DefaultRetry", attempts: 5, waits: "10ms..11ms 10ms..11ms", run: func(s *server) {
			retry.RetryOnConflict(retry.DefaultRetry, s.failWith(errConflict))
		}},
		{name: "DefaultBackoff", attempts: 4, waits: "10ms..11ms 50ms..55ms 250ms..275ms", run: func(s *server) {
			retry.OnError(retry.DefaultBackoff, func(error) bool { return true }, s.fail)
		}},
		{name: "no conflict", attempts: 1, run: func(s *server) {
			retry.RetryOnConflict(retry.DefaultRetry, s.fail)
		}},
	})
}
