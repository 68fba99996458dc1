// Package older holds cases for major versions that share a model with a newer one.
package older

import (
	"database/sql"
	"fmt"
	"net/http"
	"time"

	"github.com/avast/retry-go"
	"github.com/cenkalti/backoff"
)

// PingInStep makes its backoff without options, as v2 must.
//
// want: nojitter
func PingInStep(db *sql.DB) error {
	b := backoff.NewExponentialBackOff()
	b.RandomizationFactor = 0
	return backoff.Retry(func() error { return db.Ping() }, b)
}

// PingForAMinute has a literal, which in v2 needs no Stop.
func PingForAMinute(db *sql.DB) error {
	return backoff.Retry(func() error { return db.Ping() }, &backoff.ExponentialBackOff{
		InitialInterval:     time.Second,
		RandomizationFactor: 0.5,
		Multiplier:          2,
		MaxInterval:         10 * time.Second,
		MaxElapsedTime:      time.Minute,
		Clock:               backoff.SystemClock,
	})
}

// PingNever asks for zero attempts, which in v3 is none.
func PingNever(db *sql.DB) error {
	return retry.Do(func() error { return db.Ping() }, retry.Attempts(0))
}

// PingAtOnce does not wait.
//
// want: immediateretry
func PingAtOnce(db *sql.DB) error {
	return retry.Do(func() error { return db.Ping() }, retry.Delay(0), retry.DelayType(retry.FixedDelay))
}

// Create wraps its mark, which v2 then does not find.
//
// want: nonidempotent
func Create(url string) error {
	return backoff.Retry(func() error {
		resp, err := http.Post(url+"/orders", "text/plain", nil)
		if err != nil {
			return fmt.Errorf("create: %w", backoff.Permanent(err))
		}
		return resp.Body.Close()
	}, backoff.NewExponentialBackOff())
}
