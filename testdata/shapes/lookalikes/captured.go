package lookalikes

import (
	"database/sql"
	"flag"
	"iter"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/net/context"
)

// Kind: loop
func TimesEachRoundTheOldWay(db *sql.DB) {
	for {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		err := db.PingContext(ctx)
		cancel()
		if err != nil {
			time.Sleep(time.Second)
		}
	}
}

// Kind: retry
func WaitsAsLongAsAFlagSays(db *sql.DB) func() error {
	var pause time.Duration
	run := func() (err error) {
		for range 3 {
			if err = db.Ping(); err == nil {
				break
			}
			time.Sleep(pause)
		}
		return err
	}
	flag.DurationVar(&pause, "pause", time.Second, "")
	return run
}

// Kind: retry
func WaitsOnceNoneRemain(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode != http.StatusTooManyRequests {
			break
		}
		resp.Body.Close()
		if left, err := strconv.Atoi(resp.Header.Get("RateLimit-Remaining")); err != nil || left > 0 {
			continue
		}
		if reset, err := time.Parse(time.RFC1123, resp.Header.Get("RateLimit-Reset")); err == nil {
			time.Sleep(time.Until(reset))
		} else {
			time.Sleep(time.Minute)
		}
	}
	return resp, err
}

// Kind: retry
func AfterAnEmptyLoop(db *sql.DB, names iter.Seq[string]) (err error) {
	for range names {
	}
	for range 3 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
