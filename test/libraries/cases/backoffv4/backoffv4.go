// Package backoffv4 holds cases for github.com/cenkalti/backoff/v4.
package backoffv4

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// FetchManifest downloads a release manifest.
func FetchManifest(c *http.Client, url string) ([]byte, error) {
	return backoff.RetryWithData(func() ([]byte, error) {
		resp, err := c.Get(url)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		if resp.StatusCode >= 500 {
			return nil, fmt.Errorf("manifest: %s", resp.Status)
		}
		if resp.StatusCode != http.StatusOK {
			return nil, backoff.Permanent(fmt.Errorf("manifest: %s", resp.Status))
		}
		return io.ReadAll(resp.Body)
	}, backoff.NewExponentialBackOff())
}

// TouchDevice records that a device was active.
//
// want: unboundedretry
func TouchDevice(db *sql.DB, id string) error {
	return backoff.Retry(func() error {
		_, err := db.Exec("UPDATE devices SET seen = now() WHERE id = $1", id)
		return err
	}, backoff.NewConstantBackOff(2*time.Second))
}

// DialCollector connects to the metrics collector.
//
// want: unboundedretry
func DialCollector(addr string) (net.Conn, error) {
	b := backoff.NewExponentialBackOff()
	b.MaxInterval = 20 * time.Second
	b.MaxElapsedTime = 0
	return backoff.RetryWithData(func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	}, b)
}

// DialIndexer connects to the search indexer.
func DialIndexer(ctx context.Context, addr string) (net.Conn, error) {
	b := backoff.NewExponentialBackOff(backoff.WithMaxElapsedTime(0))
	return backoff.RetryWithData(func() (net.Conn, error) {
		return net.Dial("tcp", addr)
	}, backoff.WithContext(b, ctx))
}

// CountOrders returns the number of open orders.
//
// want: nojitter
func CountOrders(db *sql.DB) (n int, err error) {
	b := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(time.Second),
		backoff.WithMultiplier(2),
		backoff.WithRandomizationFactor(0),
	)
	err = backoff.Retry(func() error {
		return db.QueryRow("SELECT count(*) FROM orders WHERE open").Scan(&n)
	}, backoff.WithMaxRetries(b, 6))
	return n, err
}

// ReleaseLease gives a lease back.
//
// want: immediateretry
func ReleaseLease(db *sql.DB, name string) error {
	return backoff.Retry(func() error {
		_, err := db.Exec("DELETE FROM leases WHERE name = $1", name)
		return err
	}, backoff.WithMaxRetries(&backoff.ZeroBackOff{}, 5))
}

// DropCart removes an abandoned cart.
func DropCart(db *sql.DB, id string) error {
	return backoff.Retry(func() error {
		_, err := db.Exec("DELETE FROM carts WHERE id = $1", id)
		return err
	}, backoff.WithMaxRetries(&backoff.ZeroBackOff{}, 1))
}

// PingOnTicks is paced and ended by a ticker.
func PingOnTicks(db *sql.DB) (err error) {
	ticker := backoff.NewTicker(backoff.NewExponentialBackOff())
	defer ticker.Stop()
	for range ticker.C {
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

// PingByHand writes the loop itself, with a policy that never stops.
//
// want: unboundedretry
func PingByHand(db *sql.DB) {
	b := backoff.NewConstantBackOff(time.Second)
	for db.Ping() != nil {
		time.Sleep(b.NextBackOff())
	}
}

// PingAsTold leaves the policy to its caller.
func PingAsTold(db *sql.DB, b backoff.BackOff) error {
	return backoff.Retry(db.Ping, b)
}
