// Package dynamodb stands in for the SDK's package of that name.
package dynamodb

import "net"

type Client struct{}

func (*Client) Put() error {
	_, err := net.Dial("tcp", "server:1")
	return err
}
