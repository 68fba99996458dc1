// Package behaviour pins down the attempts and waits of each library under an
// operation that always fails. TestModelsBehaveAlike, one folder up, holds the
// models to the same tests.
package behaviour

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const (
	ms     = time.Millisecond
	second = time.Second
	minute = time.Minute

	// endless is the attempt at which the harness gives up.
	endless = 80

	// samples is how often a jittered scenario runs. So many draws all miss
	// a given tenth of their range with a chance of 2e-14.
	samples = 300
)

var (
	errDown    = errors.New("down")
	errOther   = errors.New("something else")
	background = context.Background()
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

// A scenario is one use of a library, and what comes of it.
type scenario struct {
	name     string
	attempts int // or the fewest, if most is set
	most     int

	// waits are the first few waits. "1s..3s" is one that jitter spreads
	// over that whole range, and "_" one that is not checked.
	waits string

	// bodies are what the server receives, separated by "|", if that matters.
	bodies string

	run func(*server)
}

// A server fails every attempt, and notes when it came.
type server struct {
	status     int // of an HTTP answer; 0 is a transport error
	retryAfter string

	attempts int
	waits    []time.Duration
	bodies   []string
	last     time.Time
}

func (s *server) fail() error {
	if s.attempts++; s.attempts > 1 {
		s.waits = append(s.waits, time.Since(s.last))
	}
	if s.attempts == endless {
		runtime.Goexit()
	}
	// An attempt that took no time could tie with a deadline.
	time.Sleep(time.Microsecond)
	s.last = time.Now()
	return errDown
}

func (s *server) failWith(err error) func() error {
	return func() error {
		s.fail()
		return err
	}
}

func (s *server) get() (int, error)                      { return 0, s.fail() }
func (s *server) failIn(context.Context) error           { return s.fail() }
func (s *server) client() *http.Client                   { return &http.Client{Transport: s} }
func (s *server) answer(status int) *server              { s.status = status; return s }
func (s *server) advise(value string) *server            { s.retryAfter = value; return s }
func (s *server) notYet() (bool, error)                  { return s.fail() == nil, nil }
func (s *server) notYetIn(context.Context) (bool, error) { return s.notYet() }

// address is never dialled: each client has the server for its transport.
const address = "http://server.invalid/"

func (s *server) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		body, _ := io.ReadAll(req.Body)
		s.bodies = append(s.bodies, string(body))
	} else {
		s.bodies = append(s.bodies, "")
	}
	if err := s.fail(); s.status == 0 {
		return nil, err
	}
	resp := &http.Response{StatusCode: s.status, Header: http.Header{}, Body: http.NoBody, Request: req}
	if s.retryAfter != "" {
		resp.Header.Set("Retry-After", s.retryAfter)
	}
	return resp, nil
}

// in returns the HTTP-date that is d away.
func in(d time.Duration) string { return time.Now().Add(d).UTC().Format(http.TimeFormat) }

// within returns a context that ends after d.
func within(d time.Duration) context.Context {
	ctx, cancel := context.WithCancel(background)
	time.AfterFunc(d, cancel)
	return ctx
}

func check(t *testing.T, scenarios []scenario) {
	for _, sc := range scenarios {
		t.Run(sc.name, sc.check)
	}
}

func (sc scenario) check(t *testing.T) {
	runs := 1
	if strings.Contains(sc.waits, "..") {
		runs = samples
	}
	wants := strings.Fields(sc.waits)
	seen := make([][]time.Duration, len(wants))
	for run := range runs {
		s := sc.observe(t, time.Duration(run))
		if s.attempts < sc.attempts || s.attempts > cmp.Or(sc.most, sc.attempts) {
			t.Fatalf("%d attempts, want %d", s.attempts, sc.attempts)
		}
		if got := strings.Join(s.bodies, "|"); sc.bodies != "" && got != sc.bodies {
			t.Fatalf("bodies %q, want %q", got, sc.bodies)
		}
		for i := range wants {
			seen[i] = append(seen[i], s.waits[i])
		}
	}
	for i, want := range wants {
		if low, high := slices.Min(seen[i]), slices.Max(seen[i]); want != "_" && !spans(t, want, low, high) {
			t.Errorf("wait %d is %v..%v, want %s", i+1, low, high, want)
		}
	}
}

// observe runs the scenario after a delay, since some libraries seed their
// jitter from the clock.
func (sc scenario) observe(t *testing.T, delay time.Duration) *server {
	s := new(server)
	synctest.Test(t, func(*testing.T) {
		time.Sleep(delay)
		done := make(chan struct{})
		go func() {
			defer close(done)
			sc.run(s)
		}()
		<-done
	})
	return s
}

// spans reports whether waits from low to high fill the range that want gives.
func spans(t *testing.T, want string, low, high time.Duration) bool {
	var ends []time.Duration
	for text := range strings.SplitSeq(want, "..") {
		end, err := time.ParseDuration(text)
		if err != nil {
			t.Fatal(err)
		}
		ends = append(ends, end)
	}
	const rounding = 10 * time.Microsecond
	from, to := ends[0], ends[len(ends)-1]
	slack := (to-from)/10 + rounding
	return from-rounding <= low && low <= from+slack && to-slack <= high && high <= to+rounding
}
