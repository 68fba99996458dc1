package shift

import (
	"database/sql"
	"math/rand"
	"time"
)

func Converted(db *sql.DB) (err error) { // want "backoffmath, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func Jittered(db *sql.DB) (err error) { // want "backoffmath, fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n)*time.Second + time.Duration(rand.Intn(250))*time.Millisecond)
	}
	return err
}

func UnitAfter(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(2 ^ time.Duration(n)*time.Second)
	}
	return err
}

func Float(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(float64(2^n)*1.5) * time.Second)
	}
	return err
}

func Variable(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		seconds := 2 ^ n
		time.Sleep(time.Duration(seconds) * time.Second)
	}
	return err
}

func MayBeNegative(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^(n-1)) * time.Second)
	}
	return err
}

func Setting(db *sql.DB, tries int) (err error) { // want "backoffmath, no fix"
	for n := 0; n < tries; n++ {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func Capped(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 100 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(min(time.Duration(2^n)*time.Second, time.Minute))
	}
	return err
}

func Uncapped(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 100 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func Comment(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 5 {
		if err = db.Ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2 /* the base */ ^n) * time.Second)
	}
	return err
}

func Counted(db *sql.DB) (err error) { // want "backoffmath, fix"
	const tries = 4
	for n := 1; n <= tries; n++ {
		if err = db.Ping(); err == nil {
			break
		}
		d := 100 * time.Millisecond * time.Duration(2^n)
		time.Sleep(d)
	}
	return err
}

func Skipping(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := 0; n < 5; n++ {
		if err = db.Ping(); err == nil {
			break
		}
		if err == sql.ErrConnDone {
			n -= 2
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func ScaledLater(db *sql.DB) (err error) { // want "backoffmath, no fix"
	for n := range 18 {
		if err = db.Ping(); err == nil {
			break
		}
		d := time.Duration(2^n) * time.Millisecond
		time.Sleep(d * 1000)
	}
	return err
}
