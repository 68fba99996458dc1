// Package retryablehttp models github.com/hashicorp/go-retryablehttp. It
// retries any method, and rewinds the body.
package retryablehttp

import (
	"context"
	"errors"
	"io"
	"log"
	"math"
	"math/rand"
	"net/http"
	"strconv"
	"time"
)

const (
	release = 7_008

	knowsRateLimits = release > 6_006
	readsDates      = release > 7_005
)

type (
	CheckRetry      func(ctx context.Context, resp *http.Response, err error) (bool, error)
	Backoff         func(shortest, longest time.Duration, retries int, resp *http.Response) time.Duration
	ErrorHandler    func(resp *http.Response, err error, attempts int) (*http.Response, error)
	PrepareRetry    func(*http.Request) error
	RequestLogHook  func(logger Logger, req *http.Request, retries int)
	ResponseLogHook func(Logger, *http.Response)
	Logger          interface{ Printf(string, ...any) }
)

type Client struct {
	HTTPClient *http.Client

	RetryMax                   int
	RetryWaitMin, RetryWaitMax time.Duration
	CheckRetry                 CheckRetry
	Backoff                    Backoff
	PrepareRetry               PrepareRetry
	ErrorHandler               ErrorHandler

	Logger          any
	RequestLogHook  RequestLogHook
	ResponseLogHook ResponseLogHook
}

func NewClient() *Client {
	return &Client{
		HTTPClient:   &http.Client{},
		RetryMax:     4,
		RetryWaitMin: time.Second,
		RetryWaitMax: 30 * time.Second,
		CheckRetry:   DefaultRetryPolicy,
		Backoff:      DefaultBackoff,
		Logger:       "standard error",
	}
}

// Sample sends one GET. Model only.
func (c *Client) Sample() {
	if resp, err := c.Get(""); err == nil {
		_, _ = io.ReadAll(resp.Body)
	}
}

func (c *Client) Do(req *Request) (*http.Response, error) {
	if c.HTTPClient == nil {
		c.HTTPClient = &http.Client{}
	}
	ctx := req.Context()
	for retries := 0; ; retries++ {
		resp, err := c.send(req, retries)
		again, verdict := c.CheckRetry(ctx, resp, err)
		if !again && err == nil && req.handler != nil {
			err = req.handler(resp)
			again, verdict = c.CheckRetry(ctx, resp, err)
		}
		if verdict != nil {
			err = verdict
		}
		if !again && err == nil {
			return resp, nil
		}
		if !again || retries >= c.RetryMax {
			return c.giveUp(resp, err, retries+1)
		}
		if c.Logger != nil {
			log.Print("retrying")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(c.Backoff(c.RetryWaitMin, c.RetryWaitMax, retries, resp)):
		}
		if c.PrepareRetry != nil {
			if err := c.PrepareRetry(req.Request); err != nil {
				return c.giveUp(resp, err, retries+1)
			}
		}
	}
}

func (c *Client) send(req *Request, retries int) (*http.Response, error) {
	req.rewind()
	logger, _ := c.Logger.(Logger)
	if c.RequestLogHook != nil {
		c.RequestLogHook(logger, req.Request, retries)
	}
	resp, err := c.HTTPClient.Do(req.Request)
	if err == nil && c.ResponseLogHook != nil {
		c.ResponseLogHook(logger, resp)
	}
	return resp, err
}

// giveUp turns a status that was retried in vain into an error.
func (c *Client) giveUp(resp *http.Response, err error, attempts int) (*http.Response, error) {
	switch {
	case c.ErrorHandler != nil:
		return c.ErrorHandler(resp, err, attempts)
	case err != nil:
		return nil, err
	}
	return nil, errors.New("no attempt succeeded")
}

func PassthroughErrorHandler(resp *http.Response, err error, _ int) (*http.Response, error) {
	return resp, err
}

func DefaultRetryPolicy(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if ended := ctx.Err(); ended != nil {
		return false, ended
	}
	if err != nil {
		return true, nil
	}
	code := resp.StatusCode
	return knowsRateLimits && code == http.StatusTooManyRequests || code >= 500 && code != http.StatusNotImplemented, nil
}

func ErrorPropagatedRetryPolicy(ctx context.Context, resp *http.Response, err error) (bool, error) {
	again, verdict := DefaultRetryPolicy(ctx, resp, err)
	if again && err == nil && resp.StatusCode >= 500 {
		return true, errors.New("server error")
	}
	return again, verdict
}

// DefaultBackoff has no jitter, and does not cap the server's advice.
func DefaultBackoff(shortest, longest time.Duration, retries int, resp *http.Response) time.Duration {
	if wait, ok := advice(resp); ok {
		return wait
	}
	return time.Duration(min(float64(shortest)*math.Pow(2, float64(retries)), float64(longest)))
}

// LinearJitterBackoff does not read Retry-After.
func LinearJitterBackoff(shortest, longest time.Duration, retries int, _ *http.Response) time.Duration {
	step := shortest
	if longest > shortest {
		step += time.Duration(float64(longest-shortest) * rand.Float64())
	}
	return time.Duration(int64(step) * int64(retries+1))
}

func RateLimitLinearJitterBackoff(shortest, longest time.Duration, retries int, resp *http.Response) time.Duration {
	if wait, ok := advice(resp); ok {
		return wait
	}
	return LinearJitterBackoff(shortest, longest, retries, resp)
}

func advice(resp *http.Response) (time.Duration, bool) {
	if knowsRateLimits && resp != nil && (resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable) {
		value := resp.Header.Get("Retry-After")
		if seconds, err := strconv.Atoi(value); err == nil {
			return time.Duration(seconds) * time.Second, seconds >= 0
		}
		if date, err := http.ParseTime(value); readsDates && err == nil {
			return time.Until(date), true
		}
	}
	return 0, false
}

type RoundTripper struct{ Client *Client }

func (c *Client) StandardClient() *http.Client {
	return &http.Client{Transport: &RoundTripper{Client: c}}
}

func (t *RoundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	rewindable, _ := FromRequest(req)
	return t.client().Do(rewindable)
}

// Sample sends one GET. Model only.
func (t *RoundTripper) Sample() { t.client().Sample() }

func (t *RoundTripper) client() *Client {
	if t.Client == nil {
		return NewClient()
	}
	return t.Client
}
