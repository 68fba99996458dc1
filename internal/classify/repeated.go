package classify

import (
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file finds the counted loops that are built as retries, and do not leave on success.

// addRepeatedSuccess adds the operation to the site's endings, if it is run again for nothing.
func (o *operation) addRepeatedSuccess() {
	if o.site.Form.IsCall() || len(o.Failures) == 0 || !o.repeatsInVain() {
		return
	}
	p, reason := o.paceOf(o.Success)
	if reason != "" || !p.Bounded(retry.Counted) || p.Bounded(retry.Deadline, retry.Undecided) {
		return
	}
	p.Op = o.describe(o.Success.Real, retry.Failure{})
	grows := p.Schedule.Growth == retry.Polynomial || p.Schedule.Growth == retry.Exponential
	waits := func(t *trace.Trace) bool { return len(ownWaits(t.Attempts[1])) > 0 }

	goesRound := false
	for _, failure := range o.Failures {
		switch t := failure.Real; {
		case !t.Repeats():
		case waits(t) && !waits(o.Success.Real) && (t.Ended || slices.ContainsFunc(o.endingForks(failure.Free), o.countsEveryRound)):
			o.site.Endings.Repeats = append(o.site.Endings.Repeats, retry.RepeatedSuccess{Path: p})
			return
		case len(failure.Statuses) == 0 && !o.isAbsorbed(failure):
			goesRound = true
		}
	}
	if grows && !goesRound {
		o.site.Endings.Repeats = append(o.site.Endings.Repeats, retry.RepeatedSuccess{Path: p, Inverted: true})
	}
}

// isAbsorbed reports whether a helper gets over a particular error, as by a fallback,
// so that the loop sees a success.
func (o *operation) isAbsorbed(failure *trace.Trial) bool {
	if len(failure.Conditions) == 0 || failure.Conditions[len(failure.Conditions)-1].At.Own {
		return false
	}
	return !isToldFrom(failure.Real, o.Success.Real)
}

// repeatsInVain reports whether each successful round is the same as the one before,
// keeps nothing, and has no way out but the count or cancellation.
func (o *operation) repeatsInVain() bool {
	t := o.Success.Real
	if !t.Repeats() || o.TakesNext || o.PerItem {
		return false
	}
	for i, a := range t.Attempts[1:min(len(t.Attempts), firstAttempts)] {
		hasPurpose := func(e trace.Event) bool {
			return e.Kind == trace.Keep || e.Kind == trace.Write && !o.isWorkings(e)
		}
		if o.changeAt(t, i+1) != (trace.Change{}) || slices.ContainsFunc(a.Before, hasPurpose) {
			return false
		}
	}
	return !slices.ContainsFunc(t.Exits, func(exit trace.Exit) bool {
		_, isBound := boundBehind(exit)
		return !isBound && exit.After > 0 && (!t.Ended || exit.After < len(t.Attempts))
	})
}
