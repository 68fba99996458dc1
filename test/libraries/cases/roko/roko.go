// Package roko holds cases for github.com/buildkite/roko, which has no model.
package roko

import (
	"database/sql"
	"net/http"
	"time"

	"github.com/buildkite/roko"
)

// Ping is sound.
func Ping(db *sql.DB) error {
	r := roko.NewRetrier(roko.WithMaxAttempts(5), roko.WithStrategy(roko.Exponential(2*time.Second, 0)), roko.WithJitter())
	return r.Do(func(*roko.Retrier) error { return db.Ping() })
}

// PingInStep has no jitter.
//
// want: nojitter
func PingInStep(db *sql.DB) error {
	r := roko.NewRetrier(roko.WithMaxAttempts(5), roko.WithStrategy(roko.Exponential(2*time.Second, 0)))
	return r.Do(func(*roko.Retrier) error { return db.Ping() })
}

// PingAtOnce does not wait.
//
// want: immediateretry
func PingAtOnce(db *sql.DB) error {
	r := roko.NewRetrier(roko.WithMaxAttempts(5), roko.WithStrategy(roko.Constant(0)))
	return r.Do(func(*roko.Retrier) error { return db.Ping() })
}

// PingForEver has no bound.
//
// want: unboundedretry
func PingForEver(db *sql.DB) error {
	r := roko.NewRetrier(roko.TryForever(), roko.WithStrategy(roko.Constant(time.Second)))
	return r.Do(func(*roko.Retrier) error { return db.Ping() })
}

// Order repeats a POST.
//
// want: nonidempotent
func Order(url string) error {
	r := roko.NewRetrier(roko.WithMaxAttempts(3), roko.WithStrategy(roko.Constant(time.Second)))
	return r.Do(func(*roko.Retrier) error {
		resp, err := http.Post(url+"/orders", "text/plain", nil)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}
