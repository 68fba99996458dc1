package behaviour

import (
	"net/http"
	"strings"
	"testing"

	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/failsafehttp"
	"github.com/failsafe-go/failsafe-go/retrypolicy"
)

func TestFailsafe(t *testing.T) {
	builder := retrypolicy.NewBuilder[int]
	run := func(s *server, p failsafe.Policy[int]) { failsafe.With(p).Get(s.get) }
	check(t, []scenario{
		{name: "defaults", attempts: 3, waits: "0 0", run: func(s *server) {
			failsafe.With(retrypolicy.NewWithDefaults[any]()).Run(s.fail)
		}},
		{name: "backoff", attempts: 5, waits: "1s 2s 3s 3s", run: func(s *server) {
			run(s, builder().WithMaxAttempts(5).WithBackoff(second, 3*second).Build())
		}},
		{name: "factor", attempts: 3, waits: "1s 5s", run: func(s *server) {
			run(s, builder().WithBackoffFactor(second, minute, 5).Build())
		}},
		{name: "delay", attempts: 3, waits: "1s 1s", run: func(s *server) {
			run(s, builder().WithDelay(second).Build())
		}},
		{name: "random delay", attempts: 3, waits: "1s..3s 1s..3s", run: func(s *server) {
			run(s, builder().WithRandomDelay(second, 3*second).Build())
		}},
		{name: "jitter", attempts: 3, waits: "900ms..1100ms 1900ms..2100ms", run: func(s *server) {
			run(s, builder().WithBackoff(second, minute).WithJitter(100*ms).Build())
		}},
		{name: "jitter factor", attempts: 3, waits: "750ms..1250ms 1500ms..2500ms", run: func(s *server) {
			run(s, builder().WithBackoff(second, minute).WithJitterFactor(0.25).Build())
		}},
		{name: "jitter without a delay", attempts: 3, waits: "0 0", run: func(s *server) {
			run(s, builder().WithJitter(second).Build())
		}},
		{name: "unlimited retries", attempts: endless, run: func(s *server) {
			run(s, builder().WithMaxRetries(-1).Build())
		}},
		{name: "unlimited attempts", attempts: endless, run: func(s *server) {
			run(s, builder().WithMaxAttempts(-1).Build())
		}},
		{name: "zero attempts is no limit", attempts: endless, run: func(s *server) {
			run(s, builder().WithMaxAttempts(0).Build())
		}},
		{name: "no retries", attempts: 1, run: func(s *server) {
			run(s, builder().WithMaxRetries(0).Build())
		}},
		{name: "time limit", attempts: 4, waits: "2s 2s", run: func(s *server) {
			run(s, builder().WithMaxRetries(-1).WithDelay(2*second).WithMaxDuration(5*second).Build())
		}},
		{name: "time limit keeps the count", attempts: 3, run: func(s *server) {
			run(s, builder().WithMaxDuration(minute).Build())
		}},
		{name: "context", attempts: 3, run: func(s *server) {
			failsafe.With(builder().WithMaxRetries(-1).WithDelay(2 * second).Build()).WithContext(within(5 * second)).Get(s.get)
		}},
		{name: "abort", attempts: 1, run: func(s *server) {
			run(s, builder().AbortOnErrors(errDown).Build())
		}},
		{name: "abort on a result", attempts: 1, run: func(s *server) {
			run(s, builder().AbortOnResult(0).Build())
		}},
		{name: "other errors are handled", attempts: 1, run: func(s *server) {
			run(s, builder().HandleErrors(errOther).Build())
		}},
		{name: "handling a result keeps errors", attempts: 3, run: func(s *server) {
			run(s, builder().HandleResult(7).Build())
		}},
		{name: "an inner policy stays spent", attempts: 5, waits: "0 0 1s", run: func(s *server) {
			failsafe.With(builder().WithDelay(second).Build()).Compose(builder().Build()).Get(s.get)
		}},
	})
}

func TestFailsafeHTTP(t *testing.T) {
	post := func(s *server) {
		c := &http.Client{Transport: failsafehttp.NewRoundTripper(s, failsafehttp.NewRetryPolicyBuilder().Build())}
		c.Post(address, "text/plain", strings.NewReader("x"))
	}
	check(t, []scenario{
		{name: "transport error", attempts: 3, waits: "0 0", bodies: `x|x|x`, run: func(s *server) {
			post(s)
		}},
		{name: "500", attempts: 3, waits: "0 0", run: func(s *server) {
			post(s.answer(500).advise("7"))
		}},
		{name: "501", attempts: 1, run: func(s *server) {
			post(s.answer(501))
		}},
		{name: "400", attempts: 1, run: func(s *server) {
			post(s.answer(400))
		}},
		{name: "429 with seconds", attempts: 3, waits: "7s 7s", run: func(s *server) {
			post(s.answer(429).advise("7"))
		}},
		{name: "503 with a date", attempts: 3, waits: "0 0", run: func(s *server) {
			post(s.answer(503).advise(in(minute)))
		}},
		{name: "request and its context", attempts: 3, waits: "2s 2s", bodies: `x|x|x`, run: func(s *server) {
			req, _ := http.NewRequestWithContext(within(5*second), "PUT", address, strings.NewReader("x"))
			p := failsafehttp.NewRetryPolicyBuilder().WithMaxRetries(-1).WithDelay(2 * second).Build()
			failsafehttp.NewRequest(req, s.client(), p).Do()
		}},
	})
}
