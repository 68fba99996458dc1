package resty

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// This file has what v3 adds: it leaves POST and PATCH alone, obeys Retry-After,
// and lets a request have settings of its own.

type RetryDelayStrategyFunc func(*Response, error) (time.Duration, error)

func RetryConstantDelayStrategy(d time.Duration) RetryDelayStrategyFunc {
	return func(*Response, error) (time.Duration, error) { return d, nil }
}

func RetryConditionStatusZero(r *Response, _ error) bool { return r.StatusCode() == 0 }

func RetryConditionStatusTooManyRequests(r *Response, _ error) bool {
	return r.StatusCode() == http.StatusTooManyRequests
}

func RetryConditionStatus5XX(r *Response, _ error) bool {
	return r.StatusCode() >= 500 && r.StatusCode() != http.StatusNotImplemented
}

func (c *Client) mayRepeat(method string) bool {
	return c.anyMethod || method != http.MethodPost && method != http.MethodPatch
}

func isTemporary(err error) bool {
	var known interface{ Temporary() bool }
	return errors.As(err, &known) && known.Temporary()
}

func (c *Client) waitInV3(resp *Response, retries int) (time.Duration, error) {
	if code := resp.StatusCode(); code == http.StatusTooManyRequests || code == http.StatusServiceUnavailable {
		advice := resp.Header().Get("Retry-After")
		if seconds, err := strconv.Atoi(advice); err == nil {
			return time.Duration(seconds) * time.Second, nil
		}
		if date, err := http.ParseTime(advice); err == nil {
			return time.Until(date), nil
		}
	}
	if c.strategy != nil {
		return c.strategy(resp, nil)
	}
	if c.RetryWaitTime <= 0 && c.RetryMaxWaitTime != 0 {
		return c.Clone().SetRetryWaitTime(100 * time.Millisecond).backoff(retries + 1), nil
	}
	return c.backoff(retries + 1), nil
}

func (c *Client) AddRetryConditions(conditions ...RetryConditionFunc) *Client {
	c.RetryConditions = append(c.RetryConditions, conditions...)
	return c
}

func (c *Client) AddRetryHooks(hooks ...OnRetryFunc) *Client {
	c.RetryHooks = append(c.RetryHooks, hooks...)
	return c
}

func (c *Client) SetRetryDelayStrategy(f RetryDelayStrategyFunc) *Client {
	c.strategy = f
	return c
}

func (c *Client) SetRetryDefaultConditions(on bool) *Client {
	c.onlyConditions = !on
	return c
}

func (c *Client) SetRetryAllowNonIdempotent(on bool) *Client {
	c.anyMethod = on
	return c
}

func (c *Client) AddRequestMiddleware(f RequestMiddleware) *Client   { return c.OnBeforeRequest(f) }
func (c *Client) AddResponseMiddleware(f ResponseMiddleware) *Client { return c.OnAfterResponse(f) }

// on gives the request a client of its own, with other settings.
func (r *Request) on(c *Client) *Request {
	r.client = c
	return r
}

func (r *Request) SetRetryCount(n int) *Request { return r.on(r.client.Clone().SetRetryCount(n)) }

func (r *Request) SetRetryWaitTime(d time.Duration) *Request {
	return r.on(r.client.Clone().SetRetryWaitTime(d))
}

func (r *Request) SetRetryMaxWaitTime(d time.Duration) *Request {
	return r.on(r.client.Clone().SetRetryMaxWaitTime(d))
}

func (r *Request) SetRetryDelayStrategy(f RetryDelayStrategyFunc) *Request {
	return r.on(r.client.Clone().SetRetryDelayStrategy(f))
}

func (r *Request) SetRetryDefaultConditions(on bool) *Request {
	return r.on(r.client.Clone().SetRetryDefaultConditions(on))
}

func (r *Request) SetRetryAllowNonIdempotent(on bool) *Request {
	return r.on(r.client.Clone().SetRetryAllowNonIdempotent(on))
}

func (r *Request) AddRetryConditions(conditions ...RetryConditionFunc) *Request {
	r.conditions = append(r.conditions, conditions...)
	return r
}

func (r *Request) SetRetryConditions(conditions ...RetryConditionFunc) *Request {
	r.client, r.conditions = r.client.Clone(), conditions
	r.client.RetryConditions = nil
	return r
}

func (r *Request) SetMethod(method string) *Request {
	r.Method = method
	return r
}

func (r *Request) SetURL(url string) *Request {
	r.URL = url
	return r
}

func (r *Response) Bytes() []byte         { return r.Body() }
func (r *Response) IsStatusSuccess() bool { return r.IsSuccess() }
func (r *Response) IsStatusFailure() bool { return r.IsError() }
