package classify

import (
	"slices"

	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file picks events out of traces.

// firstAttempts is how many attempts of a trace have all their events.
const firstAttempts = 3

func is(kind trace.Kind) func(trace.Event) bool {
	return func(e trace.Event) bool { return e.Kind == kind }
}

func has(events []trace.Event, kind trace.Kind) bool { return slices.ContainsFunc(events, is(kind)) }

func find(events []trace.Event, test func(trace.Event) bool) *trace.Event {
	if i := slices.IndexFunc(events, test); i >= 0 {
		return &events[i]
	}
	return nil
}

func filter(events []trace.Event, test func(trace.Event) bool) (passed []trace.Event) {
	for _, e := range events {
		if test(e) {
			passed = append(passed, e)
		}
	}
	return passed
}

func at(l *trace.Location) func(trace.Event) bool {
	return func(e trace.Event) bool { return e.At == l }
}

// firstGap returns the events between the first two attempts.
func firstGap(t *trace.Trace) []trace.Event { return t.Attempts[1].Before }

// firstGaps returns the events between the first attempts.
func firstGaps(t *trace.Trace) []trace.Event { return slices.Concat(gapsBetween(t)...) }

func gapsBetween(t *trace.Trace) (gaps [][]trace.Event) {
	for i := 1; i < min(len(t.Attempts), firstAttempts); i++ {
		gaps = append(gaps, t.Attempts[i].Before)
	}
	return gaps
}

// early returns the events that follow the first attempts, whichever way they lead.
func early(t *trace.Trace) []trace.Event {
	parts := gapsBetween(t)
	for _, exit := range t.Exits {
		if exit.After > 0 {
			parts = append(parts, exit.Events)
		}
	}
	return slices.Concat(parts...)
}

// forks returns the tests that can come out differently in time, each once, with
// all the ways that it has gone.
func forks(events []trace.Event) (tests []trace.Event) {
	for _, e := range events {
		if e.Kind != trace.Branch || e.Value.Known || !e.Value.From.Has(origin.Varying) && !isSignal(e.Value) {
			continue
		}
		if old := find(tests, at(e.At)); old != nil {
			old.Ways |= e.Ways
		} else {
			tests = append(tests, e)
		}
	}
	return tests
}

func isSignal(v trace.Value) bool { return v.Shape == trace.Done || v.Shape == trace.Alarm }

// steers reports whether only one way of a test leads on.
func steers(e trace.Event) bool { return e.Ways != trace.BothWays }

// leavesBy reports whether some undecided test that passes the filter leads out of the site.
func leavesBy(t *trace.Trace, test func(trace.Event) bool) bool {
	return slices.ContainsFunc(t.Exits, func(exit trace.Exit) bool { return exit.Cause != nil && test(*exit.Cause) })
}

func derivesFrom(from origin.Set) func(trace.Event) bool {
	return func(e trace.Event) bool { return e.Value.From.Has(from) }
}

// isWorkings reports whether an event happens within the site's call of the operation.
func (o *operation) isWorkings(e trace.Event) bool {
	call := e.At.OwnCall()
	return call != nil && call == o.At.OwnCall()
}
