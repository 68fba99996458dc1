// Package faults holds faults that only show through some indirection.
package faults

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"sync"
	"time"
)

// Finds: permanentretry retryafter
func download(url string) ([]byte, error) {
	for range 3 {
		if resp, err := http.Get(url); err == nil && resp.StatusCode == http.StatusOK {
			return io.ReadAll(resp.Body)
		}
		time.Sleep(time.Second)
	}
	return nil, errors.New("no luck")
}

// The statuses are the inner site's fault alone.
//
// Finds: nestedretry
func Mirror(url string) (data []byte, err error) {
	for range 3 {
		if data, err = download(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return data, err
}

func attempts(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
			time.Sleep(time.Second)
		}
	}
}

// Finds: nonidempotent
func execute(method, url string, body []byte) (err error) {
	for range attempts(4) {
		req, _ := http.NewRequest(method, url, bytes.NewReader(body))
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
	}
	return err
}

func Order(base string, body []byte) error { return execute(http.MethodPost, base+"/orders", body) }

func dialBoth(a, b string) (err error) {
	var wg sync.WaitGroup
	wg.Go(func() { _, err = net.Dial("tcp", a) })
	wg.Go(func() { net.Dial("tcp", b) })
	wg.Wait()
	return err
}

// Finds: nojitter
func Pair(a, b string) (err error) {
	for n := range 5 {
		if err = dialBoth(a, b); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

type Pacer struct {
	invoke func(try int, op func() error) error
}

func NewPacer(invoke func(int, func() error) error) *Pacer { return &Pacer{invoke} }

// Kind: retry
func (p *Pacer) Call(op func() error) (err error) {
	for try := range 5 {
		if err = p.invoke(try, op); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: drainedbody
func Upload(p *Pacer, url string, data []byte) error {
	body := bytes.NewReader(data)
	return p.Call(func() error {
		req, _ := http.NewRequest(http.MethodPut, url, body)
		_, err := http.DefaultClient.Do(req)
		return err
	})
}

type ladder struct{ step uint }

// The limit is used only once the shift has overflowed.
func (l *ladder) next(limit time.Duration) time.Duration {
	l.step++
	if factor := time.Duration(1 << l.step); factor > 0 {
		return factor * time.Second
	}
	return limit
}

// Finds: backoffmath nojitter
func Reconnect(addr string, stop chan bool) {
	var l ladder
	for {
		if _, err := net.Dial("tcp", addr); err == nil {
			return
		}
		select {
		case <-time.After(l.next(time.Minute)):
		case forGood := <-stop:
			if forGood {
				return
			}
		}
	}
}

// Finds: backoffmath
func Spin(mu *sync.Mutex) {
	for i := 0; !mu.TryLock(); i++ {
		time.Sleep((2 ^ time.Duration(i)) * time.Millisecond)
	}
}

// Finds: unboundedretry
func AnyOfRing(hosts []string) net.Conn {
	for n := 0; ; n++ {
		if conn, err := net.Dial("tcp", hosts[n%len(hosts)]); err == nil {
			return conn
		}
		time.Sleep(time.Second)
	}
}

// Finds: nonidempotent
func Submit(url string, job []byte) error {
	for range 3 {
		resp, err := http.Post(url, "application/json", bytes.NewReader(job))
		if err != nil || resp.StatusCode != http.StatusAccepted {
			return err
		}
		time.Sleep(time.Second)
	}
	return fmt.Errorf("still queued")
}

// Finds: immediateretry
func TimerResetToZero(ctx context.Context, url string) {
	timer := time.NewTimer(0)
	for {
		select {
		case <-timer.C:
			if _, err := http.Get(url); err != nil {
				timer.Reset(0)
				continue
			}
			timer.Reset(time.Minute)
		case <-ctx.Done():
			return
		}
	}
}
