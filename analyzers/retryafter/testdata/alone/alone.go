// Package alone has no retry site but the last.
package alone

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

func sleeps(resp *http.Response) {
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After")) // want `^takes the seconds of Retry-After for nanoseconds, so it hardly waits; multiply by time.Second$`
	time.Sleep(time.Duration(seconds))
}

func sleepsRightly(resp *http.Response) {
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
	wait := time.Duration(seconds)
	time.Sleep(wait * time.Second)
}

func byIndex(ctx context.Context, resp *http.Response) {
	wait := time.Second
	if values, ok := resp.Header["Retry-After"]; ok && resp.StatusCode == 429 { // want `for nanoseconds`
		if n, err := strconv.ParseInt(values[0], 10, 64); err == nil {
			wait = time.Duration(n)
		}
	}
	pause(ctx, wait)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func Milliseconds(h http.Header) time.Duration {
	n, _ := strconv.Atoi(h.Get("Retry-After")) // want `for milliseconds`
	return time.Duration(n) * time.Millisecond
}

func MillisecondsByName(h http.Header) time.Duration {
	n, _ := strconv.Atoi(h.Get("Retry-After-Ms"))
	return time.Duration(n) * time.Millisecond
}

func Thousands(h http.Header) time.Duration {
	n, _ := strconv.ParseFloat(h.Get("Retry-After"), 64)
	return time.Duration(n*1000) * time.Millisecond
}

func Unparsed(h http.Header) time.Duration {
	wait, err := time.ParseDuration(h.Get("Retry-After")) // want `^gives Retry-After to time.ParseDuration`
	if err != nil {
		log.Printf("cannot parse %q", h.Get("Date"))
		return time.Second
	}
	return wait
}

func WithUnit(h http.Header) (time.Duration, error) {
	return time.ParseDuration(h.Get("Retry-After") + "s")
}

func WithFormattedUnit(h http.Header) (time.Duration, error) {
	return time.ParseDuration(fmt.Sprintf("%ss", h.Get("Retry-After")))
}

func WithUnitIfMissing(h http.Header) (time.Duration, error) {
	text := h.Get("Retry-After")
	if !strings.HasSuffix(text, "s") {
		text += "s"
	}
	return time.ParseDuration(text)
}

func EitherForm(h http.Header) time.Duration {
	text := h.Get("Retry-After")
	if wait, err := time.ParseDuration(text); err == nil {
		return wait
	}
	n, _ := strconv.Atoi(text)
	return time.Duration(n) * time.Second
}

// The advice goes through a result and a field.

type limited struct{ wait time.Duration }

func (limited) Error() string { return "rate limited" }

func headerInt(h http.Header, name string) int {
	n, _ := strconv.Atoi(h.Get(name))
	return n
}

func advised(resp *http.Response) time.Duration {
	return time.Duration(headerInt(resp.Header, "Retry-After")) // want `for nanoseconds`
}

func check(resp *http.Response) error {
	if resp.StatusCode == 429 {
		return &limited{wait: advised(resp)}
	}
	return nil
}

func notBefore(err error) time.Time {
	var l *limited
	if errors.As(err, &l) {
		return time.Now().Add(l.wait)
	}
	return time.Now()
}

type throttled struct{ seconds int64 }

func throttle(h http.Header) throttled {
	n, _ := strconv.ParseInt(h.Get("Retry-After"), 10, 64) // want `for nanoseconds`
	return throttled{n}
}

func (t throttled) atLeast() time.Duration { return max(time.Duration(t.seconds), time.Second) }

// Its users supply the unit.

func bare(h http.Header) time.Duration {
	n, _ := strconv.Atoi(h.Get("Retry-After"))
	return time.Duration(n)
}

func scales(h http.Header) { time.Sleep(bare(h) * time.Second) }

func scalesIfSmall(h http.Header) {
	wait := bare(h)
	if wait < time.Millisecond {
		wait *= time.Second
	}
	time.Sleep(wait)
}

type quota struct{ wait time.Duration }

func (q *quota) read(h http.Header) {
	n, _ := strconv.Atoi(h.Get("Retry-After"))
	q.wait = time.Duration(n)
}

func (q *quota) normalize() { q.wait *= time.Second }

func (q *quota) sleep() { time.Sleep(q.wait) }

// Bare is for importers, which may supply the unit.
func Bare(h http.Header) time.Duration {
	n, _ := strconv.Atoi(h.Get("Retry-After"))
	return time.Duration(n)
}

func handedOn(h http.Header) func() time.Duration {
	return sync.OnceValue(func() time.Duration {
		n, _ := strconv.Atoi(h.Get("Retry-After"))
		return time.Duration(n)
	})
}

func forSite(h http.Header) time.Duration {
	n, _ := strconv.Atoi(h.Get("Retry-After"))
	return time.Duration(n)
}

func site(url string) {
	for range 3 {
		resp, err := http.Get(url)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		time.Sleep(forSite(resp.Header)) // want `for nanoseconds`
	}
}
