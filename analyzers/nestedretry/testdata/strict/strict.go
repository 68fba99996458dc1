package strict

import (
	"database/sql"
	"time"
)

func five(db *sql.DB) (err error) {
	for range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func endless(db *sql.DB) {
	for five(db) != nil { // want `so the attempts multiply`
		time.Sleep(time.Second)
	}
}
