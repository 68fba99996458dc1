// Package plain has the five main faults in their plainest forms.
package plain

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"
)

func pause(n int) { time.Sleep(rand.N(time.Second << n)) }

// Finds: nonidempotent
func CompleteOrder(cart []byte) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = http.Post("https://shop.example/orders", "application/json", bytes.NewReader(cart)); err == nil {
			break
		}
		pause(n)
	}
	return resp, err
}

// Finds: nonidempotent
func LoadFunds(url string, sum []byte) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = http.Post(url, "application/json", bytes.NewReader(sum)); err == nil {
			break
		}
		pause(n)
	}
	return resp, err
}

// The server may have acted before the connection broke.
//
// Finds: nonidempotent
func AfterEOF(cart []byte) (resp *http.Response, err error) {
	for n := range 4 {
		resp, err = http.Post("https://shop.example/orders", "application/json", bytes.NewReader(cart))
		if !errors.Is(err, io.EOF) {
			break
		}
		pause(n)
	}
	return resp, err
}

// Finds: nonidempotent
func AfterReset(cart []byte) (resp *http.Response, err error) {
	for n := range 4 {
		resp, err = http.Post("https://shop.example/orders", "application/json", bytes.NewReader(cart))
		if !errors.Is(err, syscall.ECONNRESET) {
			break
		}
		pause(n)
	}
	return resp, err
}

// Kind: retry
func AfterRefusal(cart []byte) (resp *http.Response, err error) {
	for n := range 4 {
		resp, err = http.Post("https://shop.example/orders", "application/json", bytes.NewReader(cart))
		if !errors.Is(err, syscall.ECONNREFUSED) {
			break
		}
		pause(n)
	}
	return resp, err
}

// Finds: nonidempotent
func EmptyKey(cart []byte) (resp *http.Response, err error) {
	for n := range 4 {
		req, _ := http.NewRequest("POST", "https://shop.example/orders", bytes.NewReader(cart))
		req.Header.Set("Idempotency-Key", "")
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		pause(n)
	}
	return resp, err
}

// Kind: retry
func VendorKey(key string, text []byte) (resp *http.Response, err error) {
	for n := range 4 {
		req, _ := http.NewRequest("POST", "https://chat.example/messages", bytes.NewReader(text))
		req.Header.Set("X-Line-Retry-Key", key)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		pause(n)
	}
	return resp, err
}

// Kind: retry
func Search(q []byte) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = http.Post("https://shop.example/orders/search", "application/json", bytes.NewReader(q)); err == nil {
			break
		}
		pause(n)
	}
	return resp, err
}

// Finds: unboundedretry
func WaitForDatabase(db *sql.DB) {
	for db.Ping() != nil {
		time.Sleep(time.Second)
	}
}

// Jitter is no bound.
//
// Finds: unboundedretry
func DialForEver(addr string) net.Conn {
	for d := time.Second; ; d = min(2*d, time.Minute) {
		if c, err := net.Dial("tcp", addr); err == nil {
			return c
		}
		time.Sleep(rand.N(d))
	}
}

// Finds: retryafter
func WaitAMinute(url string) (*http.Response, error) {
	for n := 0; ; n++ {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || n == 4 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Minute)
	}
}

// net/http keeps header names in canonical form, so this index finds nothing.
//
// Finds: retryafter
func LowerCaseIndex(url string) (*http.Response, error) {
	for n := 0; ; n++ {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || n == 4 {
			return resp, err
		}
		resp.Body.Close()
		wait := time.Second
		if v := resp.Header["retry-after"]; len(v) > 0 {
			if d, err := time.ParseDuration(v[0] + "s"); err == nil {
				wait = d
			}
		}
		time.Sleep(wait)
	}
}

// Finds: immediateretry
func AtOnceAfterReset(ctx context.Context, db *sql.DB) (err error) {
	for range 10 {
		_, err = db.ExecContext(ctx, "UPDATE seats SET free = true")
		if err == nil || !strings.Contains(err.Error(), "connection reset") {
			break
		}
	}
	return err
}

// Finds: nojitter
func ThreeAttempts(url string) (resp *http.Response, err error) {
	for i := range 3 {
		if resp, err = http.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second << i)
	}
	return resp, err
}

// Finds: nonidempotent
func UnderAToken(card string) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = http.Post("https://pay.example/token/"+card+"/charges", "", nil); err == nil {
			break
		}
		pause(n)
	}
	return resp, err
}

const wsaRefused, wsaReset = syscall.Errno(10061), syscall.Errno(10054)

// Kind: retry
func AfterRefusalOnWindows(url string) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = http.Post(url, "", nil); !errors.Is(err, wsaRefused) {
			break
		}
		pause(n)
	}
	return resp, err
}

// Finds: nonidempotent
func AfterResetOnWindows(url string) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = http.Post(url, "", nil); !errors.Is(err, wsaReset) {
			break
		}
		pause(n)
	}
	return resp, err
}

// Finds: nonidempotent
func send(method, path string) (err error) {
	for n := range 4 {
		req, _ := http.NewRequest(method, "https://shop.example"+path, nil)
		if _, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		pause(n)
	}
	return err
}

// Only the last of many POSTs creates something.
func ManyPosts() error {
	return errors.Join(
		send("POST", "/a/search"),
		send("POST", "/b/search"),
		send("POST", "/c/search"),
		send("POST", "/d/search"),
		send("POST", "/e/search"),
		send("POST", "/f/search"),
		send("POST", "/g/search"),
		send("POST", "/h/search"),
		send("POST", "/i/search"),
		send("POST", "/j/search"),
		send("POST", "/charges"),
	)
}
