// Package watch stands in for a library that talks to its server in the background.
package watch

import (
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
