package fasthttp

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
)

type Request struct {
	Header RequestHeader

	body   []byte
	stream io.Reader
	form   *Args
	uri    *URI
}

func AcquireRequest() *Request   { return &Request{} }
func AcquireResponse() *Response { return &Response{} }
func AcquireArgs() *Args         { return &Args{} }
func ReleaseRequest(*Request)    {}
func ReleaseResponse(*Response)  {}
func ReleaseArgs(*Args)          {}

func (r *Request) Reset()              { *r = Request{} }
func (r *Request) CopyTo(dst *Request) { *dst = *r }

func (r *Request) SetRequestURI(url string)      { r.Header.url = url }
func (r *Request) SetRequestURIBytes(url []byte) { r.Header.url = string(url) }

func (r *Request) SetBody(body []byte)                 { r.body, r.stream = body, nil }
func (r *Request) SetBodyRaw(body []byte)              { r.SetBody(body) }
func (r *Request) SetBodyString(body string)           { r.SetBody([]byte(body)) }
func (r *Request) SetBodyStream(body io.Reader, _ int) { r.stream = body }

func (r *Request) PostArgs() *Args {
	if r.form == nil {
		r.form = &Args{}
	}
	return r.form
}

func (r *Request) URI() *URI {
	if r.uri == nil {
		r.uri = &URI{query: &Args{}}
	}
	return r.uri
}

// standard returns the request as net/http would send it.
func (r *Request) standard() (*http.Request, error) {
	body := r.stream
	switch {
	case body != nil:
	case r.body != nil:
		body = bytes.NewReader(r.body)
	case r.form != nil:
		body = bytes.NewReader([]byte(r.form.values.Encode()))
	}
	out, err := http.NewRequest(r.Header.name(), r.Header.url, body)
	if err != nil {
		return nil, err
	}
	if r.Header.fields != nil {
		out.Header = r.Header.fields.Clone()
	}
	if r.uri != nil {
		out.URL.RawQuery = r.uri.query.values.Encode()
	}
	return out, nil
}

type URI struct{ query *Args }

func (u *URI) QueryArgs() *Args { return u.query }

type Args struct{ values url.Values }

func (a *Args) Add(name, value string) { a.Set(name, value) }

func (a *Args) Set(name, value string) {
	if a.values == nil {
		a.values = url.Values{}
	}
	a.values.Set(name, value)
}

type RequestHeader struct {
	method, url string
	fields      http.Header
}

func (h *RequestHeader) SetMethod(method string)      { h.method = method }
func (h *RequestHeader) SetMethodBytes(method []byte) { h.method = string(method) }
func (h *RequestHeader) SetRequestURI(url string)     { h.url = url }
func (h *RequestHeader) SetContentType(string)        {}

func (h *RequestHeader) name() string {
	if h.method == "" {
		return http.MethodGet
	}
	return h.method
}

func (h *RequestHeader) Set(name, value string) {
	if h.fields == nil {
		h.fields = http.Header{}
	}
	h.fields.Set(name, value)
}

func (h *RequestHeader) Add(name, value string)              { h.Set(name, value) }
func (h *RequestHeader) SetBytesK(name []byte, value string) { h.Set(string(name), value) }
func (h *RequestHeader) SetBytesV(name string, value []byte) { h.Set(name, string(value)) }
func (h *RequestHeader) SetBytesKV(name, value []byte)       { h.Set(string(name), string(value)) }
func (h *RequestHeader) AddBytesKV(name, value []byte)       { h.SetBytesKV(name, value) }
func (h *RequestHeader) SetCanonical(name, value []byte)     { h.SetBytesKV(name, value) }

type Response struct{ Header ResponseHeader }

func (r *Response) Reset()          { r.Header.answer = nil }
func (r *Response) StatusCode() int { return r.Header.StatusCode() }

// Body reads only when asked, so that a probe of the status is seen as one.
func (r *Response) Body() []byte {
	if r.Header.answer == nil {
		return nil
	}
	data, _ := io.ReadAll(r.Header.answer.Body)
	return data
}

// A ResponseHeader says 200 until there is an answer.
type ResponseHeader struct{ answer *http.Response }

func (h *ResponseHeader) StatusCode() int {
	if h.answer == nil {
		return 200
	}
	return h.answer.StatusCode
}

func (h *ResponseHeader) Peek(name string) []byte {
	if h.answer == nil {
		return nil
	}
	return []byte(h.answer.Header.Get(name))
}
