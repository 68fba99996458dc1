package strict

import (
	"context"
	"net"
	"time"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func cancellable(ctx context.Context) (err error) {
	for { // want `until it is cancelled, which may be never`
		if err = ping(); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return err
}

func aboveLimit() (err error) {
	for range 11 { // want `makes up to 11 attempts at net.Dial, more than the limit of 10`
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func atLimit() (err error) {
	for range 10 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
