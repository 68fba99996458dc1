package behaviour

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-resty/resty/v2"
	"github.com/hashicorp/go-retryablehttp"
	resty3 "resty.dev/v3"
)

func TestRetryableHTTP(t *testing.T) {
	client := func(s *server) *retryablehttp.Client {
		c := retryablehttp.NewClient()
		c.HTTPClient, c.Logger = s.client(), nil
		return c
	}
	get := func(s *server, set func(*retryablehttp.Client)) {
		c := client(s)
		set(c)
		c.Get(address)
	}
	check(t, []scenario{
		{name: "defaults", attempts: 5, waits: "1s 2s 4s 8s", bodies: `x|x|x|x|x`, run: func(s *server) {
			client(s).Post(address, "text/plain", strings.NewReader("x"))
		}},
		{name: "standard client", attempts: 5, waits: "1s 2s", bodies: `x|x|x|x|x`, run: func(s *server) {
			client(s.answer(500)).StandardClient().Post(address, "text/plain", strings.NewReader("x"))
		}},
		{name: "cap", attempts: 8, waits: "_ _ _ _ 16s 30s 30s", run: func(s *server) {
			get(s, func(c *retryablehttp.Client) { c.RetryMax = 7 })
		}},
		{name: "501", attempts: 1, run: func(s *server) {
			client(s.answer(501)).Get(address)
		}},
		{name: "400", attempts: 1, run: func(s *server) {
			client(s.answer(400)).Get(address)
		}},
		{name: "429 with seconds", attempts: 5, waits: "90s 90s", run: func(s *server) {
			client(s.answer(429).advise("90")).Get(address)
		}},
		{name: "503 with a date", attempts: 5, waits: "1m 0", run: func(s *server) {
			client(s.answer(503).advise(in(minute))).Get(address)
		}},
		{name: "500 ignores advice", attempts: 5, waits: "1s 2s", run: func(s *server) {
			client(s.answer(500).advise("90")).Get(address)
		}},
		{name: "no retries", attempts: 1, run: func(s *server) {
			get(s, func(c *retryablehttp.Client) { c.RetryMax = 0 })
		}},
		{name: "negative retries", attempts: 1, run: func(s *server) {
			get(s, func(c *retryablehttp.Client) { c.RetryMax = -1 })
		}},
		{name: "no shortest wait", attempts: 5, waits: "0 0", run: func(s *server) {
			get(s, func(c *retryablehttp.Client) { c.RetryWaitMin = 0 })
		}},
		{name: "no longest wait", attempts: 5, waits: "0 0", run: func(s *server) {
			get(s, func(c *retryablehttp.Client) { c.RetryWaitMax = 0 })
		}},
		{name: "linear jitter drops advice", attempts: 5, waits: "1s..30s 2s..60s", run: func(s *server) {
			get(s.answer(429).advise("90"), func(c *retryablehttp.Client) { c.Backoff = retryablehttp.LinearJitterBackoff })
		}},
		{name: "its successor keeps it", attempts: 5, waits: "90s 90s", run: func(s *server) {
			get(s.answer(429).advise("90"), func(c *retryablehttp.Client) { c.Backoff = retryablehttp.RateLimitLinearJitterBackoff })
		}},
		{name: "own policy", attempts: 5, run: func(s *server) {
			get(s.answer(400), func(c *retryablehttp.Client) {
				c.CheckRetry = func(context.Context, *http.Response, error) (bool, error) { return true, nil }
			})
		}},
		{name: "context", attempts: 3, bodies: `x|x|x`, run: func(s *server) {
			req, _ := retryablehttp.NewRequestWithContext(within(5*second), "PUT", address, []byte("x"))
			client(s).Do(req)
		}},
	})
}

func TestResty(t *testing.T) {
	client := func(s *server, retries int) *resty.Client {
		return quiet(resty.NewWithClient(s.client())).SetRetryCount(retries)
	}
	on429 := func(r *resty.Response, _ error) bool { return r.StatusCode() == 429 }
	obey := func(_ *resty.Client, r *resty.Response) (time.Duration, error) {
		seconds, _ := strconv.Atoi(r.Header().Get("Retry-After"))
		return time.Duration(seconds) * second, nil
	}
	check(t, []scenario{
		{name: "off by default", attempts: 1, run: func(s *server) {
			quiet(resty.NewWithClient(s.client())).R().Get(address)
		}},
		{name: "defaults", attempts: 8, waits: "100ms 100ms..200ms 200ms..400ms _ _ 1s..2s 1s..2s", run: func(s *server) {
			client(s, 7).R().Get(address)
		}},
		{name: "no status is retried", attempts: 1, run: func(s *server) {
			client(s.answer(503), 2).R().Get(address)
		}},
		{name: "negative count", attempts: 0, run: func(s *server) {
			client(s, -1).R().Get(address)
		}},
		{name: "no wait", attempts: 3, waits: "0 0", run: func(s *server) {
			client(s, 2).SetRetryWaitTime(0).R().Get(address)
		}},
		{name: "a condition replaces the default", attempts: 1, run: func(s *server) {
			client(s, 2).AddRetryCondition(on429).R().Get(address)
		}},
		{name: "advice is ignored", attempts: 3, waits: "100ms", run: func(s *server) {
			client(s.answer(429).advise("7"), 2).R().AddRetryCondition(on429).Get(address)
		}},
		{name: "advice is clipped", attempts: 3, waits: "2s 2s", run: func(s *server) {
			client(s.answer(429).advise("7"), 2).AddRetryCondition(on429).SetRetryAfter(obey).R().Get(address)
		}},
		{name: "advice is obeyed", attempts: 3, waits: "7s 7s", run: func(s *server) {
			client(s.answer(429).advise("7"), 2).AddRetryCondition(on429).SetRetryAfter(obey).SetRetryMaxWaitTime(minute).R().Get(address)
		}},
		{name: "every error status", attempts: 3, waits: "100ms", run: func(s *server) {
			client(s.answer(400).advise("7"), 2).AddRetryAfterErrorCondition().R().Get(address)
		}},
		{name: "context", attempts: 1, run: func(s *server) {
			client(s, 9).R().SetContext(within(50 * ms)).Get(address)
		}},
		{name: "bytes are sent again", attempts: 3, bodies: `x|x|x`, run: func(s *server) {
			client(s, 2).R().SetBody([]byte("x")).Post(address)
		}},
		{name: "JSON is sent again", attempts: 2, bodies: `{"a":1}|{"a":1}`, run: func(s *server) {
			client(s, 1).R().SetBody(map[string]int{"a": 1}).Post(address)
		}},
		{name: "a form is sent again", attempts: 2, bodies: `a=1|a=1`, run: func(s *server) {
			client(s, 1).R().SetFormData(map[string]string{"a": "1"}).Post(address)
		}},
		{name: "a reader goes empty", attempts: 3, bodies: `x||`, run: func(s *server) {
			client(s, 2).SetRetryResetReaders(true).R().SetBody(strings.NewReader("x")).Put(address)
		}},
		{name: "unless it was measured", attempts: 3, bodies: `x|x|x`, run: func(s *server) {
			client(s, 2).R().SetContentLength(true).SetBody(strings.NewReader("x")).Put(address)
		}},
		{name: "middleware runs for each attempt", attempts: 3, bodies: `1|2|3`, run: func(s *server) {
			client(s, 2).OnBeforeRequest(func(_ *resty.Client, r *resty.Request) error {
				r.SetBody(strconv.Itoa(r.Attempt))
				return nil
			}).R().Post(address)
		}},
	})
}

func TestRestyV3(t *testing.T) {
	client := func(s *server) *resty3.Client {
		return resty3.NewWithClient(s.client()).SetRetryCount(2).
			AddRetryConditions(resty3.RetryConditionStatusTooManyRequests, resty3.RetryConditionStatus5XX)
	}
	check(t, []scenario{
		{name: "defaults", attempts: 3, waits: "100ms..200ms 200ms..400ms", run: func(s *server) {
			client(s.answer(500)).R().Get(address)
		}},
		{name: "a lasting error", attempts: 1, run: func(s *server) {
			client(s).R().Get(address)
		}},
		{name: "POST", attempts: 1, run: func(s *server) {
			client(s.answer(500)).R().Post(address)
		}},
		{name: "POST if allowed", attempts: 3, bodies: "x|x|x", run: func(s *server) {
			client(s.answer(500)).R().SetRetryAllowNonIdempotent(true).SetBody(strings.NewReader("x")).Post(address)
		}},
		{name: "advice is not capped", attempts: 3, waits: "90s 90s", run: func(s *server) {
			client(s.answer(429).advise("90")).R().Get(address)
		}},
		{name: "a strategy", attempts: 2, waits: "7s", run: func(s *server) {
			client(s.answer(500)).R().SetRetryCount(1).SetRetryDelayStrategy(resty3.RetryConstantDelayStrategy(7 * second)).Get(address)
		}},
	})
}
