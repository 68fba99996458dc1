package imports

import (
	"database/sql"
	"math/rand/v2"
	"time"
)

var Lucky = rand.Int()

func Imported(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func Shadowed(db *sql.DB, rand, mathrand int) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func Truncated(db *sql.DB) (err error) { // want "nojitter, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second<<n + time.Duration(rand.Float64())*time.Second)
	}
	return err
}
