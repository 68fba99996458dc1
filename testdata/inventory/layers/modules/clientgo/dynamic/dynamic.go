// Package dynamic stands in for the SDK's package of that name.
package dynamic

import (
	"context"
	"net"
)

func IsTooManyRequests(err error) bool { return err != nil }

type Client struct{}

func (*Client) Get(context.Context) error {
	_, err := net.Dial("tcp", "server:1")
	return err
}
