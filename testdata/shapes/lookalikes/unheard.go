package lookalikes

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"syscall"
	"time"
)

type RowsClient interface {
	Next() bool
	Fill(*string) error
}

// Kind: other
func EachRow(rows RowsClient) (names []string) {
	var name string
	for rows.Next() {
		if rows.Fill(&name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// Finds: immediateretry
func EachAttempt(ctx context.Context, attempts interface{ Next() bool }, s Store) (err error) {
	for attempts.Next() {
		if err = s.Put(ctx, "job"); err == nil {
			break
		}
	}
	return err
}

func takeAll(ctx context.Context, s Store, dir string) (int, error) {
	keys, err := os.ReadDir(dir)
	if err != nil {
		return 0, err
	}
	go func() { s.Put(ctx, "jobs") }()
	return len(keys), nil
}

// Kind: loop
func AtOnceWhileBusy(ctx context.Context, s Store, dir string) {
	for ctx.Err() == nil {
		n, err := takeAll(ctx, s, dir)
		if err != nil {
			log.Print(err)
		}
		if n > 0 {
			continue
		}
		time.Sleep(time.Second)
	}
}

// Kind: retry
func persist(op func() error) (err error) {
	for range 3 {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func tellMeter(address string) {
	if resp, err := http.Post(address, "text/plain", nil); err != nil || resp.StatusCode != http.StatusOK {
		log.Print("no meter")
	}
}

func metered(meter string, abort chan struct{}) error {
	tellMeter(meter)
	select {
	case <-abort:
		return errors.New("aborted")
	case <-time.After(time.Second):
	}
	return nil
}

func AsideFromTheWork(meter string, abort chan struct{}) error {
	return persist(func() error { return metered(meter, abort) })
}

type exchange struct{ err error }

func (e *exchange) send() { _, e.err = http.Post("https://example.com/orders", "text/plain", nil) }

// Finds: nonidempotent
func FailureInAField(e *exchange) error {
	return persist(func() error {
		e.send()
		return e.err
	})
}

// Kind: retry
func BodyNeverRead(body io.Reader) (err error) {
	for range 5 {
		if _, err = http.Post("https://example.com/orders", "text/plain", body); !errors.Is(err, syscall.ECONNREFUSED) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: nojitter
func NothingNewYet(ctx context.Context, s Store) error {
	for wait := time.Second; ctx.Err() == nil; wait = min(2*wait, time.Minute) {
		if err := s.Put(ctx, "tail"); !errors.Is(err, io.ErrNoProgress) {
			return err
		}
		time.Sleep(wait)
	}
	return nil
}

func isReachable(address string) bool {
	resp, err := http.Get(address)
	if err != nil || resp.StatusCode != http.StatusOK {
		return false
	}
	io.Copy(io.Discard, resp.Body)
	return true
}

// Kind: retry
func UntilReachable(address string) {
	for range 60 {
		if isReachable(address) {
			break
		}
		time.Sleep(time.Second)
	}
}
