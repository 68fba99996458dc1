package a

import (
	"context"
	"log"
	"net"
	"os"
	"time"
)

func greet() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Write([]byte("hello"))
	return err
}

func forEver() (err error) {
	for { // want `^retries net.Dial after an error for ever: no count, deadline or cancellation ends it; limit the attempts, or give up when a context is done$`
		if err = greet(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func neverCompared() (err error) {
	for n := 1; ; n++ { // want `for ever`
		if err = greet(); err == nil {
			break
		}
		log.Print(n)
		time.Sleep(time.Second)
	}
	return err
}

func neverCancelled() (err error) {
	ctx := context.Background()
	for { // want `for ever`
		if err = greet(); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return err
}

func timeoutMadeAnew() (err error) {
	for { // want `for ever`
		if err = greet(); err == nil {
			break
		}
		select {
		case <-time.After(time.Minute):
			return err
		case <-time.After(time.Second):
		}
	}
	return err
}

func skipsCounter() (err error) {
	for n := 0; n < 5; {
		if err = greet(); err == nil {
			break
		}
		time.Sleep(time.Second)
		if os.IsTimeout(err) {
			continue // want `after a timeout for ever, since the limit on other failures does not hold on this path`
		}
		n++
	}
	return err
}

func recurse() {
	if greet() != nil {
		time.Sleep(time.Second)
		recurse() // want `for ever`
	}
}

func daemon(serve func(net.Conn)) {
	for {
		if conn, err := net.Dial("tcp", "feed:80"); err == nil {
			serve(conn)
		}
		time.Sleep(time.Second)
	}
}

func counted() (err error) {
	for range 50 {
		if err = greet(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func countedBySetting(most int) (err error) {
	for n := 0; n < most; n++ {
		if err = greet(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func deadline() (err error) {
	for start := time.Now(); time.Since(start) < time.Minute; {
		if err = greet(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func cancellable(ctx context.Context) (err error) {
	for {
		if err = greet(); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return err
}

//retrylint:ignore unboundedretry every caller sets a deadline
func ignoredForStrict(ctx context.Context) (err error) {
	for {
		if err = greet(); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return err
}

func local() (err error) {
	for {
		if err = os.Remove("lock"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
