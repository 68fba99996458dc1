package classify_test

import (
	"go/token"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file has the words in which the tests write traces.

type events = []trace.Event

// The lines of the one site that all tests are about.
const (
	loopLine = iota + 1
	callLine
	testLine
	otherTestLine
	adviceLine
	waitLine
	endLine
)

var lines = func() (all [endLine]trace.Location) {
	for n := range all {
		all[n] = trace.Location{Package: "m", PackageName: "m", File: "a.go", Line: n, Pos: token.Pos(n), Func: "F", Own: true}
	}
	return all
}()

func line(n int) *trace.Location { return &lines[n] }

func duration(d time.Duration, from origin.Set) trace.Value {
	return trace.Value{Shape: trace.Number, From: from, Known: true, Min: float64(d), Max: float64(d)}
}

func sleep(d time.Duration, from origin.Set) trace.Event {
	return trace.Event{Kind: trace.Wait, Wait: trace.Sleep, At: line(waitLine), Value: duration(d, from)}
}

// undecided is a test of which only one way leads to the next attempt.
func undecided(n int, shape trace.Shape, from origin.Set) trace.Event {
	return trace.Event{Kind: trace.Branch, At: line(n), Value: trace.Value{Shape: shape, From: from}, Ways: trace.WhenFalse}
}

// bothWays makes a test one that the path goes on after, however it comes out.
func bothWays(test trace.Event) trace.Event {
	test.Ways = trace.BothWays
	return test
}

// errIsNil is the test by which a site tells success from failure.
func errIsNil(truth bool) trace.Event {
	return trace.Event{Kind: trace.Branch, At: line(callLine), Value: trace.Value{Shape: trace.Test, Known: true}, Ways: trace.WayOf(truth)}
}

func statusIs(n int, op token.Token, against int) trace.Event {
	return trace.Event{Kind: trace.Compare, At: line(n), Status: trace.StatusTest{Op: op, Against: against}}
}

// leaves is a run with one attempt.
func leaves() *trace.Trace {
	return &trace.Trace{Attempts: make([]trace.Attempt, 1), Exits: []trace.Exit{{After: 1}}, Ended: true}
}

// rounds is a run with these events between its attempts, which was followed no further.
func rounds(gaps ...events) *trace.Trace {
	t := &trace.Trace{Attempts: make([]trace.Attempt, 1)}
	for _, gap := range gaps {
		t.Attempts = append(t.Attempts, trace.Attempt{Before: gap})
	}
	return t
}

// repeats is a run whose rounds are all alike.
func repeats(gap ...trace.Event) *trace.Trace {
	t := rounds(gap, gap)
	t.Steady = true
	return t
}

// ending makes the last attempt of a run the last there is.
func ending(t *trace.Trace, after ...trace.Event) *trace.Trace {
	t.Ended, t.Steady = true, false
	t.Exits = append(t.Exits, trace.Exit{After: len(t.Attempts), Events: after})
	return t
}

// until is a run that repeats as long as a test fails.
func until(test trace.Event, gap ...trace.Event) *trace.Trace {
	t := repeats(append(events{test}, gap...)...)
	test.Ways = trace.WhenTrue
	t.Exits = []trace.Exit{{After: 1, Cause: &test}}
	return t
}

// changing gives each later attempt of a run new inputs.
func changing(t *trace.Trace, from origin.Set) *trace.Trace {
	for i := 1; i < len(t.Attempts); i++ {
		t.Attempts[i].Change = trace.Change{From: from, Some: true}
	}
	return t
}

// trial is the runs under an error, or under some statuses, where no counter matters.
func trial(t *trace.Trace, statuses ...int) *trace.Trial {
	return &trace.Trial{Outcome: trace.Outcome{Statuses: statuses}, Real: t, Free: t}
}

// meeting makes the failure of a trial one that passes some tests.
func meeting(t *trace.Trial, conditions ...trace.Condition) *trace.Trial {
	for _, c := range conditions {
		c.At = line(testLine)
		t.Conditions = append(t.Conditions, c)
	}
	return t
}

// loop is a site with one remote operation.
func loop(success *trace.Trace, failures ...*trace.Trial) *trace.Site {
	op := &trace.Operation{Name: "op", At: line(callLine), Reach: trace.Remote, Success: trial(success), Failures: failures}
	op.Success.Succeeds = true
	return &trace.Site{Pos: loopLine, End: endLine, Func: "F", Start: line(loopLine), Loop: line(loopLine), Operations: []*trace.Operation{op}}
}

// retrying is a loop that success leaves.
func retrying(failures ...*trace.Trial) *trace.Site { return loop(leaves(), failures...) }

// with changes the operation of a site.
func with(s *trace.Site, change func(*trace.Operation)) *trace.Site {
	change(s.Operations[0])
	return s
}

// onlyPath classifies a site in which one failure goes round.
func onlyPath(t *testing.T, s *trace.Site) *retry.Path {
	t.Helper()
	site := classify.Site(s)
	if len(site.Paths) != 1 {
		t.Fatalf("got %d paths, want one; dismissed: %v", len(site.Paths), site.Dismissed)
	}
	return site.Paths[0]
}
