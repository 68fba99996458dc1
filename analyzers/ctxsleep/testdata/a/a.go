package a

import (
	"context"
	"log"
	"net"
	"net/http"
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

func parameter(ctx context.Context) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second) // want `^waits with time.Sleep, which goes on after ctx is done; select on a timer and ctx.Done\(\)$`
	}
	return err
}

func variable() (err error) {
	limited, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	log.Print(limited.Deadline())
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second) // want `after limited is done`
	}
	return err
}

func handler(r *http.Request) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second) // want `after r.Context\(\) is done`
	}
	return err
}

func inHelper(ctx context.Context) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		pause() // want `\(the sleep is at a.go:\d+\)`
	}
	return err
}

func pause() { time.Sleep(time.Second) }

func selects(ctx context.Context) (err error) {
	for range 5 {
		if err = ping(); err == nil {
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

func noContext() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func unnamed(_ context.Context) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func shadowed(ctx context.Context) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		ctx := "again"
		log.Print(ctx)
		time.Sleep(time.Second)
	}
	return err
}

func background() (err error) {
	ctx := context.Background()
	log.Print(ctx.Deadline())
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func perAttempt() (err error) {
	for range 5 {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		_, err = new(net.Dialer).DialContext(ctx, "tcp", "db:5432")
		cancel()
		if err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func insist(call func() error) (err error) {
	for range 5 {
		if err = call(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func helperSleeps(ctx context.Context) error { return insist(ping) }

func poll(ctx context.Context) {
	for ctx.Err() == nil {
		if ping() != nil {
			time.Sleep(time.Second)
			continue
		}
		time.Sleep(time.Minute)
	}
}
