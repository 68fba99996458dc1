package classify

import (
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A countedRetry is the traces of a loop that makes three attempts with a second after
// each, and then returns the error. Each test changes what it is about.
type countedRetry struct {
	site    *trace.Site
	op      *trace.Operation
	failure *trace.Trace
}

func newCountedRetry() countedRetry {
	succeeded := trace.Exit{After: 1, Returns: []trace.Return{returning(nilResult)}}
	success := &trace.Trace{Attempts: make([]trace.Attempt, 1), Exits: []trace.Exit{succeeded}, Ended: true}
	failure := roundsOfThree(sleepOf(time.Second))
	failure.Exits[0].Returns = []trace.Return{returning(errorResult)}
	op := &trace.Operation{
		Name: "op", At: ownLine(2), Reach: trace.Remote,
		Success:  &trace.Trial{Outcome: trace.Outcome{Succeeds: true}, Real: success, Free: success},
		Failures: []*trace.Trial{{Real: failure, Free: failure}},
	}
	return countedRetry{&trace.Site{Start: ownLine(1), Loop: ownLine(1), Operations: []*trace.Operation{op}}, op, failure}
}

func (c countedRetry) endings() retry.Endings { return Site(c.site).Endings }

// roundsOfThree returns a run that ends after three attempts, with these events after each.
func roundsOfThree(events ...trace.Event) *trace.Trace {
	attempts := []trace.Attempt{{}, {Before: events}, {Before: events}}
	return &trace.Trace{Attempts: attempts, Exits: []trace.Exit{{After: 3, Events: events}}, Ended: true}
}

func ownLine(n int) *trace.Location { return &trace.Location{File: "a.go", Line: n, Own: true} }

func sleepOf(d time.Duration) trace.Event {
	return trace.Event{Kind: trace.Wait, At: ownLine(3), Value: trace.Value{Shape: trace.Number, Known: true, Min: float64(d), Max: float64(d)}}
}

func returning(results ...trace.Result) trace.Return {
	return trace.Return{At: ownLine(9), Results: results, Fallible: true}
}

var (
	nilResult   = trace.Result{Value: trace.Value{Shape: trace.Nil, ID: 1}, Zero: true}
	errorResult = trace.Result{Value: trace.Value{Shape: trace.Error, ID: 2, From: origin.Failure}}
)

func TestLostFailure(t *testing.T) {
	var (
		answer   = trace.Result{Value: trace.Value{ID: 3, From: origin.Answer}}
		response = trace.Result{Value: trace.Value{ID: 4, From: origin.Failure}}
		written  = trace.Result{Value: nilResult.Value, Zero: true, Literal: true}
	)
	after := func(kind trace.Kind) trace.Return {
		r := returning(nilResult, nilResult)
		r.Events = []trace.Event{{Kind: kind, At: ownLine(8)}}
		return r
	}
	for _, test := range []struct {
		name    string
		returns []trace.Return
		lost    bool
	}{
		{"a nil error", []trace.Return{returning(nilResult, nilResult)}, true},
		{"a nil error after a log", []trace.Return{after(trace.Log)}, true},
		{"the error", []trace.Return{returning(nilResult, errorResult)}, false},
		{"the error on one way", []trace.Return{returning(nilResult, nilResult), returning(nilResult, errorResult)}, false},
		{"a way that is not followed", []trace.Return{returning(nilResult, nilResult), {}}, false},
		{"the failed response", []trace.Return{returning(response, nilResult)}, false},
		{"a nil that is written out", []trace.Return{returning(written, nilResult)}, false},
		{"a fallback", []trace.Return{after(trace.Outlet)}, false},
		{"a store", []trace.Return{after(trace.Write)}, false},
		{"no return", nil, false},
	} {
		c := newCountedRetry()
		c.op.Success.Real.Exits[0].Returns = []trace.Return{returning(answer, nilResult)}
		c.failure.Exits[0].Returns = test.returns
		if got := c.endings().Lost; (len(got) > 0) != test.lost {
			t.Errorf("%s: got %v, want lost = %t", test.name, got, test.lost)
		}
	}
}

func TestSpentContext(t *testing.T) {
	const deadline = origin.Cancel | origin.Clock
	for _, test := range []struct {
		name string
		from origin.Set
		wait time.Duration
		want []retry.SpentKind
	}{
		{"a timeout and 1s in all", deadline, 500 * time.Millisecond, []retry.SpentKind{retry.SharedTimeout}},
		{"a timeout and less", deadline, 499 * time.Millisecond, nil},
		{"cancellation and 10s in all", origin.Cancel, 5 * time.Second, []retry.SpentKind{retry.Lingers}},
		{"cancellation and less", origin.Cancel, 4 * time.Second, nil},
	} {
		c := newCountedRetry()
		*c.failure = *roundsOfThree(sleepOf(test.wait))
		c.op.Context, c.op.Cancelled = &trace.Value{Shape: trace.Done, From: test.from}, c.failure
		got := c.endings().Spent
		if len(got) != len(test.want) || len(got) > 0 && (got[0].Kind != test.want[0] || got[0].Waits != 2*test.wait) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestRepeatedSuccess(t *testing.T) {
	count := trace.Event{Kind: trace.Branch, At: ownLine(1), Ways: trace.WhenTrue, Value: trace.Value{Shape: trace.Limit, From: origin.Counter}}
	for _, test := range []struct {
		name     string
		events   []trace.Event
		repeated bool
	}{
		{"nothing follows", nil, true},
		{"a log follows", []trace.Event{{Kind: trace.Log, At: ownLine(5)}}, true},
		{"the answer is kept", []trace.Event{{Kind: trace.Keep, At: ownLine(5)}}, false},
		{"a new item is taken", []trace.Event{{Kind: trace.Take, At: ownLine(5)}}, false},
		{"it waits as after a failure", []trace.Event{sleepOf(time.Second)}, false},
	} {
		c := newCountedRetry()
		c.op.Success.Real, c.op.Success.Free = roundsOfThree(test.events...), roundsOfThree(append(test.events, count)...)
		if got := c.endings().Repeats; (len(got) > 0) != test.repeated {
			t.Errorf("%s: got %v, want repeated = %t", test.name, got, test.repeated)
		}
	}
}

func TestLeakedResponse(t *testing.T) {
	for _, test := range []struct {
		name              string
		opens, open, want bool
	}{
		{"left open", true, true, true},
		{"closed", true, false, false},
		{"an SDK's", false, true, false},
	} {
		c := newCountedRetry()
		c.op.OpensBody, c.failure.Attempts[1].Leaks = test.opens, test.open
		if got := c.endings().Leaks; (len(got) > 0) != test.want {
			t.Errorf("%s: got %v, want a leak = %t", test.name, got, test.want)
		}
	}
}

// A loop whose count is unknown seems to have every way out, and only some are possible.
func TestNilUseNeedsEveryWayOut(t *testing.T) {
	counted := &trace.Event{Kind: trace.Branch, At: ownLine(1), Value: trace.Value{Shape: trace.Limit, From: origin.Counter}}
	uses := trace.Exit{After: 1, Cause: counted, Returns: []trace.Return{{Events: []trace.Event{{Kind: trace.UseNil, At: ownLine(9)}}}}}
	for _, test := range []struct {
		name  string
		other trace.Exit
		want  bool
	}{
		{"each uses it", uses, true},
		{"one returns first", trace.Exit{After: 1, Cause: counted, Returns: []trace.Return{returning(errorResult)}}, false},
		{"one ends the program", trace.Exit{After: 1, Cause: counted, Fatal: true}, false},
	} {
		c := newCountedRetry()
		c.failure.Ended, c.failure.Exits = false, []trace.Exit{uses, test.other}
		if got := c.endings().NilUses; (len(got) > 0) != test.want {
			t.Errorf("%s: got %v, want a use = %t", test.name, got, test.want)
		}
	}
}

func TestLastWait(t *testing.T) {
	for _, test := range []struct {
		name string
		last []trace.Event
		want bool
	}{
		{"a sleep", []trace.Event{sleepOf(time.Second)}, true},
		{"a sleep of no length", []trace.Event{sleepOf(0)}, false},
		{"what only may wait", []trace.Event{{Kind: trace.Wait, Wait: trace.Opaque, At: ownLine(3)}}, false},
		{"a sleep, and then other work", []trace.Event{sleepOf(time.Second), {Kind: trace.Outlet, At: ownLine(2)}}, false},
		{"none", nil, false},
	} {
		c := newCountedRetry()
		c.failure.Exits[0].Events = test.last
		if got := c.endings().LastWaits; (len(got) > 0) != test.want {
			t.Errorf("%s: got %v, want a last wait = %t", test.name, got, test.want)
		}
	}
}
