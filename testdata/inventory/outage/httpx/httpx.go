// Package httpx is an HTTP client that retries whatever it is given.
package httpx

import (
	"net/http"
	"time"
)

type Client struct{ maxRetries int }

func New(maxRetries int) *Client { return &Client{maxRetries} }

func (c *Client) Do(req *http.Request) (resp *http.Response, err error) {
	for attempt := 0; attempt <= c.maxRetries; attempt++ {
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// Status hands a request to the loop from within its package.
func (c *Client) Status() (*http.Response, error) {
	req, _ := http.NewRequest("POST", "https://status.example/now", nil)
	return c.Do(req)
}
