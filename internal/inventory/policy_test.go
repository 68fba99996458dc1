package inventory

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/inventory/quota"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

const (
	ms  = time.Millisecond
	sec = time.Second
)

func between(least, most time.Duration) retry.Gap {
	return retry.Gap{{Span: retry.Span{Known: true, Min: least, Max: most}, Random: least != most}}
}

func fixed(waits ...time.Duration) []retry.Gap {
	return each(waits, func(d time.Duration) retry.Gap { return between(d, d) })
}

func counted(n int, gaps ...retry.Gap) *retry.Path {
	return &retry.Path{
		Op:       retry.Operation{Name: "GET /", Remote: true},
		Attempts: retry.Count{N: n},
		Bounds:   []retry.Bound{{Kind: retry.Counted}},
		Schedule: retry.Schedule{Gaps: gaps, Complete: len(gaps) == n-1},
	}
}

// steady returns a path with no count, whose last gap repeats.
func steady(gaps []retry.Gap, bounds ...retry.Bound) *retry.Path {
	return with(counted(0, gaps...), func(p *retry.Path) { p.Bounds, p.Schedule.Steady = bounds, true })
}

func with(p *retry.Path, change func(*retry.Path)) *retry.Path {
	change(p)
	return p
}

func deadline(d time.Duration) retry.Bound {
	return retry.Bound{Kind: retry.Deadline, Limit: retry.Span{Known: true, Min: d, Max: d}}
}

func bySetting(p *retry.Path) *retry.Path {
	return with(p, func(p *retry.Path) { p.Attempts.Setting = "c.Tries" })
}

func advised() *retry.Path {
	sample := retry.Gap{{Span: retry.Span{Known: true, Min: 7 * sec, Max: 7 * sec}, Advised: true}}
	return with(counted(3, sample, sample), func(p *retry.Path) {
		p.Failure.Status, p.Advice = 429, retry.Advice{Use: retry.Obeyed, Header: "Retry-After"}
	})
}

// nestedPath makes two attempts a minute apart, each of which waits 1s and 2s within.
func nestedPath(inner retry.Count) *retry.Path {
	waits := slices.Concat(fixed(sec, 2*sec)...)
	waits[0].Inner, waits[1].Inner = true, true
	return with(counted(2, slices.Concat(waits, between(time.Minute, time.Minute))), func(p *retry.Path) {
		p.Schedule.Final = waits
		p.Inner = []retry.Inner{{Name: "get", Place: retry.Place{File: "get.go", Line: 7}, Attempts: inner}}
	})
}

func TestBehaviorText(t *testing.T) {
	delay := retry.Gap{{Span: retry.Span{Setting: "c.Delay"}, Random: true, Drawn: true}}
	hooked := retry.Gap{{Span: retry.Span{Setting: "c.Backoff"}, Random: true}}
	for _, test := range []struct {
		path *retry.Path
		want string // attempts | total attempts | waits | longest wait
	}{
		{counted(1), "1 | 1 | none | 0s"},
		{counted(3, nil, nil), "3 | 3 | none | 0s"},
		{counted(2, hooked), "2 | 2 | depends on c.Backoff | depends on c.Backoff"},
		{counted(2, retry.Gap{{Kind: trace.Opaque, Span: retry.Span{Setting: "tokens"}}}), "2 | 2 | unknown | unknown"},
		{with(counted(2, hooked), func(p *retry.Path) { p.Schedule.Final = hooked }), "2 | 2 | depends on c.Backoff, also after the last | depends on c.Backoff"},
		{counted(4, fixed(sec, 2*sec, 4*sec)...), "4 | 4 | 1s, 2s, 4s | 7s"},
		{counted(3, fixed(-sec, 90*sec)...), "3 | 3 | 0s, 1m30s | 1m30s"},
		{with(counted(3, fixed(sec, 2*sec)...), func(p *retry.Path) { p.Schedule.Final = between(4*sec, 4*sec) }), "3 | 3 | 1s, 2s, 4s after the last | 7s"},
		{counted(4, between(sec, 2*sec), between(2*sec, 3*sec), between(4*sec, 5*sec)), "4 | 4 | 1s, 2s, 4s, +0-1s | 10s"},
		{counted(3, between(250*ms, 750*ms), between(375*ms, 1125*ms)), "3 | 3 | 500ms, 750ms, ±50% | 1.88s"},
		{counted(3, between(sec, 1100*ms), between(3*sec, 3300*ms)), "3 | 3 | 1s, 3s, +0-10% | 4.4s"},
		{counted(3, between(0, sec), between(0, 2*sec)), "3 | 3 | 0-1s, 0-2s | 3s"},
		{counted(8, fixed(sec, 2*sec, 3*sec, 4*sec, 5*sec, 6*sec, 7*sec)...), "8 | 8 | 1s, 2s, 3s, …, 7s | 28s"},
		{with(counted(1802, fixed(sec, 2*sec, 2*sec)...), func(p *retry.Path) { p.Schedule.Steady = true }), "1802 | 1802 | 1s, 2s x1800 | 1h0m1s"},
		{counted(100, fixed(sec, 2*sec)...), "100 | 100 | 1s, 2s, … | unknown"},
		{counted(3, fixed(1<<62, 1<<62)...), "3 | 3 | 146 years x2 | unbounded"},
		{with(counted(3, delay, delay), func(p *retry.Path) { p.Schedule.Growth = retry.Exponential }), "3 | 3 | depends on c.Delay, exponential, jittered | depends on c.Delay"},
		{advised(), "3 | 3 | Retry-After | Retry-After"},
		{counted(0), "unknown | unknown | unknown | unknown"},
		{bySetting(steady(fixed(sec))), "depends on c.Tries | depends on c.Tries | 1s each | depends on c.Tries"},
		{steady(fixed(sec, sec)), "unbounded | unbounded | 1s each | unbounded"},
		{steady(fixed(sec), retry.Bound{Kind: retry.Undecided}), "unknown | unknown | 1s each | unknown"},
		{steady(fixed(sec), retry.Bound{Kind: retry.Cancellation}), "until cancelled | until cancelled | 1s each | until cancelled"},
		{steady(fixed(sec), deadline(time.Hour), deadline(time.Minute)), "until 1m | until 1m | 1s each | until 1m"},
		{with(steady(fixed(sec), deadline(time.Minute)), func(p *retry.Path) { p.Attempts.N = 10 }), "10 | 10 | 1s x9 | 9s"},
		{with(steady(fixed(sec), deadline(time.Minute)), func(p *retry.Path) { p.Attempts.N = 100 }), "until 1m | until 1m | 1s each | until 1m"},
		{nestedPath(retry.Count{N: 3}), "2 | 6 | 1m | 1m6s"},
		{nestedPath(retry.Count{Setting: "n"}), "2 | depends on n | 1m | depends on n"},
	} {
		b := behaviorOf(test.path)
		got := strings.Join([]string{countText(b.attempts), countText(b.totalAttempts()), b.waitsText(), durationText(b.maxWait())}, " | ")
		if got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestFailuresText(t *testing.T) {
	for want, failures := range map[string][]retry.Failure{
		"errors, 429, 5xx":      {{Status: 503}, {Status: 500}, {Status: 429}, {}, {Class: trace.Timeout}},
		"4xx, 429":              {{Status: 400}, {Status: 404}, {Status: 429}},
		"500, 503":              {{Status: 500, Named: true}, {Status: 503, Named: true}},
		"Unavailable, timeouts": {{Class: trace.Timeout}, {Code: "Unavailable"}},
		"some errors":           {{Narrowed: true}, {Class: trace.Particular}},
	} {
		if got := strings.Join(failuresText(failures), ", "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKeyUse(t *testing.T) {
	key := retry.Field{Name: "key"}
	for _, test := range []struct {
		request retry.Request
		want    keyUse
	}{
		{retry.Request{Method: "PUT"}, noKeyNeeded},
		{retry.Request{Method: "POST", Fields: []retry.Field{{Name: "Accept"}}}, keyMissing},
		{retry.Request{Method: "POST", Fields: []retry.Field{key}}, keyed},
		{retry.Request{Method: "PATCH", Fields: []retry.Field{{Name: "key", Fresh: true}}}, keyChanges},
		{retry.Request{Method: "POST", Idempotent: true}, declaredIdempotent},
		{retry.Request{Method: "POST", OpenHeaders: true}, keyUnknown},
		{retry.Request{Method: "PATCH", Fields: []retry.Field{{Name: "If-Match", Header: true, Fresh: true}}}, keyed},
		{retry.Request{}, keyUnknown},
	} {
		if got := keyUseOf([]*retry.Path{{Op: retry.Operation{Requests: []retry.Request{test.request}}}}, []string{key.Name}); got != test.want {
			t.Errorf("%+v: got %v, want %v", test.request, got, test.want)
		}
	}
}

func TestVerdict(t *testing.T) {
	delay := retry.Gap{{Span: retry.Span{Setting: "c.Delay"}}}
	for _, test := range []struct {
		name           string
		path           *retry.Path
		clients, burst int
		want           verdict
	}{
		{"immediate, in the burst", counted(3, nil, nil), 1, 3, within},
		{"immediate, over the burst", counted(3, nil, nil), 1, 2, exceeds},
		{"endless and immediate", steady(fixed(0)), 1, 1e9, exceeds},
		{"endless at the rate", steady(fixed(sec)), 1, 1, within},
		{"endless, two clients", steady(fixed(sec)), 2, 60, exceeds},
		{"the deadline comes first", steady(fixed(sec), deadline(30*sec)), 2, 60, within},
		{"the deadline comes late", steady(fixed(sec), deadline(time.Hour)), 2, 60, exceeds},
		{"in step", counted(2, fixed(time.Minute)...), 10, 5, exceeds},
		{"spread by jitter", counted(2, between(0, time.Minute)), 10, 5, mayExceed},
		{"too little jitter", counted(2, between(0, sec)), 10, 5, exceeds},
		{"unknown waits, in the burst", counted(3, delay, delay), 1, 3, within},
		{"unknown waits, over the burst", counted(3, delay, delay), 1, 2, undecided},
		{"unknown count, slow", bySetting(steady(fixed(sec))), 1, 1, within},
		{"unknown count, fast", bySetting(steady(fixed(ms))), 1, 60, undecided},
		{"nested, at the rate", nestedPath(retry.Count{N: 3}), 1, 1, within},
		{"nested, over the rate", nestedPath(retry.Count{N: 3}), 2, 2, exceeds},
		{"the server sets the pace", advised(), 100, 1, within},
		{"local", with(steady(fixed(0)), func(p *retry.Path) { p.Op.Remote = false }), 1, 1, noVerdict},
	} {
		q := quota.Quota{Rate: quota.Rate{Requests: 60, Per: time.Minute}, Clients: test.clients, Burst: test.burst}
		if got := policiesOf([]*retry.Path{test.path})[0].against(q); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
