package sleep

import (
	"context"
	"database/sql"
	"net/http"
	"sync"
	"time"
)

func Plain(ctx context.Context, db *sql.DB) (err error) { // want "ctxsleep, fix"
	for range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		// Give it time.
		time.Sleep(time.Second) // but not much
	}
	return err
}

func Zeros[T any](ctx context.Context, db *sql.DB, v T) (T, time.Time, [2]int, []int, string, time.Duration, bool, error) { // want "ctxsleep, fix"
	for range 5 {
		if db.PingContext(ctx) == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return v, time.Now(), [2]int{}, nil, "", 0, true, nil
}

func Named(ctx context.Context, db *sql.DB) (tries int, _ string, err error) { // want "ctxsleep, fix"
	for ; tries < 5; tries++ {
		if err := db.PingContext(ctx); err == sql.ErrConnDone {
			time.Sleep(time.Minute)
			continue
		} else if err != nil {
			time.Sleep(time.Second)
			continue
		}
		break
	}
	return
}

func Request(r *http.Request, db *sql.DB) (err error) { // want "ctxsleep, fix"
	for range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func PerAttempt(parent context.Context, db *sql.DB) (err error) { // want "ctxsleep, fix"
	for range 5 {
		ctx, cancel := context.WithTimeout(parent, time.Second)
		err = db.PingContext(ctx)
		cancel()
		if err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Recursion(ctx context.Context, db *sql.DB, left int) error { // want "ctxsleep, fix"
	err := db.PingContext(ctx)
	if err == nil || left == 0 {
		return err
	}
	time.Sleep(time.Second)
	return Recursion(ctx, db, left-1)
}

func NoError(ctx context.Context, db *sql.DB) bool { // want "ctxsleep, no fix"
	for range 5 {
		if db.PingContext(ctx) == nil {
			return true
		}
		time.Sleep(time.Second)
	}
	return false
}

func Unlocked(ctx context.Context, db *sql.DB, mu *sync.Mutex) (err error) { // want "ctxsleep, no fix"
	mu.Lock()
	defer mu.Unlock()
	for range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		mu.Unlock()
		time.Sleep(time.Second)
		mu.Lock()
	}
	return err
}

func ClosedByHand(ctx context.Context, db *sql.DB) (err error) { // want "ctxsleep, no fix"
	for range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	db.Close()
	return err
}

func ClosedAfterSleep(ctx context.Context, url string) error { // want "ctxsleep, no fix"
	for range 5 {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		if resp.StatusCode == http.StatusBadGateway {
			time.Sleep(time.Second)
			resp.Body.Close()
			continue
		}
		return resp.Body.Close()
	}
	return http.ErrAbortHandler
}

func Detached(ctx context.Context, db *sql.DB) (err error) { // want "ctxsleep, no fix"
	for range 5 {
		if err = db.PingContext(context.WithoutCancel(ctx)); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func MayBeNil(ctx context.Context, db *sql.DB) (err error) { // want "ctxsleep, no fix"
	for range 5 {
		if ctx != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func pause() { time.Sleep(time.Second) }

func InHelper(ctx context.Context, db *sql.DB) (err error) { // want "ctxsleep, no fix"
	for range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		pause()
	}
	return err
}
