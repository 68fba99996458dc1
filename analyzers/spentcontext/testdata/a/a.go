package a

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"time"
)

func breaksSelect(ctx context.Context, db *sql.DB) (err error) {
	for range 5 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		select {
		case <-ctx.Done(): // want `sees that the context has ended and still retries db.PingContext`
			break
		case <-time.After(time.Second):
		}
	}
	return err
}

func oneTimeout(db *sql.DB) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for range 3 {
		if err = db.PingContext(ctx); err == nil { // want `share one timeout.*through 2s of waits`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func caller(ctx context.Context, db *sql.DB) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return callersTimeout(ctx, db)
}

func callersTimeout(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if err = db.PingContext(ctx); err == nil { // want `share one timeout`
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func forEver(ctx context.Context, db *sql.DB) {
	for db.PingContext(ctx) != nil { // want `for ever once its context has ended`
		time.Sleep(time.Second)
	}
}

func lingers(ctx context.Context, db *sql.DB) (err error) {
	for range 12 {
		if err = db.PingContext(ctx); err == nil { // want `through 55s of waits`
			break
		}
		time.Sleep(5 * time.Second)
	}
	return err
}

func doubles(req *http.Request) (resp *http.Response, err error) {
	for n := range 9 {
		if resp, err = http.DefaultClient.Do(req); err == nil { // want `through 25.5s of waits`
			break
		}
		time.Sleep(100 * time.Millisecond << n)
	}
	return resp, err
}

func brief(ctx context.Context, db *sql.DB) (err error) {
	for range 3 {
		if err = db.PingContext(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ownTimeouts(db *sql.DB) (err error) {
	for range 12 {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		err = db.PingContext(ctx)
		cancel()
		if err == nil {
			break
		}
		time.Sleep(5 * time.Second)
	}
	return err
}

func asksContext(ctx context.Context, db *sql.DB) {
	for db.PingContext(ctx) != nil && ctx.Err() == nil {
		time.Sleep(time.Second)
	}
}

func asksError(ctx context.Context, db *sql.DB) {
	for {
		if err := db.PingContext(ctx); err == nil || errors.Is(err, context.Canceled) {
			return
		}
		time.Sleep(time.Second)
	}
}

func asksHook(ctx context.Context, db *sql.DB, isFinal func(error) bool) {
	for {
		if err := db.PingContext(ctx); err == nil || isFinal(err) {
			return
		}
		time.Sleep(time.Second)
	}
}

func noContext(url string) {
	for {
		if _, err := http.Get(url); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

// At shutdown it hurries, with a context that outlasts the caller's.
func flushes(ctx context.Context, db *sql.DB) {
	for range 5 {
		if db.PingContext(context.Background()) == nil {
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

func renews(ctx context.Context, db *sql.DB) {
	for range 5 {
		if db.PingContext(ctx) == nil {
			return
		}
		if ctx.Err() != nil {
			ctx = context.Background()
		}
		time.Sleep(5 * time.Second)
	}
}
