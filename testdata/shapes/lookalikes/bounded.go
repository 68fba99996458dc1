package lookalikes

import (
	"database/sql"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// Kind: retry
func CountsItsErrors(db *sql.DB) error {
	var errs []error
	for {
		err := db.Ping()
		if err == nil {
			return nil
		}
		if errs = append(errs, err); len(errs) >= 5 {
			return errors.Join(errs...)
		}
		time.Sleep(time.Second)
	}
}

// Kind: retry
func CountsInAnOptionalArgument(db *sql.DB, tried ...int) error {
	n := 0
	if len(tried) > 0 {
		n = tried[0]
	}
	if err := db.Ping(); err == nil || n > 3 {
		return err
	}
	time.Sleep(time.Second)
	return CountsInAnOptionalArgument(db, n+1)
}

// Kind: retry
func CountsInAHeader(db *sql.DB, h http.Header) error {
	n, _ := strconv.Atoi(h.Get("X-Attempt"))
	if err := db.Ping(); err == nil || n > 3 {
		return err
	}
	h.Set("X-Attempt", strconv.Itoa(n+1))
	time.Sleep(time.Second)
	return CountsInAHeader(db, h)
}

// Kind: retry
func SpendsABudget(db *sql.DB, budget <-chan struct{}) error {
	for {
		err := db.Ping()
		if err == nil {
			return nil
		}
		select {
		case <-budget:
		default:
			return err
		}
		time.Sleep(time.Second)
	}
}

// Kind: retry
func UntilATimestamp(db *sql.DB, end int64) {
	for time.Now().Unix() < end && db.Ping() != nil {
		time.Sleep(time.Second)
	}
}

// Kind: retry
func ForAMinuteFromATimestamp(db *sql.DB, start int64) {
	for time.Now().Unix()-start < 60 && db.Ping() != nil {
		time.Sleep(time.Second)
	}
}
