package classify

import (
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file works out what ends the retrying, and after how many attempts.

func boundOf(test trace.Value) retry.Bound {
	switch from := test.From; {
	case from.Has(origin.Clock):
		if test.Distance != nil {
			return retry.Bound{Kind: retry.Deadline, Limit: spanOf(*test.Distance)}
		}
		return retry.Bound{Kind: retry.Deadline}
	case from.Has(origin.Counter):
		return retry.Bound{Kind: retry.Counted}
	case from.Has(origin.Cancel), from.Has(origin.Shared) && !from.Has(origin.Unseen|origin.Answer|origin.Item):
		return retry.Bound{Kind: retry.Cancellation}
	}
	return retry.Bound{Kind: retry.Undecided}
}

// endingForks returns the tests that can end a trace in which counters decide nothing.
func (o *operation) endingForks(free *trace.Trace) []trace.Event {
	if !free.Repeats() {
		return nil
	}
	idle := forks(free.Idle)
	return filter(forks(free.Last().Before), func(e trace.Event) bool {
		if other := find(idle, at(e.At)); other != nil {
			e.Ways |= other.Ways
		}
		switch {
		case !e.Value.From.Has(origin.Counter|origin.Clock|origin.Cancel) && (o.isWorkings(e) || e.Value.From.Has(origin.Index)):
			return false // it only steers the workings of the operation, or another loop
		case isSignal(e.Value):
			return e.Ways == trace.WhenFalse
		}
		return steers(e) || leavesBy(free, at(e.At))
	})
}

// paceOf returns a path with the bounds, the count and the waits of a trial, or
// the reason why it is no retry.
func (o *operation) paceOf(trial *trace.Trial) (*retry.Path, string) {
	t := trial.Real
	p := &retry.Path{Trial: trial, Turn: o.turnOf(t), ByDefault: restsOnDefault(t)}
	tests, undecided := o.endingForks(trial.Free), forks(t.Last().Before)

	// A count that the real run could not decide depends on a setting.
	var open *trace.Value
	for _, test := range tests {
		b := boundOf(test.Value)
		b.Place, b.Inner = o.site.PlaceOf(test.At), o.isWorkings(test)
		if p.Bounds = append(p.Bounds, b); b.Kind == retry.Counted && slices.ContainsFunc(undecided, at(test.At)) {
			open = &test.Value
		}
	}
	switch {
	case open == nil && t.Ended:
		p.Attempts.N = len(t.Attempts)
	case open == nil:
		p.Attempts.N = extrapolate(t, tests)
	case o.site.Form == trace.ClientSend && open.From.Has(origin.Unseen):
		return nil, "the client is made out of sight, and may not retry at all"
	case open.From.Has(origin.Length) && (t.Attempts[1].Change.From.Has(origin.Pick) || !has(firstGap(t), trace.Wait)):
		return nil, "it tries each of some endpoints once"
	case !open.From.Has(origin.Unit): // a limit on a growing wait ends the attempts too, but is not their number
		p.Attempts.Setting = open.Name
	}
	if p.Attempts.N > 0 && o.startsAfterAttempt(t) {
		p.Attempts.N++
	}
	if retests(t) || drifts(trial.Free) || leavesBy(trial.Free, testsReceived) {
		p.Bounds = append(p.Bounds, retry.Bound{Kind: retry.Undecided})
	}
	if !p.Bounded(retry.Cancellation) {
		p.Bounds = append(p.Bounds, o.stopsBetweenAttempts(trial.Free)...)
	}
	if t.Ended && !p.Bounded(retry.Counted) {
		p.Bounds = append(p.Bounds, retry.Bound{Kind: retry.Counted})
	}
	if test := idleLimit(trial.Free); test != nil {
		p.IdleLimit = o.site.PlaceOf(test.At)
	}
	p.Schedule = o.scheduleOf(trial, p.Attempts)
	return p, ""
}

// stopsBetweenAttempts returns the ways out of rounds that make no attempt, as when
// another case of a select finds its channel closed.
func (o *operation) stopsBetweenAttempts(free *trace.Trace) (stops []retry.Bound) {
	for _, test := range forks(free.Idle) {
		if b := boundOf(test.Value); b.Kind == retry.Cancellation && test.At.Own && leavesBy(free, at(test.At)) {
			b.Place = o.site.PlaceOf(test.At)
			stops = append(stops, b)
		}
	}
	return stops
}

// restsOnDefault reports whether a constant that callers could set otherwise shapes a trace.
func restsOnDefault(t *trace.Trace) bool {
	return slices.ContainsFunc(firstGap(t), func(e trace.Event) bool {
		return (e.Kind == trace.Wait || e.Kind == trace.Branch) && e.Value.From.Has(origin.Default)
	})
}

// idleLimit returns a test that is built like a bound and can never end the retrying:
// of a number that stands still, or of a timeout that starts anew in each round.
func idleLimit(free *trace.Trace) *trace.Event {
	gap := free.Attempts[min(len(free.Attempts), firstAttempts)-1].Before
	return find(gap, func(e trace.Event) bool {
		testsStatus := func(other trace.Event) bool { return other.Kind == trace.Compare && other.At.Line == e.At.Line }
		return guards(e) && e.Value.Shape == trace.Fresh || testsPlainLimit(e) && !slices.ContainsFunc(gap, testsStatus)
	})
}

// guards reports whether a test in the site's own code is a way out that is not taken.
func guards(e trace.Event) bool { return e.Guards && e.At.Own && steers(e) }

// testsPlainLimit reports whether such a test is of a number that nothing is known to change.
func testsPlainLimit(e trace.Event) bool {
	const aboutOthers = origin.Varying | origin.Failure | origin.Status | origin.Advice | origin.Unit | origin.Length
	return guards(e) && e.Value.Shape == trace.Limit && !e.Value.From.Has(aboutOthers)
}

// retests reports whether a test that was open at first has come to depend on the failure.
func retests(t *trace.Trace) bool {
	open := map[*trace.Location]bool{}
	for _, e := range slices.Concat(t.Attempts[0].Before, firstGaps(t)) {
		switch {
		case e.Kind != trace.Branch:
		case !e.Value.Known:
			open[e.At] = true
		case e.Value.From.Has(origin.Failure) && open[e.At]:
			return true
		}
	}
	return false
}

// drifts reports whether a way out is guarded by a number that differs from round to
// round by no known cause, as a count does that travels in a header.
func drifts(free *trace.Trace) bool {
	if len(free.Attempts) < firstAttempts {
		return false
	}
	earlier := free.Attempts[firstAttempts-2].Before
	return slices.ContainsFunc(free.Attempts[firstAttempts-1].Before, func(e trace.Event) bool {
		differs := func(old trace.Event) bool { return old.Kind == e.Kind && old.At == e.At && old.Value.ID != e.Value.ID }
		return testsPlainLimit(e) && !e.Value.Known && slices.ContainsFunc(earlier, differs)
	})
}

// testsReceived reports whether the site's own code tests what came over a channel.
func testsReceived(e trace.Event) bool {
	return !isSignal(e.Value) && e.Value.From.Has(origin.Item) && e.Value.From.Has(origin.Shared) && e.At.Own
}

// startsAfterAttempt reports whether the loop is entered only once a first attempt,
// written out ahead of it, has failed.
func (o *operation) startsAfterAttempt(t *trace.Trace) bool {
	return o.TriedBefore && o.kind == retry.Retry && slices.ContainsFunc(t.Exits, func(e trace.Exit) bool { return e.After == 0 })
}

// extrapolate returns the attempts after which a counter reaches its limit, or 0.
func extrapolate(t *trace.Trace, tests []trace.Event) (attempts int) {
	const most = 1 << 30
	k := len(t.Attempts) - 1
	for _, test := range tests {
		distance := func(i int) float64 {
			e := find(t.Attempts[max(i, 0)].Before, func(e trace.Event) bool { return e.At == test.At && e.Value.Distance != nil })
			if e == nil || !e.Value.Distance.Known {
				return math.NaN()
			}
			return e.Value.Distance.Min
		}
		now := distance(k)
		step := distance(k-1) - now
		if boundOf(test.Value).Kind == retry.Counted && step == distance(k-2)-distance(k-1) && now/step >= 0 && now/step < most {
			if n := k + int(math.Ceil(now/step)); attempts == 0 || n < attempts {
				attempts = n
			}
		}
	}
	return attempts
}

// addWaysOut gives the paths the bounds that the operation's own error brings about:
// a failure that repeats may in time become one that does not.
func (o *operation) addWaysOut(paths []*retry.Path) {
	var ends []retry.Bound
	expires := false
	for _, t := range o.Failures {
		if t.Real.Repeats() {
			continue
		}
		if b, ok := o.wayOut(t); ok {
			ends = append(ends, b)
		}
		expires = expires || len(t.Conditions) > 0 && t.Conditions[len(t.Conditions)-1].Expiry
	}
	undecided := retry.Bound{Kind: retry.Undecided}
	if slices.ContainsFunc(o.Untried, mayStop) {
		ends = append(ends, undecided)
	}
	if o.NamesCancellation && (o.Context == nil || o.Context.Shape != trace.Nil) {
		ends = append(ends, retry.Bound{Kind: retry.Cancellation})
	}
	for _, p := range paths {
		f := p.Failure
		isGeneral := f.Status != 0 || f.Class == trace.AnyError || f.Class == trace.Transient || f.Code != ""
		if isGeneral {
			p.Bounds = append(p.Bounds, ends...)
		}
		if isGeneral && f.Narrowed && expires || !isGeneral && (len(ends) > 0 || expires) {
			p.Bounds = append(p.Bounds, undecided)
		}
	}
}

// wayOut returns the bound that a failure which does not repeat sets on the others.
func (o *operation) wayOut(t *trace.Trial) (b retry.Bound, ok bool) {
	hasDeadline := o.Context != nil && o.Context.From.Has(origin.Clock)
	if len(t.Conditions) == 0 {
		if hasDeadline && len(t.Statuses) == 0 {
			return boundOf(*o.Context), true
		}
		return b, false
	}
	last, class := t.Conditions[len(t.Conditions)-1], classOf(t.Conditions)
	switch {
	case t.Parent == nil || !t.Parent.Real.Repeats(), last.Hook, last.Context && o.Context != nil && o.Context.Shape == trace.Nil:
		return b, false
	case hasDeadline && (class == trace.Timeout || class == trace.Stopped):
		b = boundOf(*o.Context)
	case class == trace.Stopped, class == trace.Timeout && last.Context:
		b.Kind = retry.Cancellation
	default:
		return b, false
	}
	b.Place = o.site.PlaceOf(last.At)
	return b, true
}

// mayStop reports whether an outcome is one on which sites tend to give up.
func mayStop(o trace.Outcome) bool {
	class := classOf(o.Conditions)
	return class == trace.Stopped || class == trace.Timeout || class == trace.AnyError
}
