package jitter

import (
	"context"
	"database/sql"
	"log"
	"time"
)

func Sleep(db *sql.DB, d time.Duration) (err error) { // want "nojitter, fix"
	for range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		// Give it time.
		time.Sleep( /* at least */ d) // and no less
		d *= 2
	}
	return err
}

func After(ctx context.Context, db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second << n):
		}
	}
	return err
}

func Timer(ctx context.Context, db *sql.DB) error { // want "nojitter, fix"
	t := time.NewTimer(0)
	defer t.Stop()
	for d := time.Second; ; d = min(2*d, time.Minute) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.C:
		}
		if db.PingContext(ctx) == nil {
			return nil
		}
		t.Reset(d)
	}
}

func Channel(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		ready := time.After(time.Second << n)
		log.Print(err)
		<-ready
	}
	return err
}

func TwoPaths(db *sql.DB) error { // want "nojitter, fix"
	for n := range 5 {
		tx, err := db.Begin()
		if err != nil {
			time.Sleep(time.Second << n)
			continue
		}
		if _, err := tx.Exec("SELECT 1"); err != nil {
			tx.Rollback()
			time.Sleep(time.Second)
			time.Sleep(
				time.Minute << n,
			)
			continue
		}
		return tx.Commit()
	}
	return sql.ErrConnDone
}

func Untyped(db *sql.DB) (err error) { // want "nojitter, fix"
	const tenth = 100_000_000
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(tenth << n)
	}
	return err
}

func Recursion(db *sql.DB, left int, d time.Duration) error { // want "nojitter, fix"
	err := db.Ping()
	if err == nil || left == 0 {
		return err
	}
	time.Sleep(d)
	return Recursion(db, left-1, 2*d)
}

// Pause has other callers, whose waits stay as they are.
func Pause(ctx context.Context, d time.Duration) error {
	t := time.NewTimer(d)
	defer t.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-t.C:
		return nil
	}
}

func Argument(ctx context.Context, db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		if err := Pause(ctx, time.Second<<n); err != nil {
			return err
		}
	}
	return err
}

func rest(n int) { time.Sleep(time.Second << n) }

func OwnHelper(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		rest(n)
	}
	return err
}

func idle(n int) { time.Sleep(time.Second << n) }

func Tick() { idle(0) }

func SharedHelper(db *sql.DB) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		idle(n)
	}
	return err
}

func NoFloat(db *sql.DB, float64 bool) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
