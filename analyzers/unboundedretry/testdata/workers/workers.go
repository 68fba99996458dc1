// Package workers has operations whose failures come back from goroutines.
package workers

import (
	"context"
	"net"
	"time"
)

type Shards interface {
	List(context.Context) ([]string, error)
	Open(string) error
}

func openShards(ctx context.Context, s Shards) error {
	names, err := s.List(ctx)
	if err != nil {
		return err
	}
	type outcome struct{ err error }
	outcomes := make(chan outcome, len(names))
	for _, name := range names {
		go func() { outcomes <- outcome{s.Open(name)} }()
	}
	for i := 0; i < len(names); i++ {
		if o, ok := <-outcomes; ok && o.err != nil {
			err = o.err
		}
	}
	if err != nil {
		for _, name := range names {
			println(name)
		}
		return err
	}
	return nil
}

func open(ctx context.Context, s Shards) error {
	if err := openShards(ctx, s); err != nil {
		return err
	}
	return nil
}

// The error of a worker is a failure, and no answer that says "not yet".
func untilOpen(ctx context.Context, s Shards) {
	for n := 0; ; n++ { // want `for ever`
		if err := open(ctx, s); err == nil {
			return
		}
		time.Sleep(time.Second << min(n, 6))
	}
}

type link struct{ ready chan error }

func (l *link) start() {
	go func() {
		_, err := net.Dial("tcp", "broker:6650")
		l.ready <- err
	}()
}

func connect() error {
	l := &link{make(chan error)}
	l.start()
	return <-l.ready
}

func untilConnected() {
	for { // want `retries connect .*for ever`
		if err := connect(); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}
