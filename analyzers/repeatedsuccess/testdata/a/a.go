package a

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net"
	"time"
)

func noBreak(db *sql.DB) (err error) {
	for range 3 {
		if _, err = db.Exec("INSERT"); err != nil { // want `repeats db.Exec after it has succeeded, so it runs 3 times when all is well; leave the loop after a success$`
			time.Sleep(time.Second)
		}
	}
	return err
}

func ownCounter(job func() error, most int) {
	n := 0
	for n < most {
		n++
		if err := job(); err != nil { // want `so it runs in every round`
			time.Sleep(time.Second)
			continue
		}
		log.Print("done")
	}
}

func inverted(db *sql.DB) error {
	for n := range 5 {
		if _, err := db.Exec("INSERT"); err != nil { // want `runs 5 times.*and retry after a failure`
			return err
		}
		time.Sleep(time.Duration(n+1) * time.Second)
	}
	return nil
}

func leaves(db *sql.DB) {
	for range 3 {
		if _, err := db.Exec("INSERT"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
}

func leavesIfAsked(db *sql.DB, once bool) {
	for range 3 {
		if _, err := db.Exec("INSERT"); err != nil {
			time.Sleep(time.Second)
		} else if once {
			break
		}
	}
}

func heartbeat(db *sql.DB) error {
	for range 5 {
		if err := db.Ping(); err != nil {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func tallies(db *sql.DB) (good int) {
	for range 5 {
		if db.Ping() != nil {
			time.Sleep(time.Second)
			continue
		}
		good++
	}
	return good
}

func collects(addr string) (pool []net.Conn) {
	for range 5 {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		pool = append(pool, conn)
	}
	return pool
}

func prints(read func() (int, error)) {
	for range 5 {
		level, err := read()
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		fmt.Println(level)
	}
}

func numbered(job func(int) error) {
	for n := range 5 {
		if job(n) != nil {
			time.Sleep(time.Second)
		}
	}
}

func countsSuccesses(db *sql.DB) {
	for sent := 0; sent < 5; {
		if _, err := db.Exec("INSERT"); err != nil {
			time.Sleep(time.Second)
			continue
		}
		sent++
	}
}

// motto gets over a missing row by itself, so its callers see a success.
func motto(db *sql.DB) (text string, err error) {
	err = db.QueryRow("SELECT own").Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return "none yet", nil
	}
	return text, err
}

func invertedAroundFallback(db *sql.DB) (text string, err error) {
	for n := range 4 {
		if text, err = motto(db); err != nil { // want `runs 4 times.*and retry after a failure`
			return "", err
		}
		time.Sleep(time.Duration(n+1) * time.Second)
	}
	return text, nil
}

// The loop itself lets a failure go round, so its test is not the wrong way round.
func watchesRow(db *sql.DB) error {
	for n := range 4 {
		if _, err := db.Exec("TOUCH"); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		time.Sleep(time.Duration(n+1) * time.Second)
	}
	return nil
}

func nudge(db *sql.DB) error {
	if _, err := db.Exec("TOUCH"); err != nil {
		log.Print(err)
	}
	return nil
}

func neverFails(db *sql.DB) error {
	for n := range 4 {
		if err := nudge(db); err != nil {
			return err
		}
		time.Sleep(time.Duration(n+1) * time.Second)
	}
	return nil
}
