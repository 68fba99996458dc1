package retryablehttp

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
)

type (
	ReaderFunc          func() (io.Reader, error)
	ResponseHandlerFunc func(*http.Response) error
)

// A Request can make its body anew.
type Request struct {
	*http.Request

	open    ReaderFunc // nil if there is no body
	handler ResponseHandlerFunc
}

func NewRequest(method, url string, body any) (*Request, error) {
	return NewRequestWithContext(context.Background(), method, url, body)
}

func NewRequestWithContext(ctx context.Context, method, url string, body any) (*Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	return &Request{Request: req, open: opener(body)}, nil
}

func FromRequest(req *http.Request) (*Request, error) {
	if req.Body == nil {
		return &Request{Request: req}, nil
	}
	return &Request{Request: req, open: buffered(req.Body)}, nil
}

func (r *Request) WithContext(ctx context.Context) *Request {
	return &Request{Request: r.Request.WithContext(ctx), open: r.open, handler: r.handler}
}

func (r *Request) SetResponseHandler(f ResponseHandlerFunc) { r.handler = f }

func (r *Request) SetBody(body any) error {
	r.open = opener(body)
	return nil
}

func (r *Request) rewind() {
	if r.open != nil {
		body, _ := r.open()
		r.Body = io.NopCloser(body)
	}
}

func opener(body any) ReaderFunc {
	switch body := body.(type) {
	case []byte:
		return func() (io.Reader, error) { return bytes.NewReader(body), nil }
	case ReaderFunc:
		return body
	case func() (io.Reader, error):
		return body
	case io.Reader:
		return buffered(body)
	}
	return nil
}

func buffered(body io.Reader) ReaderFunc {
	data, _ := io.ReadAll(body)
	return func() (io.Reader, error) { return bytes.NewReader(data), nil }
}

func Get(url string) (*http.Response, error)  { return NewClient().Get(url) }
func Head(url string) (*http.Response, error) { return NewClient().Head(url) }

func Post(url, contentType string, body any) (*http.Response, error) {
	return NewClient().Post(url, contentType, body)
}

func PostForm(url string, form url.Values) (*http.Response, error) {
	return NewClient().PostForm(url, form)
}

func (c *Client) Get(url string) (*http.Response, error)  { return c.call(http.MethodGet, url, nil) }
func (c *Client) Head(url string) (*http.Response, error) { return c.call(http.MethodHead, url, nil) }

func (c *Client) Post(url, _ string, body any) (*http.Response, error) {
	return c.call(http.MethodPost, url, body)
}

func (c *Client) PostForm(url string, form url.Values) (*http.Response, error) {
	return c.call(http.MethodPost, url, []byte(form.Encode()))
}

func (c *Client) call(method, url string, body any) (*http.Response, error) {
	req, err := NewRequest(method, url, body)
	if err != nil {
		return nil, err
	}
	return c.Do(req)
}
