package resty

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"time"
)

func (r *Request) Get(url string) (*Response, error)     { return r.Execute(http.MethodGet, url) }
func (r *Request) Head(url string) (*Response, error)    { return r.Execute(http.MethodHead, url) }
func (r *Request) Post(url string) (*Response, error)    { return r.Execute(http.MethodPost, url) }
func (r *Request) Put(url string) (*Response, error)     { return r.Execute(http.MethodPut, url) }
func (r *Request) Patch(url string) (*Response, error)   { return r.Execute(http.MethodPatch, url) }
func (r *Request) Delete(url string) (*Response, error)  { return r.Execute(http.MethodDelete, url) }
func (r *Request) Options(url string) (*Response, error) { return r.Execute(http.MethodOptions, url) }
func (r *Request) Send() (*Response, error)              { return r.Execute(r.Method, r.URL) }

func (r *Request) Execute(method, url string) (*Response, error) {
	c := r.client
	r.Method, r.URL = method, url
	if c.RetryCount < 0 && !isV3 {
		return nil, nil
	}
	if c.RetryCount <= 0 || isV3 && !c.mayRepeat(method) {
		resp, _, err := r.attempt()
		return resp, err
	}
	for retries := 0; ; retries++ {
		r.Attempt = retries + 1
		resp, lost, err := r.attempt()
		if lost {
			log.Print(err)
		}
		if !r.again(resp, lost, err) {
			return resp, err
		}
		for _, hook := range c.RetryHooks {
			hook(resp, err)
		}
		if retries >= c.RetryCount {
			return resp, err
		}
		wait, err := c.wait(resp, retries)
		if err != nil {
			return resp, err
		}
		select {
		case <-r.ctx.Done():
			return resp, r.ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (r *Request) again(resp *Response, lost bool, err error) bool {
	if isV3 && lost && !r.client.onlyConditions && isTemporary(err) {
		return true
	}
	if !isV3 && len(r.conditions) == 0 && len(r.client.RetryConditions) == 0 {
		return lost
	}
	return holds(r.conditions, resp, err) || holds(r.client.RetryConditions, resp, err)
}

func holds(conditions []RetryConditionFunc, resp *Response, err error) bool {
	for _, condition := range conditions {
		if condition(resp, err) {
			return true
		}
	}
	return false
}

// attempt sends the request once, middleware and all. If lost, the error is
// the transport's.
func (r *Request) attempt() (resp *Response, lost bool, err error) {
	c := r.client
	for _, before := range c.before {
		if err := before(c, r); err != nil {
			return nil, false, err
		}
	}
	req, err := http.NewRequestWithContext(r.ctx, r.Method, c.BaseURL+r.URL, r.body())
	if err != nil {
		return nil, false, err
	}
	req.Header = r.Header.Clone()
	req.URL.RawQuery = r.QueryParam.Encode()
	if c.lastLook != nil {
		if err := c.lastLook(c, req); err != nil {
			return nil, false, err
		}
	}
	raw, err := c.http.Do(req)
	resp = &Response{Request: r, RawResponse: raw}
	if err != nil {
		return resp, true, err
	}
	if r.Result != nil {
		_ = json.Unmarshal(resp.Body(), r.Result)
	}
	for _, after := range c.after {
		if err := after(c, resp); err != nil {
			return resp, false, err
		}
	}
	return resp, false, nil
}

// body makes the body anew, unless it is a reader: that goes out as it is.
func (r *Request) body() io.Reader {
	if r.isForm && !r.multipart || r.Body == nil && len(r.FormData) > 0 {
		return bytes.NewReader([]byte(r.FormData.Encode()))
	}
	if r.Body == nil {
		return nil
	}
	switch body := r.Body.(type) {
	case []byte:
		return bytes.NewReader(body)
	case string:
		return bytes.NewReader([]byte(body))
	case io.Reader:
		if !r.keepsReader() {
			return body
		}
		data, _ := io.ReadAll(body)
		r.Body = data
		return bytes.NewReader(data)
	}
	data, _ := json.Marshal(r.Body)
	return bytes.NewReader(data)
}

// keepsReader reports whether later attempts get what the first one read.
func (r *Request) keepsReader() bool {
	if isV3 {
		return r.client.RetryCount > 0 // it rewinds, or else gives up
	}
	if r.multipart {
		return r.client.RetryResetReaders
	}
	return r.measures || r.client.measures
}

// A Response has no RawResponse after a transport error.
type Response struct {
	Request     *Request
	RawResponse *http.Response
}

func (r *Response) StatusCode() int {
	if r.RawResponse == nil {
		return 0
	}
	return r.RawResponse.StatusCode
}

func (r *Response) IsSuccess() bool { return r.StatusCode() >= 200 && r.StatusCode() < 300 }
func (r *Response) IsError() bool   { return r.StatusCode() >= 400 }

func (r *Response) Status() string {
	if r.RawResponse == nil {
		return ""
	}
	return r.RawResponse.Status
}

func (r *Response) Header() http.Header {
	if r.RawResponse == nil {
		return http.Header{}
	}
	return r.RawResponse.Header
}

// Body reads only when asked, so that a probe of the status is seen as one.
// In v3 it is Bytes. Older versions only.
func (r *Response) Body() []byte {
	if r.RawResponse == nil {
		return nil
	}
	data, _ := io.ReadAll(r.RawResponse.Body)
	return data
}

func (r *Response) String() string { return string(r.Body()) }
func (r *Response) Result() any    { return r.Request.Result }
