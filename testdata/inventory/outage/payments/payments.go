// Package payments has no retry of its own.
package payments

import (
	"net/http"

	"example.com/outage/httpx"
)

type Client struct {
	base string
	http *httpx.Client
}

func New(base string, c *httpx.Client) *Client { return &Client{base, c} }

func (c *Client) Charge() error {
	req, _ := http.NewRequest("POST", c.base+"/v1/charges", nil)
	_, err := c.http.Do(req)
	return err
}

func (c *Client) Book(id string) error {
	req, _ := http.NewRequest("POST", "https://ledger.example/entries", nil)
	req.Header.Set("Idempotency-Key", id)
	_, err := c.http.Do(req)
	return err
}
