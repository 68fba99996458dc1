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

func Untyped(db *sql.DB) (err error) { // want "nojitter, no fix"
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

func InHelper(db *sql.DB) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		rest(n)
	}
	return err
}

func NamesTaken(db *sql.DB, delay, max time.Duration) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(min(delay<<n, max))
	}
	return err
}

func Goto(db *sql.DB) error { // want "nojitter, fix"
	n := 0
again:
	err := db.Ping()
	if n++; err != nil && n < 5 {
		time.Sleep(time.Second << n)
		goto again
	}
	return err
}

func JumpedOver(db *sql.DB) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		if n == 4 {
			goto next
		}
		time.Sleep(time.Second << n)
	next:
		log.Print(err)
	}
	return err
}

func OnlySometimes(ctx context.Context, db *sql.DB) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if n > 0 && Pause(ctx, time.Second<<(n-1)) != nil {
			break
		}
		if err = db.PingContext(ctx); err == nil {
			break
		}
	}
	return err
}

func Daemon(db *sql.DB) { // want "nojitter, fix"
	for d := time.Second; ; {
		if err := db.Ping(); err != nil {
			time.Sleep(d)
			d = min(2*d, time.Minute)
			continue
		}
		d = time.Second
		time.Sleep(time.Hour)
	}
}

func Budget(db *sql.DB, budget time.Duration) (err error) { // want "nojitter, no fix"
	start := time.Now()
	for n := range 5 {
		d := time.Second << n
		if err = db.Ping(); err == nil || budget-time.Since(start) < d {
			break
		}
		time.Sleep(d)
	}
	return err
}
