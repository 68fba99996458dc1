package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/steps"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// listAssumptions lists what the failures of a site took for granted, and the
// calls on their way whose code is out of sight.
func (a *answer) listAssumptions(s *retry.Site) {
	var assumed []row
	var unseen grouping[string, string]
	at := func(l *trace.Location) string { return a.place(a.source.Position(l)) }
	for _, op := range s.Trace.Operations {
		if op.Reach == trace.Assumed {
			assumed = append(assumed, row{at(op.At), nameOf(op) + " is out of sight, and may reach a server"})
		}
		if len(op.Untried) > 0 {
			assumed = append(assumed, row{at(op.At), "there was no room to try " + untried(op)})
		}
		for _, e := range afterFailures(op) {
			switch e.Kind {
			case trace.Assume:
				assumed = append(assumed, row{at(e.At), e.Text})
			case trace.Unseen:
				if name := cmp.Or(e.Text, "a function value"); !slices.Contains(unseen.values[at(e.At)], name) {
					unseen.add(at(e.At), name)
				}
			}
		}
	}
	for _, p := range s.Paths {
		if p.Attempts.N == 0 && p.Attempts.Setting != "" {
			assumed = append(assumed, row{at(s.Trace.Loop), p.Attempts.Setting + " allows retries"})
		}
		for _, e := range p.Trial.Real.Attempts[1].Before {
			if text := settingBehind(e); text != "" {
				assumed = append(assumed, row{at(e.At), text})
			}
		}
	}
	a.table("Assumed:", assumed)

	var calls []row
	for _, place := range unseen.keys {
		calls = append(calls, row{place, strings.Join(unseen.values[place], ", ")})
	}
	a.table("Calls that are out of sight:", calls)
}

// settingBehind says what a wait or a test takes for granted of a value that callers can set.
func settingBehind(e trace.Event) string {
	switch {
	case e.Kind == trace.Wait && e.Value.From.Has(origin.Default):
		return "the wait keeps its default, which callers can change"
	case e.Kind == trace.Branch && e.Value.From.Has(origin.Default):
		return "what is tested keeps its default, which callers can change"
	case e.Kind == trace.Wait && e.Wait.Timed() && !e.Value.Known:
		return cmp.Or(e.Value.Name, "the wait") + " is positive"
	}
	return ""
}

func untried(op *trace.Operation) string {
	var failures []steps.Failure
	for _, outcome := range op.Untried {
		failures = append(failures, steps.FailuresOf(outcome)...)
	}
	return steps.Failures(failures...)
}

// afterFailures returns the events of all the failures of an operation.
func afterFailures(op *trace.Operation) (events []trace.Event) {
	for _, trial := range op.Failures {
		for _, attempt := range trial.Real.Attempts {
			events = append(events, attempt.Before...)
		}
		for _, exit := range trial.Real.Exits {
			events = append(events, exit.Events...)
		}
	}
	return events
}
