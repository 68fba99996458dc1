package sleep

import (
	"context"
	"database/sql"
	"io"
	"log"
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

func OtherResults[T any](ctx context.Context, db *sql.DB, v T) (T, time.Time, []int, string, error) { // want "ctxsleep, fix"
	for range 5 {
		if db.PingContext(ctx) == nil {
			return v, time.Now(), []int{1}, "up", nil
		}
		time.Sleep(time.Second)
	}
	return v, time.Time{}, nil, "down", sql.ErrConnDone
}

func Named(ctx context.Context, db *sql.DB) (tries int, err error) { // want "ctxsleep, fix"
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

func Request(r *http.Request) (*http.Response, error) { // want "ctxsleep, fix"
	for range 5 {
		if resp, err := http.DefaultClient.Do(r); err == nil {
			return resp, nil
		}
		time.Sleep(time.Second)
	}
	return nil, http.ErrAbortHandler
}

func Fetch(ctx context.Context, url string) ([]byte, error) { // want "ctxsleep, fix"
	for range 5 {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return nil, err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			log.Print(err)
			time.Sleep(time.Second)
			continue
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		return body, err
	}
	return nil, http.ErrAbortHandler
}

func WorkAfterSuccess(ctx context.Context, db *sql.DB, ready chan bool) (err error) { // want "ctxsleep, fix"
	for range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	close(ready)
	return nil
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

func Recursion(ctx context.Context, db *sql.DB, left int) error { // want "ctxsleep, no fix"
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
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		resp, err := http.DefaultClient.Do(req)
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
		if err = db.PingContext(ctx); err == nil {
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
