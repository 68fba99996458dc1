package imports

import (
	"crypto/rand"
	"database/sql"
	// For the waits.
	"time"
)

var ID = rand.Text()

func Crypto(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func CryptoAgain(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
