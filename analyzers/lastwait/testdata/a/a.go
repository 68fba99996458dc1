package a

import (
	"context"
	"database/sql"
	"time"
)

func few(db *sql.DB) {
	for range 3 {
		if db.Ping() == nil {
			return
		}
		time.Sleep(time.Second) // want `waits after the last attempt of db.Ping`
	}
}

func many(db *sql.DB) {
	for range 30 {
		if db.Ping() == nil {
			return
		}
		time.Sleep(time.Second) // want `waits after the last attempt`
	}
}

func some(ctx context.Context, job func() error, most int) {
	for range most {
		if job() == nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second): // want `waits after the last attempt`
		}
	}
}

func skipsLastOfMany(db *sql.DB) {
	for n := range 30 {
		if db.Ping() == nil {
			return
		}
		if n < 29 {
			time.Sleep(time.Second)
		}
	}
}

func skipsLastOfSome(db *sql.DB, most int) {
	for n := range most {
		if db.Ping() == nil || n == most-1 {
			return
		}
		time.Sleep(time.Second)
	}
}

func waitsFirst(db *sql.DB, most int) {
	for n := range most {
		if n > 0 {
			time.Sleep(time.Second)
		}
		if db.Ping() == nil {
			return
		}
	}
}

func patient(db *sql.DB) (err error) {
	for range 3 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Second) // want `waits after the last attempt`
	}
	return err
}

// The last wait is that of the loop further down.
func callsPatient(db *sql.DB) {
	for n := 0; n < 2 && patient(db) != nil; n++ {
	}
}

func retryOn(most int, job func() error) error {
	for left := most; ; {
		err := job()
		if left--; err == nil || left <= 0 {
			return err
		}
		time.Sleep(time.Second)
	}
}

type pool struct{ idle []*sql.DB }

// The round after a wait may end before it gets to the server.
func (p *pool) ping(most int, isEmpty func() bool) error {
	return retryOn(most, func() error {
		if isEmpty() {
			return sql.ErrConnDone
		}
		return p.idle[0].Ping()
	})
}

func untilDeadline(db *sql.DB, end time.Time) {
	for time.Now().Before(end) && db.Ping() != nil {
		time.Sleep(time.Second)
	}
}
