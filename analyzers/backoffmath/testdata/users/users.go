// Package users has sites that call delay functions.
package users

import (
	"database/sql"
	"os"
	"time"

	"example.com/delays"
	"example.com/internal/pace"
)

func reportedThere(db *sql.DB) {
	for n := 0; db.Ping() != nil; n++ {
		time.Sleep(delays.Shifted(n))
	}
}

func showsOnlyHere(db *sql.DB) {
	for n := 0; db.Ping() != nil; n++ {
		time.Sleep(pace.After(n)) // want `overflows.*\(the expression is at pace/pace.go:\d+\)`
	}
}

func Shared(n int) time.Duration {
	return min(time.Second<<n, time.Minute) // want `overflows.*\(for the retries at users/users.go:\d+ and users/users.go:\d+\)`
}

func first(db *sql.DB) {
	for n := 0; db.Ping() != nil; n++ {
		time.Sleep(Shared(n))
	}
}

func local() {
	for n := 0; os.Remove("lock") != nil; n++ {
		time.Sleep(Shared(n))
	}
}

func Small(n int) time.Duration { return min(time.Second<<n, time.Minute) }

func fiveTimes(db *sql.DB) {
	for n := 0; n < 5 && db.Ping() != nil; n++ {
		time.Sleep(Small(n))
	}
}
