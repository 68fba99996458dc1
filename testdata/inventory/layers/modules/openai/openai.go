// Package openai stands in for the SDK's package of that name.
package openai

import (
	"context"
	"net"
)

type Option struct{}

func WithMaxRetries(int) Option { return Option{} }

type Error struct{ StatusCode int }

func (*Error) Error() string { return "refused" }

type Client struct{}

func NewClient(...Option) *Client { return &Client{} }

func (*Client) Ask(context.Context, ...Option) error {
	_, err := net.Dial("tcp", "server:1")
	return err
}
