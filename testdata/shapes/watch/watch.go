// Package watch stands in for a library that talks to its server in the background.
package watch

import (
	"context"
	"errors"
	"net"
)

type Watcher struct{ Ended chan error }

// New fails only on a bad operand.
func New(addr string) (*Watcher, error) {
	if addr == "" {
		return nil, errors.New("no address")
	}
	w := &Watcher{make(chan error)}
	go w.run(addr)
	return w, nil
}

// NewConnected fails as its first dial does.
func NewConnected(addr string) (*Watcher, error) {
	w := &Watcher{make(chan error)}
	go w.run(addr)
	return w, <-w.Ended
}

func (w *Watcher) run(addr string) {
	_, err := net.Dial("tcp", addr)
	w.Ended <- err
}

type outcome struct{ err error }

func (o *outcome) Err() error { return o.err }

// A Reply has its error by way of an embedded struct.
type Reply struct{ outcome }

func (w *Watcher) Push(ctx context.Context, addr string) *Reply {
	_, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	return &Reply{outcome{err}}
}
