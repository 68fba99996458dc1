package a

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"example.com/kit"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func noWait() (err error) {
	for range 5 { // want `^retries net.Dial after an error with no wait, so all 5 attempts are spent before the server can recover; wait between attempts, with backoff and jitter$`
		if err = ping(); err == nil {
			break
		}
	}
	return err
}

func noUnit() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(500) // want `with a wait of only 500ns, .*; give the duration a unit`
	}
	return err
}

func timerNotReceived() (err error) {
	for range 5 { // want `with no wait`
		if err = ping(); err == nil {
			break
		}
		time.After(time.Second)
	}
	return err
}

func selectWithDefault() (err error) {
	for range 5 { // want `with no wait`
		if err = ping(); err == nil {
			break
		}
		select {
		case <-time.After(time.Second):
		default:
		}
	}
	return err
}

func doneGoesRound(ctx context.Context) (err error) {
	for range 5 { // want `once the context has ended, retries net.Dial with no wait; give up`
		if err = ping(); err == nil {
			break
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
	return err
}

func continuePastWait(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil {
			continue // want `after an error without reaching the wait at a.go:\d+, .*; wait on this path too`
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		resp.Body.Close()
		time.Sleep(time.Second)
	}
	return nil, io.EOF
}

func jump() error {
	n := 0
again:
	err := ping()
	if n++; err != nil && n < 5 {
		goto again // want `with no wait`
	}
	return err
}

func recurse(left int) error {
	err := ping()
	if err != nil && left > 0 {
		return recurse(left - 1) // want `with no wait`
	}
	return err
}

func daemon(serve func(net.Conn)) {
	for {
		conn, err := net.Dial("tcp", "feed:80")
		if err != nil {
			continue // want `^never gives up, and retries net.Dial after an error with no wait, which hammers a server that is already failing;`
		}
		serve(conn)
	}
}

func helpersFault() error { return kit.Insist(ping) }

func waits() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func twoAttempts() (err error) {
	for range 2 {
		if err = ping(); err == nil {
			break
		}
	}
	return err
}

func quickSecondTry() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(n) * time.Second)
	}
	return err
}

func offBySetting(pause time.Duration) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		if pause > 0 {
			time.Sleep(pause)
		}
	}
	return err
}

func waitsForEvent(linkUp chan struct{}) (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		<-linkUp
	}
	return err
}

func local() (err error) {
	for range 5 {
		if err = os.Remove("lock"); err == nil {
			break
		}
	}
	return err
}

func zeroByXor() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second)
	}
	return err
}

func zeroByOverflow() (err error) {
	for n := range 100 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<n, time.Minute))
	}
	return err
}

func afterTimeout() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		if !os.IsTimeout(err) {
			break
		}
	}
	return err
}

func innerSiteWaits() (err error) {
	for range 5 {
		if err = waits(); err == nil {
			break
		}
	}
	return err
}

func adviceWithoutUnit(addr string) (*http.Response, error) {
	for range 5 {
		resp, err := http.Get(addr)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return resp, err
		}
		seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		time.Sleep(time.Duration(seconds))
	}
	return nil, io.EOF
}
