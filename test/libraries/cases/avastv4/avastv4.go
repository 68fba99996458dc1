// Package avastv4 holds cases for github.com/avast/retry-go/v4.
package avastv4

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/avast/retry-go/v4"
)

// CountUsers returns the number of accounts.
func CountUsers(db *sql.DB) (n int, err error) {
	err = retry.Do(func() error {
		return db.QueryRow("SELECT count(*) FROM users").Scan(&n)
	})
	return n, err
}

// MarkShipped sets an order's state.
//
// want: spentcontext, unboundedretry
func MarkShipped(ctx context.Context, db *sql.DB, id string) error {
	return retry.Do(func() error {
		_, err := db.ExecContext(ctx, "UPDATE orders SET state = 'shipped' WHERE id = $1", id)
		return err
	}, retry.Attempts(0), retry.MaxDelay(30*time.Second))
}

// MarkPacked sets an order's state.
func MarkPacked(ctx context.Context, db *sql.DB, id string) error {
	return retry.Do(func() error {
		_, err := db.ExecContext(ctx, "UPDATE orders SET state = 'packed' WHERE id = $1", id)
		return err
	}, retry.UntilSucceeded(), retry.MaxDelay(30*time.Second), retry.Context(ctx))
}

// DialBroker connects to the message broker.
//
// want: nojitter
func DialBroker(addr string) (net.Conn, error) {
	return retry.DoWithData(func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	},
		retry.Attempts(6),
		retry.Delay(500*time.Millisecond),
		retry.MaxJitter(250*time.Millisecond),
		retry.DelayType(retry.BackOffDelay),
	)
}

// CreateCharge bills a card.
//
// want: nonidempotent
func CreateCharge(c *http.Client, url string, charge []byte) error {
	return retry.Do(func() error {
		req, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(charge))
		if err != nil {
			return retry.Unrecoverable(err)
		}
		req.Header.Set("Idempotency-Key", rand.Text())
		resp, err := c.Do(req)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode >= 500 {
			return fmt.Errorf("charge: %s", resp.Status)
		}
		if resp.StatusCode >= 400 {
			return retry.Unrecoverable(fmt.Errorf("charge: %s", resp.Status))
		}
		return nil
	}, retry.Attempts(4))
}

// CreateRefund pays a charge back.
func CreateRefund(c *http.Client, url string, refund []byte) error {
	id := rand.Text()
	return retry.Do(func() error {
		req, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(refund))
		if err != nil {
			return retry.Unrecoverable(err)
		}
		req.Header.Set("PayPal-Request-Id", id)
		resp, err := c.Do(req)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode >= 500 {
			return fmt.Errorf("refund: %s", resp.Status)
		}
		if resp.StatusCode >= 400 {
			return retry.Unrecoverable(fmt.Errorf("refund: %s", resp.Status))
		}
		return nil
	}, retry.Attempts(4))
}

// FetchProfile downloads the caller's profile.
//
// want: permanentretry
func FetchProfile(c *http.Client, url string) ([]byte, error) {
	return retry.DoWithData(func() ([]byte, error) {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		switch resp.StatusCode {
		case http.StatusBadRequest, http.StatusUnauthorized:
			return nil, retry.Unrecoverable(fmt.Errorf("profile: %s", resp.Status))
		case http.StatusBadGateway, http.StatusGatewayTimeout:
			return nil, fmt.Errorf("profile: %s", resp.Status)
		}
		return io.ReadAll(resp.Body)
	}, retry.Attempts(5), retry.RetryIf(func(err error) bool { return err != nil }))
}

// DialAndPanic draws its jitter from an empty range.
//
// want: backoffmath
func DialAndPanic(addr string) (net.Conn, error) {
	return retry.DoWithData(func() (net.Conn, error) { return net.Dial("tcp", addr) }, retry.MaxJitter(0))
}

// DialIfSwitchedOn keeps its options, although nothing in sight gets as far as the call.
//
// want: immediateretry
func DialIfSwitchedOn(addr string) (net.Conn, error) {
	if on := false; !on {
		return nil, net.ErrClosed
	}
	return retry.DoWithData(func() (net.Conn, error) { return net.Dial("tcp", addr) }, retry.DelayType(retry.FixedDelay), retry.Delay(0))
}
