// Package fasthttp models the client of github.com/valyala/fasthttp. It repeats
// a GET, a HEAD or a PUT at once after an error of the transport.
package fasthttp

import (
	"net/http"
	"time"
)

type (
	RetryIfFunc    func(*Request) bool
	RetryIfErrFunc func(req *Request, attempts int, err error) (resetTimeout, again bool)
)

type Client struct {
	MaxIdemponentCallAttempts int
	RetryIf                   RetryIfFunc
	RetryIfErr                RetryIfErrFunc
}

func (c *Client) Do(req *Request, resp *Response) error {
	most := c.MaxIdemponentCallAttempts
	if most <= 0 {
		most = 5
	}
	for attempt := 1; ; attempt++ {
		err := send(req, resp)
		if err == nil || req.stream != nil || attempt >= most || !c.again(req, attempt, err) {
			return err
		}
	}
}

func (c *Client) again(req *Request, attempt int, err error) bool {
	if c.RetryIfErr != nil {
		_, again := c.RetryIfErr(req, attempt, err)
		return again
	}
	if c.RetryIf != nil {
		return c.RetryIf(req)
	}
	method := req.Header.name()
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodPut
}

func send(req *Request, resp *Response) error {
	out, err := req.standard()
	if err != nil {
		return err
	}
	answer, err := (&http.Client{}).Do(out)
	if err != nil {
		return err
	}
	if resp != nil {
		resp.Header.answer = answer
	}
	_ = answer.Body.Close()
	return nil
}

func (c *Client) DoTimeout(req *Request, resp *Response, _ time.Duration) error {
	return c.Do(req, resp)
}

func (c *Client) DoDeadline(req *Request, resp *Response, _ time.Time) error { return c.Do(req, resp) }
func (c *Client) DoRedirects(req *Request, resp *Response, _ int) error      { return c.Do(req, resp) }

func (c *Client) Get(_ []byte, url string) (int, []byte, error) {
	return c.call(http.MethodGet, url, nil)
}

func (c *Client) Post(_ []byte, url string, form *Args) (int, []byte, error) {
	return c.call(http.MethodPost, url, form)
}

func (c *Client) call(method, url string, form *Args) (int, []byte, error) {
	resp := &Response{}
	if err := c.Do(&Request{Header: RequestHeader{method: method, url: url}, form: form}, resp); err != nil {
		return 0, nil, err
	}
	return resp.StatusCode(), resp.Body(), nil
}

// A HostClient retries as a Client does.
type HostClient Client

func (c *HostClient) Do(req *Request, resp *Response) error { return (*Client)(c).Do(req, resp) }

func (c *HostClient) DoTimeout(req *Request, resp *Response, _ time.Duration) error {
	return c.Do(req, resp)
}

func (c *HostClient) DoDeadline(req *Request, resp *Response, _ time.Time) error {
	return c.Do(req, resp)
}

func Do(req *Request, resp *Response) error                         { return (&Client{}).Do(req, resp) }
func DoTimeout(req *Request, resp *Response, _ time.Duration) error { return Do(req, resp) }
func DoDeadline(req *Request, resp *Response, _ time.Time) error    { return Do(req, resp) }
func DoRedirects(req *Request, resp *Response, _ int) error         { return Do(req, resp) }

func Get(dst []byte, url string) (int, []byte, error) { return (&Client{}).Get(dst, url) }

func Post(dst []byte, url string, form *Args) (int, []byte, error) {
	return (&Client{}).Post(dst, url, form)
}
