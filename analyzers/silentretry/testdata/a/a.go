package a

import (
	"context"
	"log"
	"net"
	"os"
	"time"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func silent() (err error) {
	for range 5 { // want `^retries net.Dial after an error and leaves no trace of it, so a failing server only looks slow; log or count each failed attempt$`
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func loggedOnlyAtTheEnd() {
	for range 5 { // want `leaves no trace`
		if ping() == nil {
			return
		}
		time.Sleep(time.Second)
	}
	log.Print("giving up")
}

func logged() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		log.Print(err)
		time.Sleep(time.Second)
	}
	return err
}

func notified(notify func(error)) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		notify(err)
		time.Sleep(time.Second)
	}
	return err
}

func local() (err error) {
	for range 5 {
		if err = os.Remove("lock"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func poll(ctx context.Context) {
	for ctx.Err() == nil {
		if ping() != nil {
			time.Sleep(time.Second)
			continue
		}
		time.Sleep(time.Minute)
	}
}
