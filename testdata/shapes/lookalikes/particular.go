package lookalikes

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// Kind: retry
func SkipsBadAddress(url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); err == nil || !strings.Contains(err.Error(), "invalid control character") {
			break
		}
	}
	return resp, err
}

// Finds: immediateretry
func RepeatsAfterReset(url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); err == nil || !strings.Contains(err.Error(), "connection reset") {
			break
		}
	}
	return resp, err
}

// The client wraps its errors, so this never repeats.
//
// Kind: other
func ComparesWithEOF(url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); err != io.EOF {
			break
		}
	}
	return resp, err
}

// Finds: immediateretry
func UnwrapsToEOF(url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); errors.Unwrap(err) != io.EOF {
			break
		}
	}
	return resp, err
}

type hostTracker struct{ tried []bool }

func (t *hostTracker) untried() int {
	for i, tried := range t.tried {
		if !tried {
			return i
		}
	}
	return -1
}

func (t *hostTracker) strike(i int) { t.tried[i] = true }

// Kind: other
func DialsEachOnce(t *hostTracker, hosts []string) (net.Conn, error) {
	for {
		i := t.untried()
		if i < 0 {
			return nil, errors.New("no host is left")
		}
		conn, err := net.Dial("tcp", hosts[i])
		if err == nil {
			return conn, nil
		}
		t.strike(i)
	}
}

type buckets interface {
	Create(ctx context.Context, name string) error
	Lifetime(ctx context.Context, name string) (time.Duration, error)
	Delete(ctx context.Context, name string) error
}

// Kind: retry
func RecreatesBucket(ctx context.Context, b buckets, name string, want time.Duration) error {
	for range 5 {
		if err := b.Create(ctx, name); !errors.Is(err, http.ErrBodyNotAllowed) {
			return err
		}
		if has, err := b.Lifetime(ctx, name); err != nil || has == want {
			return err
		}
		if err := b.Delete(ctx, name); err != nil {
			return err
		}
	}
	return errors.New("it keeps coming back")
}

// Its only caller allows one quick second try.
//
// Kind: retry
func dialWithin(addr string, attempts int) (conn net.Conn, err error) {
	for range attempts {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, err
}

func DialsTwice(addr string) (net.Conn, error) { return dialWithin(addr, 2) }

// Kind: other
func AssertsPastTheWrapper(url string) (resp *http.Response, err error) {
	for range 5 {
		resp, err = http.Get(url)
		if _, ok := err.(*net.OpError); !ok {
			break
		}
	}
	return resp, err
}

type catalog interface {
	After(ctx context.Context, id int) ([]int, error)
	Aliases(ctx context.Context, id int) ([]string, error)
}

// Kind: other
func FillsInEachItem(ctx context.Context, c catalog) error {
	for from := 0; ; {
		ids, err := c.After(ctx, from)
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, from = range ids {
			if _, err := c.Aliases(ctx, from); err != nil {
				continue
			}
		}
	}
}

// Kind: retry
func WaitsOutASecondaryLimit(url string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode != http.StatusForbidden || resp.Header.Get("Retry-After") == "" {
			break
		}
		resp.Body.Close()
		time.Sleep(time.Minute)
	}
	return resp, err
}
