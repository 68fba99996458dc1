// Package grpc stands in for google.golang.org/grpc.
package grpc

import "context"

type CallOption interface{}

// A ClientConn of a model that is run for real answers each call with Answer.
type ClientConn struct{ Answer func() error }

func (c *ClientConn) Invoke(_ context.Context, method string, args, reply any, _ ...CallOption) error {
	return c.Answer()
}
