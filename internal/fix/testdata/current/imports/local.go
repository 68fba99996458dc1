package imports

import (
	"database/sql"
	"time"
)

func Plain(db *sql.DB) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func Taken(db *sql.DB, rand bool) (err error) { // want "nojitter, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
