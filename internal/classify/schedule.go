package classify

import (
	"math"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file works out how long a path waits, and how that grows.

func (o *operation) scheduleOf(trial *trace.Trial, attempts retry.Count) retry.Schedule {
	t := trial.Real
	s := retry.Schedule{Gaps: o.gapsOf(t), Complete: t.Ended, Steady: t.Steady}
	s.Growth, s.Capped = growthOf(trial.Free)
	s.Capped = (s.Capped || s.Steady) && !runsAway(s.Gaps)
	s.Polls = s.Growth == retry.Exponential && o.pollsAlike(t)
	switch {
	case t.Ended:
		s.Final = o.longestGap(t, func(e trace.Exit) bool { return e.After == len(t.Attempts) && e.Cause == nil })
	case attempts.N > 0 && s.Steady:
		// It was not followed to its end, where it waits as often as the free run does.
		last := s.Gaps[len(s.Gaps)-1]
		free := o.longestGap(trial.Free, func(e trace.Exit) bool {
			return e.After > 0 && e.Cause != nil && e.Cause.Value.From.Has(origin.Counter)
		})
		s.Final = last[:min(len(last), len(free))]
	}
	return s
}

// longestGap returns the waits of the one that waits most often, among some exits.
func (o *operation) longestGap(t *trace.Trace, among func(trace.Exit) bool) (longest retry.Gap) {
	for _, exit := range t.Exits {
		if gap := o.gapOf(exit.Events); among(exit) && len(gap) > len(longest) {
			longest = gap
		}
	}
	return longest
}

func (o *operation) gapsOf(t *trace.Trace) (gaps []retry.Gap) {
	for i, a := range t.Attempts {
		if i > 0 || has(a.Before, trace.Wait) && o.startsAfterAttempt(t) {
			gaps = append(gaps, o.gapOf(a.Before))
		}
	}
	return gaps
}

func (o *operation) gapOf(events []trace.Event) (gap retry.Gap) {
	waits := filter(events, is(trace.Wait))
	for _, e := range waits {
		outlasts := func(other trace.Event) bool {
			return other.Wait != trace.Tick && other.Wait.Timed() && other.Value.Known && other.Value.Min >= e.Value.Max
		}
		if e.Wait == trace.Tick && e.Value.Known && slices.ContainsFunc(waits, outlasts) {
			continue // the tick is there by the time that it is asked for
		}
		// Its length is settled above the helpers that are only handed it.
		chosen := e.At
		for !chosen.Own && chosen.Relays && chosen.Code != trace.Model {
			chosen = chosen.Caller
		}
		from := e.Value.From
		gap = append(gap, retry.Wait{
			Kind: e.Wait, Span: spanOf(e.Value), Inner: e.Inner, Place: o.site.PlaceOf(e.At), Chosen: o.site.PlaceOf(chosen),
			Random: from.Has(origin.Random) || e.Wait.Timed() && from.Has(origin.Unseen), Drawn: from.Has(origin.Random),
			Advised: from.Has(origin.Advice | origin.Failure),
		})
	}
	return gap
}

func hasLength(wait trace.Event) bool { return wait.Value.Shape == trace.Number }

func spanOf(length trace.Value) retry.Span {
	if !length.Known {
		return retry.Span{Setting: length.Name}
	}
	span := retry.Span{Known: true, Min: trace.Duration(length.Min), Max: trace.Duration(length.Max)}
	if span.Min != span.Max && span.Max%1000 == 999 {
		span.Max++ // a draw from [0, n) reads better as 0 to n
	}
	return span
}

// runsAway reports whether waits grow past any length that someone would set
// for a cap, which shows that what looked like one is none.
func runsAway(gaps []retry.Gap) bool {
	const month = 30 * 24 * time.Hour
	return slices.ContainsFunc(gaps, func(g retry.Gap) bool { return g.Total().Min > month })
}

// pollsAlike reports whether a good answer that says "not yet" gets the same waits as a failure.
func (o *operation) pollsAlike(failure *trace.Trace) bool {
	success := o.Success.Real
	if o.kind != retry.Poll || o.Hook || min(len(success.Attempts), len(failure.Attempts)) < firstAttempts {
		return false
	}
	isAlike := func(a, b trace.Event) bool { return a.At == b.At && a.Value.Max == b.Value.Max }
	return slices.EqualFunc(ownWaits(success.Attempts[firstAttempts-1]), ownWaits(failure.Attempts[firstAttempts-1]), isAlike)
}

// ownWaits returns the waits before an attempt that have a length, but for those of inner sites.
// What is seen of a timed wait stands, whatever a call out of sight may add.
func ownWaits(a trace.Attempt) []trace.Event {
	waits := filter(a.Before, func(e trace.Event) bool { return e.Kind == trace.Wait && !e.Inner && hasLength(e) })
	if timed := filter(waits, func(e trace.Event) bool { return e.Wait.Timed() }); len(timed) > 0 {
		return timed
	}
	return waits
}

// totalOf adds up some waits.
func totalOf(waits []trace.Event) trace.Value {
	total := trace.Value{Known: true}
	for _, e := range waits {
		total.Known = total.Known && e.Value.Known
		total.Min, total.Max, total.From = total.Min+e.Value.Min, total.Max+e.Value.Max, total.From|e.Value.From
	}
	return total
}

// growthOf tells how the waits grow in a trace that is free of caps.
func growthOf(free *trace.Trace) (growth retry.Growth, capped bool) {
	var lengths []float64
	var from origin.Set
	for _, a := range free.Attempts[min(1, len(free.Attempts)):] {
		if waits := ownWaits(a); len(waits) > 0 {
			total := totalOf(waits)
			lengths, from = append(lengths, total.Max), from|total.From
		}
	}
	capped = from.Has(origin.Cap | origin.Table)
	for len(lengths) > 0 && lengths[0] == 0 && slices.Max(lengths) > 0 {
		lengths = lengths[1:]
	}
	rising := 1
	for rising < len(lengths) && lengths[rising] > lengths[rising-1] {
		rising++
	}
	switch table := from.Has(origin.Table); {
	case len(lengths) < 2 || from.Has(origin.Unseen|origin.Clock|origin.Failure|origin.Answer|origin.Advice):
	case slices.Min(lengths) == slices.Max(lengths):
		if !from.Has(origin.Shared) {
			return retry.Constant, capped
		}
	case multiplying(lengths[:rising], table), rising == 1 && multiplying(lengths[1:], table):
		return retry.Exponential, capped
	case rising > 1:
		return retry.Polynomial, capped
	}
	return retry.UnknownGrowth, capped
}

// multiplying reports whether rising numbers grow by a factor, with or without
// a constant added. Those of a table need only nearly double.
func multiplying(x []float64, table bool) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= 0.015*math.Abs(b) }
	n := len(x)
	if n < 3 || !slices.IsSorted(x) || x[n-2] == x[n-1] {
		return false
	}
	doubles := table
	for i := range n - 1 {
		doubles = doubles && x[i+1] >= 1.9*x[i]
	}
	if doubles {
		return true
	}
	if n == 3 {
		return near(x[2]/x[1], x[1]/x[0]) && x[2]-x[1] > 1.05*(x[1]-x[0])
	}
	a, b, c := x[n-3]-x[n-4], x[n-2]-x[n-3], x[n-1]-x[n-2]
	fibonacci := near(x[n-1], x[n-2]+x[n-3]) && near(x[n-2], x[n-3]+x[n-4])
	return fibonacci || b > 1.005*a && near(c/b, b/a) && !near(c-b, b-a) || near(x[n-1]/x[n-2], x[n-3]/x[n-4]) && c > 1.005*b
}
