package severity

import (
	"database/sql"
	"time"
)

func constantCount(db *sql.DB) (err error) {
	for attempt := range 100 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<attempt, time.Minute)) // want `^error: the wait overflows`
	}
	return err
}

func CallersCount(db *sql.DB, attempts int) (err error) {
	for attempt := range attempts {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<attempt, time.Minute)) // want `^warning: the wait overflows`
	}
	return err
}

func Delay(attempt int) time.Duration {
	return min(time.Second<<attempt, time.Minute) // want `^warning: the wait overflows`
}

func Xor(attempt int) time.Duration { return time.Duration(2^attempt) * time.Second } // want `^error: the \^`
