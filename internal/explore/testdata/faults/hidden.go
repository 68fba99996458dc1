package faults

import (
	"context"
	"net"
	"os"
	"time"
)

// Finds: immediateretry
func BehindAnError(cache, addr string) (conn net.Conn, err error) {
	if _, err = os.Stat(cache); err != nil {
		for range 5 {
			if conn, err = net.Dial("tcp", addr); err == nil {
				break
			}
		}
	}
	return conn, err
}

type Dialer struct {
	sleep func(context.Context, time.Duration) error
}

func (d *Dialer) waitBeforeRetry(ctx context.Context, n int) error {
	if d.sleep != nil {
		return d.sleep(ctx, time.Duration(n)*time.Second)
	}
	time.Sleep(time.Duration(n) * time.Second)
	return nil
}

func (d *Dialer) WaitsThroughField(ctx context.Context, addr string) (conn net.Conn, err error) {
	for n := range 5 {
		if conn, err = net.Dial("tcp", addr); err == nil || d.waitBeforeRetry(ctx, n+1) != nil {
			break
		}
	}
	return conn, err
}
