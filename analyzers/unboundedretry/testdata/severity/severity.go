package severity

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

func patient(db *sql.DB) {
	for db.Ping() != nil { // want `^warning: retries db.Ping after an error for ever: `
		time.Sleep(time.Second)
	}
}

func spinning(db *sql.DB) {
	for db.Ping() != nil { // want `^error: retries db.Ping after an error for ever and with no wait: `
	}
}

func countStartsAnew(ctx context.Context, db *sql.DB) error {
	for { // want `^error: .* until it is cancelled, since the limit that is tested at severity.go:\d+ never comes closer`
		failures := 0
		err := db.Ping()
		if err == nil {
			return nil
		}
		if failures++; failures > 5 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// A test of a number that does not lead out of the loop is no limit.
func verbose(db *sql.DB) {
	level := 1
	for db.Ping() != nil { // want `^warning: .* no count, deadline or cancellation`
		if level > 2 {
			println("no database yet")
		}
		time.Sleep(time.Second)
	}
}

// Nor is a timer whose case goes round.
func reminding(db *sql.DB) {
	for db.Ping() != nil { // want `^warning: .* no count, deadline or cancellation`
		select {
		case <-time.After(time.Minute):
			println("still no database")
		case <-time.After(time.Second):
		}
	}
}

func upTo(attempts int, fn func() error) error {
	for n := 1; ; n++ {
		err := fn()
		if err == nil || attempts > 0 && n >= attempts {
			return err
		}
		time.Sleep(time.Second)
	}
}

func limitSwitchedOff(db *sql.DB) error {
	return upTo(0, db.Ping) // want `^warning: .* no count, deadline or cancellation`
}

func done(db *sql.DB) (done bool, err error) {
	err = db.QueryRow("SELECT done FROM jobs").Scan(&done)
	return done, err
}

func poll(db *sql.DB) {
	for {
		if ok, err := done(db); err == nil && ok {
			return
		}
		time.Sleep(time.Second)
	}
}

func pollWithNoWait(db *sql.DB) {
	for { // want `^error: .* for ever and with no wait`
		if ok, err := done(db); err == nil && ok {
			return
		}
	}
}

func pollWithFreshTimeout(db *sql.DB) error {
	for { // want `^error: .* never comes closer`
		select {
		case <-time.After(time.Minute):
			return errors.New("not done in time")
		case <-time.After(time.Second):
		}
		if ok, err := done(db); err == nil && ok {
			return nil
		}
	}
}

func neverCountsDown(db *sql.DB, left int) error {
	err := db.Ping()
	if err != nil && left > 0 {
		time.Sleep(time.Second)
		return neverCountsDown(db, left) // want `^error: .* never comes closer`
	}
	return err
}

// Its wait is zero only once the shift has overflowed, which is backoffmath's to tell.
func waitsUntilItOverflows(db *sql.DB) {
	for n := 0; db.Ping() != nil; n++ { // want `^warning: retries db.Ping after an error for ever: `
		time.Sleep(time.Second << n)
	}
}

func stopsOnceJobsAreClosed(db *sql.DB, assigned, jobs <-chan int) {
	for {
		select {
		case <-assigned:
			if db.Ping() == nil {
				return
			}
		case _, open := <-jobs:
			if !open {
				return
			}
		}
	}
}

func goesOnOnceJobsAreClosed(db *sql.DB, assigned, jobs <-chan int) {
	for { // want `^warning: retries db.Ping after an error for ever: `
		select {
		case <-assigned:
			if db.Ping() == nil {
				return
			}
		case _, open := <-jobs:
			if !open {
				jobs = nil
			}
		}
	}
}

type phase int

const (
	connecting phase = iota
	closed
)

type link struct {
	db              *sql.DB
	running, trying bool
	phase           phase
}

var serving bool

func (l *link) stop() { l.running, l.phase, serving = false, closed, false }

func (l *link) whileRunning() {
	for l.running = true; l.running && l.db.Ping() != nil; {
		time.Sleep(time.Second)
	}
}

func (l *link) untilClosed() {
	for {
		if l.phase = connecting; l.db.Ping() == nil {
			return
		}
		if time.Sleep(time.Second); l.phase == closed {
			return
		}
	}
}

func whileServing(db *sql.DB) {
	for serving = true; serving && db.Ping() != nil; {
		time.Sleep(time.Second)
	}
}

func (l *link) nobodyLowersItsFlag() {
	for l.trying = true; l.trying && l.db.Ping() != nil; { // want `^warning: retries db.Ping after an error for ever: `
		time.Sleep(time.Second)
	}
}

func timestampStartsAnew(db *sql.DB) {
	for { // want `^error: .* never comes closer`
		start := time.Now().Unix()
		if db.Ping() == nil || time.Now().Unix()-start > 60 {
			return
		}
		time.Sleep(time.Second)
	}
}
