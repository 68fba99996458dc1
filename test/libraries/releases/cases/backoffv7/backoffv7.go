// Package backoffv7 holds cases for github.com/cenkalti/backoff v7.0.3.
package backoffv7

import (
	"context"
	"net"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// Dial starts at zero, and stays there.
//
// want: immediateretry
func Dial(ctx context.Context, addr string) (net.Conn, error) {
	b := &backoff.ExponentialBackOff{Multiplier: 2, RandomizationFactor: 0.5}
	return backoff.Retry(ctx, func() (net.Conn, error) { return net.Dial("tcp", addr) }, backoff.WithBackOff(b))
}

// DialEverySecond does not grow without a MaxInterval.
func DialEverySecond(ctx context.Context, addr string) (net.Conn, error) {
	b := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2}
	return backoff.Retry(ctx, func() (net.Conn, error) { return net.Dial("tcp", addr) }, backoff.WithBackOff(b))
}
