package faults

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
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

// Kind: retry
func (d *Dialer) WaitsThroughField(ctx context.Context, addr string) (conn net.Conn, err error) {
	for n := range 5 {
		if conn, err = net.Dial("tcp", addr); err == nil || d.waitBeforeRetry(ctx, n+1) != nil {
			break
		}
	}
	return conn, err
}

type Options struct {
	Attempts int
	Do       func() error
}

// Kind: retry
func withOptions(o Options) (err error) {
	for range o.Attempts {
		if err = o.Do(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: nonidempotent
func InOptions(url string) error {
	return withOptions(Options{Attempts: 3, Do: func() error {
		_, err := http.Post(url+"/orders", "", nil)
		return err
	}})
}

func (o *Options) execute() error { return withOptions(*o) }

// Finds: nonidempotent
func InExecutor(url string) error {
	executor := Options{Attempts: 3, Do: func() error {
		_, err := http.Post(url+"/orders", "", nil)
		return err
	}}
	return executor.execute()
}

type busyError struct{}

func (busyError) Error() string { return "busy" }

// Kind: retry
func whileBusy(op func() error) error {
	for {
		var busy busyError
		if err := op(); !errors.As(err, &busy) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func head(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	if resp.StatusCode == http.StatusBadGateway {
		return busyError{}
	}
	_, err = io.ReadAll(resp.Body)
	return err
}

// One loop is to be mended, so its calls share one finding.
//
// Finds: unboundedretry
func TwoCalls(a, b string) error {
	first := whileBusy(func() error { return head(a) })
	second := whileBusy(func() error { return head(b) })
	return errors.Join(first, second)
}

// Finds: unboundedretry
func NeverCountsDown(addr string, left int) (net.Conn, error) {
	for {
		conn, err := net.Dial("tcp", addr)
		if err == nil || left <= 0 {
			return conn, err
		}
		time.Sleep(time.Second)
	}
}

var dialAttempts = 3

// Finds: immediateretry
func AtLeastOnce(addr string) (conn net.Conn, err error) {
	if dialAttempts < 1 {
		dialAttempts = 1
	}
	for range dialAttempts {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, err
}
