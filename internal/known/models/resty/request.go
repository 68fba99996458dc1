package resty

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
)

type Request struct {
	Method, URL          string
	Header               http.Header
	QueryParam, FormData url.Values
	Body, Result         any
	Attempt              int

	client     *Client
	ctx        context.Context
	conditions []RetryConditionFunc
	multipart  bool // Body is a part's reader
	measures   bool // it reads Body through, to set Content-Length
	isForm     bool
}

func (c *Client) NewRequest() *Request { return c.R() }

func (c *Client) R() *Request {
	return &Request{
		Header:     c.Header.Clone(),
		QueryParam: maps.Clone(c.QueryParam),
		FormData:   maps.Clone(c.FormData),
		client:     c,
		ctx:        context.Background(),
	}
}

func (r *Request) Context() context.Context { return r.ctx }

func (r *Request) SetContext(ctx context.Context) *Request {
	r.ctx = ctx
	return r
}

func (r *Request) AddRetryCondition(f RetryConditionFunc) *Request {
	r.conditions = append(r.conditions, f)
	return r
}

func (r *Request) SetBody(body any) *Request {
	r.Body = body
	return r
}

func (r *Request) SetResult(result any) *Request {
	r.Result = result
	return r
}

// SetContentLength takes the length in v3. Older versions only.
func (r *Request) SetContentLength(on bool) *Request {
	r.measures = on
	return r
}

func (r *Request) SetFileReader(_, _ string, part io.Reader) *Request {
	r.Body, r.multipart = part, true
	return r
}

func (r *Request) SetMultipartField(name, file, _ string, part io.Reader) *Request {
	return r.SetFileReader(name, file, part)
}

func (r *Request) SetHeader(name, value string) *Request {
	r.Header.Set(name, value)
	return r
}

func (r *Request) SetHeaderVerbatim(name, value string) *Request { return r.SetHeader(name, value) }

func (r *Request) SetHeaders(headers map[string]string) *Request {
	for name, value := range headers {
		r.Header.Set(name, value)
	}
	return r
}

func (r *Request) SetHeaderMultiValues(headers map[string][]string) *Request {
	for name, values := range headers {
		r.Header[name] = values
	}
	return r
}

func (r *Request) SetQueryParam(name, value string) *Request {
	r.QueryParam.Set(name, value)
	return r
}

func (r *Request) SetQueryParams(params map[string]string) *Request {
	setAll(r.QueryParam, params)
	return r
}

func (r *Request) SetQueryParamsFromValues(params url.Values) *Request {
	for name, values := range params {
		r.QueryParam[name] = values
	}
	return r
}

func (r *Request) SetFormData(form map[string]string) *Request {
	setAll(r.FormData, form)
	r.isForm = true
	return r
}

func (r *Request) SetMultipartFormData(form map[string]string) *Request { return r.SetFormData(form) }

func (r *Request) SetFormDataFromValues(form url.Values) *Request {
	for name, values := range form {
		r.FormData[name] = values
	}
	r.isForm = true
	return r
}
