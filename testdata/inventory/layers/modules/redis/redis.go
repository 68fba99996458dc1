// Package redis stands in for the SDK's package of that name.
package redis

import (
	"context"
	"net"
)

type Options struct{ MaxRetries int }

type Client struct{}

func NewClient(*Options) *Client { return &Client{} }

func (*Client) Ping(context.Context) error {
	_, err := net.Dial("tcp", "server:1")
	return err
}
