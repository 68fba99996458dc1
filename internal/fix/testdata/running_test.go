package running

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

const url = "http://shop.test/orders"

// A server is a transport that fails, or refuses if it has advice, and notes
// what arrives. Nothing touches the network.
type server struct {
	advice func() string
	times  []time.Time
	keys   []string
}

func (s *server) RoundTrip(r *http.Request) (*http.Response, error) {
	s.times = append(s.times, time.Now())
	s.keys = append(s.keys, r.Header.Get("Idempotency-Key"))
	if s.advice == nil {
		return nil, errors.New("down")
	}
	return &http.Response{StatusCode: 429, Header: http.Header{"Retry-After": {s.advice()}}, Body: http.NoBody}, nil
}

func (s *server) client() *http.Client { return &http.Client{Transport: s} }

// checkSpread wants a hundred clients to wait 1, 2 and 4 seconds and up to
// half as much again, and to be spread over all of that.
func checkSpread(t *testing.T, call func(*http.Client)) {
	synctest.Test(t, func(t *testing.T) {
		fifths := map[time.Duration]bool{}
		for range 100 {
			var s server
			call(s.client())
			for i := range 3 {
				wait, base := s.times[i+1].Sub(s.times[i]), time.Second<<i
				if wait < base || wait > base*3/2 {
					t.Fatalf("wait %d is %v", i+1, wait)
				}
				fifths[(wait-base)*10/base] = true
			}
		}
		if len(fifths) < 5 {
			t.Errorf("the waits fall in %d fifths of the range", len(fifths))
		}
	})
}

func TestJitter(t *testing.T) {
	checkSpread(t, func(c *http.Client) { Doubling(context.Background(), c, url, time.Second) })

	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		for _, d := range []time.Duration{0, -time.Second} {
			Doubling(t.Context(), new(server).client(), url, d)
		}
		if waited := time.Since(start); waited != 0 {
			t.Errorf("waited %v for nothing", waited)
		}
	})
}

func TestShift(t *testing.T) {
	checkSpread(t, func(c *http.Client) { Caret(c, url) })
}

func checkAdvice(t *testing.T, call func(*http.Client, string) (*http.Response, error)) {
	for _, advice := range []func() string{
		func() string { return "7" },
		func() string { return time.Now().Add(7 * time.Second).UTC().Format(http.TimeFormat) },
	} {
		synctest.Test(t, func(t *testing.T) {
			s := server{advice: advice}
			call(s.client(), url)
			if wait := s.times[1].Sub(s.times[0]); wait < 7*time.Second || wait > 8*time.Second {
				t.Errorf("waited %v on advice such as %q", wait, advice())
			}
		})
	}
}

func TestNanoseconds(t *testing.T)  { checkAdvice(t, Nanoseconds) }
func TestMilliseconds(t *testing.T) { checkAdvice(t, Milliseconds) }
func TestUnparsed(t *testing.T)     { checkAdvice(t, Unparsed) }

func TestContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := Doubling(ctx, new(server).client(), url, time.Hour)
		if took := time.Since(start); err != context.DeadlineExceeded || took != time.Second {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

func TestKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s server
		Order(s.client(), url)
		Order(s.client(), url)
		if k := s.keys; k[0] != k[3] || k[3] == k[4] || k[4] != k[7] {
			t.Errorf("two orders have the keys %q", k)
		}
	})
}

func TestHeader(t *testing.T) {
	w := httptest.NewRecorder()
	Refuse(w, nil)
	if resp := w.Result(); resp.StatusCode != 429 || resp.Header.Get("Retry-After") != "30" {
		t.Errorf("got %s with %v", resp.Status, resp.Header)
	}
}
