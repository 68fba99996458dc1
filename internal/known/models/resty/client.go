// Package resty models github.com/go-resty/resty/v2 and resty.dev/v3. It retries
// only once a count is set, and no status unless a condition says so.
package resty

import (
	"math"
	"math/rand"
	"net/http"
	"net/url"
	"time"
)

const (
	importPath = "github.com/go-resty/resty/v2"
	isV3       = importPath == "resty.dev/v3"
)

type (
	RetryConditionFunc func(*Response, error) bool
	RetryAfterFunc     func(*Client, *Response) (time.Duration, error)
	OnRetryFunc        func(*Response, error)
	RequestMiddleware  func(*Client, *Request) error
	ResponseMiddleware func(*Client, *Response) error
	PreRequestHook     func(*Client, *http.Request) error
)

type Client struct {
	BaseURL              string
	Header               http.Header
	QueryParam, FormData url.Values

	RetryCount                      int
	RetryWaitTime, RetryMaxWaitTime time.Duration
	RetryConditions                 []RetryConditionFunc
	RetryHooks                      []OnRetryFunc
	RetryAfter                      RetryAfterFunc
	RetryResetReaders               bool

	http     *http.Client
	before   []RequestMiddleware
	lastLook PreRequestHook
	after    []ResponseMiddleware
	measures bool // it reads a body through, to set Content-Length

	// Of v3.
	strategy                  RetryDelayStrategyFunc
	anyMethod, onlyConditions bool
}

func New() *Client { return NewWithClient(&http.Client{}) }

func NewWithClient(client *http.Client) *Client {
	return &Client{
		Header:           http.Header{},
		QueryParam:       url.Values{},
		FormData:         url.Values{},
		RetryWaitTime:    100 * time.Millisecond,
		RetryMaxWaitTime: 2 * time.Second,
		http:             client,
	}
}

// Sample sends one GET. Model only.
func (c *Client) Sample() {
	if resp, err := c.R().Get(""); err == nil {
		resp.Body()
	}
}

func (c *Client) GetClient() *http.Client { return c.http }

// Clone takes a context in v3. Model only.
func (c *Client) Clone() *Client {
	clone := *c
	return &clone
}

// wait is the time to wait after a failed attempt. The server's advice is
// heard only through RetryAfter, and is kept between the two wait times.
func (c *Client) wait(resp *Response, retries int) (time.Duration, error) {
	if isV3 {
		return c.waitInV3(resp, retries)
	}
	if c.RetryAfter != nil && resp != nil {
		advice, err := c.RetryAfter(c, resp)
		if err != nil {
			return 0, err
		}
		if advice < 0 {
			advice = c.RetryMaxWaitTime
		}
		if advice != 0 {
			return max(min(advice, c.RetryMaxWaitTime), c.RetryWaitTime), nil
		}
	}
	return c.backoff(retries), nil
}

func (c *Client) backoff(retries int) time.Duration {
	ceiling := min(float64(c.RetryWaitTime)*math.Pow(2, float64(retries)), float64(c.RetryMaxWaitTime))
	return max(time.Duration(ceiling*(1+rand.Float64())/2), c.RetryWaitTime)
}

// AddRetryAfterErrorCondition retries every status from 400 up, and has
// nothing to do with Retry-After.
func (c *Client) AddRetryAfterErrorCondition() *Client {
	return c.AddRetryCondition(func(resp *Response, _ error) bool { return resp.IsError() })
}

// AddRetryCondition replaces the default, which is to retry transport errors.
func (c *Client) AddRetryCondition(f RetryConditionFunc) *Client {
	c.RetryConditions = append(c.RetryConditions, f)
	return c
}

func (c *Client) AddRetryHook(f OnRetryFunc) *Client {
	c.RetryHooks = append(c.RetryHooks, f)
	return c
}

func (c *Client) SetRetryCount(n int) *Client {
	c.RetryCount = n
	return c
}

func (c *Client) SetRetryWaitTime(d time.Duration) *Client {
	c.RetryWaitTime = d
	return c
}

func (c *Client) SetRetryMaxWaitTime(d time.Duration) *Client {
	c.RetryMaxWaitTime = d
	return c
}

func (c *Client) SetRetryAfter(f RetryAfterFunc) *Client {
	c.RetryAfter = f
	return c
}

func (c *Client) SetRetryResetReaders(on bool) *Client {
	c.RetryResetReaders = on
	return c
}

func (c *Client) SetContentLength(on bool) *Client {
	c.measures = on
	return c
}

func (c *Client) OnBeforeRequest(f RequestMiddleware) *Client {
	c.before = append(c.before, f)
	return c
}

func (c *Client) SetPreRequestHook(f PreRequestHook) *Client {
	c.lastLook = f
	return c
}

func (c *Client) OnAfterResponse(f ResponseMiddleware) *Client {
	c.after = append(c.after, f)
	return c
}

func (c *Client) SetTransport(t http.RoundTripper) *Client {
	c.http.Transport = t
	return c
}

func (c *Client) SetTimeout(d time.Duration) *Client {
	c.http.Timeout = d
	return c
}

func (c *Client) SetBaseURL(url string) *Client {
	c.BaseURL = url
	return c
}

func (c *Client) SetHostURL(url string) *Client { return c.SetBaseURL(url) }

func (c *Client) SetHeader(name, value string) *Client {
	c.Header.Set(name, value)
	return c
}

func (c *Client) SetHeaderVerbatim(name, value string) *Client { return c.SetHeader(name, value) }

func (c *Client) SetHeaders(headers map[string]string) *Client {
	for name, value := range headers {
		c.Header.Set(name, value)
	}
	return c
}

func (c *Client) SetQueryParam(name, value string) *Client {
	c.QueryParam.Set(name, value)
	return c
}

func (c *Client) SetQueryParams(params map[string]string) *Client {
	setAll(c.QueryParam, params)
	return c
}

func (c *Client) SetFormData(form map[string]string) *Client {
	setAll(c.FormData, form)
	return c
}

func setAll(values url.Values, entries map[string]string) {
	for name, value := range entries {
		values.Set(name, value)
	}
}
