// Package tolerated holds retries that break a rule and are mostly meant to.
package tolerated

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"syscall"
	"time"
)

type Store interface {
	Put(ctx context.Context, key string) error
	State(ctx context.Context) (string, error)
}

// Finds: unboundedretry
func WaitForPort(addr string) {
	for {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return
		}
		time.Sleep(time.Second)
	}
}

func checkHealth(ctx context.Context, s Store) error { return s.Put(ctx, "canary") }

// Finds: unboundedretry
func WaitForHealth(ctx context.Context, s Store) {
	for checkHealth(ctx, s) != nil {
		time.Sleep(time.Second)
	}
}

// Finds: unboundedretry
func WaitForRow(db *sql.DB) (id int, err error) {
	for {
		if _, err = db.Exec("select 1"); !errors.Is(err, sql.ErrNoRows) {
			return id, err
		}
		time.Sleep(time.Second)
	}
}

var upstream net.Conn

// Strict: unboundedretry
// Kind: retry
func init() {
	for {
		var err error
		if upstream, err = net.Dial("tcp", "upstream:1"); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

// Finds: unboundedretry
func InsistIfAsked(ctx context.Context, s Store, insist bool) error {
	for {
		if err := s.Put(ctx, "job"); err == nil || !insist {
			return err
		}
		time.Sleep(time.Second)
	}
}

// Finds: unboundedretry
func Patiently(ctx context.Context, s Store) {
	for limit := time.Second; s.Put(ctx, "job") != nil; limit = min(2*limit, time.Minute) {
		time.Sleep(rand.N(limit))
	}
}

// Finds: nonidempotent
func EnsureBucket(url string) (err error) {
	for range 3 {
		if _, err = http.Post(url, "", nil); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Strict: nonidempotent
// Kind: retry
func Call(base string, document []byte) (err error) {
	for range 3 {
		if _, err = http.Post(base+"/graphql", "application/json", bytes.NewReader(document)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Strict: permanentretry retryafter
// Kind: retry
func SecondChance(url string) ([]byte, error) {
	for range 2 {
		if resp, err := http.Get(url); err == nil && resp.StatusCode == http.StatusOK {
			return io.ReadAll(resp.Body)
		}
		time.Sleep(time.Second)
	}
	return nil, errors.New("no luck")
}

var ErrRebalanced = errors.New("rebalanced")

// Strict: immediateretry
// Kind: retry
func ThroughRebalance(ctx context.Context, s Store) (err error) {
	for range 5 {
		if err = s.Put(ctx, "job"); !errors.Is(err, ErrRebalanced) {
			break
		}
	}
	return err
}

// Strict: nojitter
// Kind: poll
func AwaitExport(ctx context.Context, s Store) error {
	for pace := time.Second; ctx.Err() == nil; pace = min(2*pace, time.Minute) {
		if state, err := s.State(ctx); err == nil && state == "done" {
			return nil
		}
		time.Sleep(pace)
	}
	return ctx.Err()
}

// Finds: nojitter
func TwoWaits(ctx context.Context, s Store) (err error) {
	for n := range 3 {
		if err = s.Put(ctx, "job"); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// Strict: nonidempotent
// Kind: retry
func SendPart(session, n string, data []byte) (err error) {
	for range 3 {
		if _, err = http.Post(session+"?chunk="+n, "", bytes.NewReader(data)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Finds: unboundedretry
func SitOutOutage(ctx context.Context, s Store) error {
	for {
		if err := s.Put(ctx, "job"); !errors.Is(err, syscall.ECONNREFUSED) {
			return err
		}
		time.Sleep(10 * time.Second)
	}
}

// Kind: retry
func putFiveTimes(ctx context.Context, s Store) (err error) {
	for range 5 {
		if err = s.Put(ctx, "job"); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}

// Strict: nestedretry
// Kind: retry
func UntilCancelled(ctx context.Context, s Store) {
	for putFiveTimes(ctx, s) != nil && ctx.Err() == nil {
		time.Sleep(time.Minute)
	}
}

func putQuietly(ctx context.Context, s Store) error {
	if s.Put(ctx, "job") != nil {
		return errors.New("not stored")
	}
	return nil
}

// Strict: unboundedretry
// Kind: retry
func BehindAnotherError(ctx context.Context, s Store) {
	for {
		if err := putQuietly(ctx, s); err == nil || errors.Is(err, context.Canceled) {
			return
		}
		time.Sleep(time.Second)
	}
}

// Strict: permanentretry
// Kind: retry
func AwaitsSignIn(url string) ([]byte, error) {
	for range 60 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusNotFound {
			return io.ReadAll(resp.Body)
		}
		time.Sleep(5 * time.Second)
	}
	return nil, io.EOF
}

// Strict: nonidempotent
// Kind: retry
func NamesAreUnique(base string, project []byte) (taken bool, err error) {
	for range 5 {
		var resp *http.Response
		if resp, err = http.Post(base+"/projects", "application/json", bytes.NewReader(project)); err == nil {
			return resp.StatusCode == http.StatusConflict, nil
		}
		time.Sleep(time.Second)
	}
	return false, err
}

// Finds: retryafter
func SitsOutTheWindow(url string) ([]byte, error) {
	for range 5 {
		resp, err := http.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusTooManyRequests {
			return io.ReadAll(resp.Body)
		}
		time.Sleep(time.Minute)
	}
	return nil, io.EOF
}
