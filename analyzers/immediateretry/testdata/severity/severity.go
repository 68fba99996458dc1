package severity

import (
	"database/sql"
)

func counted(db *sql.DB) (err error) {
	for range 5 { // want `^error: retries db.Ping after an error with no wait`
		if err = db.Ping(); err == nil {
			break
		}
	}
	return err
}

func endless(db *sql.DB) {
	for db.Ping() != nil { // want `^error: never gives up, and retries db.Ping after an error with no wait`
	}
}

// Nothing shows that fn is remote.
func Assumed(fn func() error) (err error) {
	for range 5 { // want `^warning: `
		if err = fn(); err == nil {
			break
		}
	}
	return err
}

// A call shows that this one is.
func confirmed(fn func() error) (err error) {
	for range 5 { // want `^error: `
		if err = fn(); err == nil {
			break
		}
	}
	return err
}

func ping(db *sql.DB) error { return confirmed(db.Ping) }
