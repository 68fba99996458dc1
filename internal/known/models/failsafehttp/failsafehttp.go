// Package failsafehttp models github.com/failsafe-go/failsafe-go/failsafehttp.
package failsafehttp

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/retrylint/retrylint/internal/known/models/failsafe"
	retrypolicy "github.com/retrylint/retrylint/internal/known/models/failsaferetry"
)

type (
	policy   = failsafe.Policy[*http.Response]
	executor = failsafe.Executor[*http.Response]
)

func NewRetryPolicyBuilder() *retrypolicy.Settings[*http.Response] {
	return retrypolicy.NewBuilder[*http.Response]().HandleIf(retriable).WithDelayFunc(DelayFunc)
}

// RetryPolicyBuilder is NewRetryPolicyBuilder. Older versions only.
func RetryPolicyBuilder() *retrypolicy.Settings[*http.Response] {
	return NewRetryPolicyBuilder()
}

func retriable(resp *http.Response, err error) bool {
	return err != nil || resp.StatusCode == http.StatusTooManyRequests ||
		resp.StatusCode >= 500 && resp.StatusCode != http.StatusNotImplemented
}

// DelayFunc reads Retry-After as seconds only. Its -1 leaves the wait to the policy.
func DelayFunc(run *failsafe.Execution[*http.Response]) time.Duration {
	resp := run.LastResult()
	if resp == nil || resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode != http.StatusServiceUnavailable {
		return -1
	}
	seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
	if err != nil {
		return -1
	}
	return time.Duration(seconds) * time.Second
}

type roundTripper struct {
	next     http.RoundTripper
	executor *executor
}

func NewRoundTripper(next http.RoundTripper, policies ...policy) *roundTripper {
	return NewRoundTripperWithExecutor(next, failsafe.With(policies...))
}

func NewRoundTripperWithExecutor(next http.RoundTripper, e *executor) *roundTripper {
	if next == nil {
		next = http.DefaultTransport
	}
	return &roundTripper{next: next, executor: e}
}

func (t *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	return send(t.executor, req, func() (*http.Response, error) { return t.next.RoundTrip(req) })
}

// Sample sends one GET, which its sender could cancel. Model only.
func (t *roundTripper) Sample() {
	ctx, cancel := context.WithCancel(context.Background())
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "", nil)
	if resp, err := t.RoundTrip(req); err == nil {
		_, _ = io.ReadAll(resp.Body)
	}
	cancel()
}

type Request struct {
	req      *http.Request
	client   *http.Client
	executor *executor
}

func NewRequest(req *http.Request, client *http.Client, policies ...policy) *Request {
	return NewRequestWithExecutor(req, client, failsafe.With(policies...))
}

func NewRequestWithExecutor(req *http.Request, client *http.Client, e *executor) *Request {
	return &Request{req: req, client: client, executor: e}
}

func (r *Request) Do() (*http.Response, error) {
	return send(r.executor, r.req, func() (*http.Response, error) { return r.client.Do(r.req) })
}

// send rewinds the body for each attempt. Where the executor has no context,
// the request's ends the retrying.
func send(e *executor, req *http.Request, attempt func() (*http.Response, error)) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		body, _ = io.ReadAll(req.Body)
	}
	if !e.HasContext() {
		e = e.WithContext(req.Context())
	}
	return e.Get(func() (*http.Response, error) {
		if req.Body != nil {
			req.Body = io.NopCloser(bytes.NewReader(body))
		}
		return attempt()
	})
}
