package lookalikes

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"
)

// These sites are sound by something that shows only after the first round.

func wasCalledOff(err error) string {
	if errors.Is(err, context.Canceled) {
		return "called off"
	}
	return "failed"
}

// The first round tests the error to no effect, and the next gives up on it.
//
// Kind: retry
func stopsAtTheTop(ctx context.Context, addr string) (conn net.Conn, outcome string) {
	var err error
	for !errors.Is(err, context.Canceled) {
		if conn, err = new(net.Dialer).DialContext(ctx, "tcp", addr); err == nil {
			break
		}
		outcome = wasCalledOff(err)
		time.Sleep(time.Second)
	}
	return conn, outcome
}

type hostSource interface{ Host() (string, error) }

// Each failure gets another host from a provider.
//
// Kind: retry
func asksForAnotherHost(hosts hostSource, host string) (resp *http.Response, err error) {
	for range 5 {
		if resp, err = http.Get("https://" + host + "/stock"); err == nil {
			break
		}
		if host, err = hosts.Host(); err != nil {
			break
		}
	}
	return resp, err
}

func wasCancelled(err error) bool { return errors.Is(err, context.Canceled) }

// Both failures leave the same behind, and only the second round parts them.
//
// Kind: retry
func stopsAtTheTopSilently(ctx context.Context, addr string) (conn net.Conn, err error) {
	for !wasCancelled(err) {
		if conn, err = new(net.Dialer).DialContext(ctx, "tcp", addr); err == nil {
			break
		}
		log.Print(wasCalledOff(err))
		time.Sleep(time.Second)
	}
	return conn, err
}

func isPassing(resp *http.Response, err error) bool {
	return err != nil || resp.StatusCode == http.StatusTooManyRequests
}

// The first rounds of an error and of a 429 are alike; the second looks back.
//
// Kind: retry
func obeysAtTheTop(url string, attempts int) (resp *http.Response, err error) {
	for range attempts {
		if resp != nil {
			advice := resp.Header.Get("Retry-After")
			if seconds, err := strconv.Atoi(advice); err == nil {
				time.Sleep(time.Duration(seconds) * time.Second)
			} else if date, err := http.ParseTime(advice); err == nil {
				time.Sleep(time.Until(date))
			}
		}
		if resp, err = http.Get(url); !isPassing(resp, err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

// Nothing tells its rounds apart until a count runs out after the attempt.
//
// Kind: retry
func countsAfterTheAttempt(addr string, limit int) (net.Conn, error) {
	for failures := 1; ; failures++ {
		conn, err := net.Dial("tcp", addr)
		if err == nil || failures > 3 && failures > limit {
			return conn, err
		}
		time.Sleep(time.Second)
	}
}

// Each round adds to a list, whose length ends them.
//
// Kind: retry
func gathersErrors(addr string) (net.Conn, error) {
	var errs []error
	for len(errs) < 5 {
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return conn, nil
		}
		errs = append(errs, err)
		time.Sleep(time.Second)
	}
	return nil, errors.Join(errs...)
}

// It waits only if it logs, so the test of that cannot be passed over.
//
// Kind: retry
func waitsIfVerbose(addr string, verbose bool) (conn net.Conn, err error) {
	for range 5 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		if verbose {
			log.Print(err)
			time.Sleep(time.Second)
		}
	}
	return conn, err
}
