package a

import (
	"context"
	"math/rand"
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

func constant() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second) // want `^waits 1s before each retry of net.Dial, so the load on a failing server never eases; let the wait grow, with jitter and a cap$`
	}
	return err
}

func bySetting(pause time.Duration) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(pause) // want `waits for the same pause before`
	}
	return err
}

func jittered() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second + time.Duration(rand.Int63n(int64(time.Second)))) // want `waits 1s to 2s before`
	}
	return err
}

func linear() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(n+1) * time.Second)
	}
	return err
}

func twoAttempts() (err error) {
	for range 2 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func noWait() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
	}
	return err
}

func meantToGrow() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		d := time.Second
		time.Sleep(d)
		d *= 2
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
