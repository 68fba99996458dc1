package lookalikes

import (
	"context"
	"errors"
	"net"
	"net/http"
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
