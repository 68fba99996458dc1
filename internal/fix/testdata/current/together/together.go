// Package together has several fixes in one site.
package together

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/http"
	"strconv"
	"time"
)

func Jitter(ctx context.Context, db *sql.DB) (err error) { // want "nojitter, fix" "ctxsleep, fix"
	for n := range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		time.Sleep(time.Second << n) // doubles
	}
	return err
}

func Shift(ctx context.Context, db *sql.DB) (err error) { // want "backoffmath, fix" "ctxsleep, fix"
	for n := range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func Everything(ctx context.Context, url string) (*http.Response, error) { // want "nojitter, fix" "retryafter, fix" "nonidempotent, fix" "ctxsleep, fix"
	for n := range 5 {
		// One key.
		key := rand.Text()
		req, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, nil)
		req.Header.Set("Idempotency-Key", key)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			time.Sleep(time.Second << n)
			continue
		}
		if resp.StatusCode == http.StatusTooManyRequests {
			resp.Body.Close()
			s, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
			time.Sleep(time.Duration(s))
			continue
		}
		return resp, nil
	}
	return nil, http.ErrAbortHandler
}

func Ignored(ctx context.Context, db *sql.DB) (err error) { // want "ctxsleep, fix"
	for n := range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		//retrylint:ignore nojitter there is one client
		time.Sleep(time.Second << n)
	}
	return err
}

func Refuse(w http.ResponseWriter) { // want "bare429, fix"
	w.WriteHeader(http.StatusTooManyRequests)
	// Advise.
	w.Header().Set("Retry-After", "30") // seconds
}
