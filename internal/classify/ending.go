package classify

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file finds the ways in which a site gives up, and what it leaves undone.

// addEndings adds to the site what goes wrong at the end of an operation's paths.
func (o *operation) addEndings(paths []*retry.Path) {
	if len(paths) == 0 {
		return
	}
	e := &o.site.Endings
	for i, p := range paths {
		if p.Cancelled || i > 0 && p.Trial == paths[i-1].Trial {
			continue
		}
		e.Lost = append(e.Lost, o.lostFailures(p)...)
		if o.leaks(p) {
			e.Leaks = append(e.Leaks, p)
		}
		if w, ok := o.lastWait(p); ok {
			e.LastWaits = append(e.LastWaits, retry.LastWait{Path: p, Wait: w})
		}
	}
	if spent, ok := o.spentContext(paths); ok {
		e.Spent = append(e.Spent, spent)
	}
	if resend, ok := o.resend(paths[0]); ok {
		e.Resends = append(e.Resends, resend)
	}
	if use, ok := o.nilUse(); ok {
		use.Path = paths[0]
		e.NilUses = append(e.NilUses, use)
	}
}

// limits are the bounds by which a site gives up.
var limits = []retry.BoundKind{retry.Counted, retry.Deadline, retry.Cancellation}

// givingUp returns the exits that a trial may take because of one kind of bound.
//
// Unless the trial has run to its end, some may be impossible: a loop that returns in
// its last round never gets to the code after it. So a claim must hold for them all.
func givingUp(trial *trace.Trial, bound retry.BoundKind) (exits []trace.Exit) {
	t := trial.Real
	hasRunOut := t.Ended && !slices.ContainsFunc(t.Exits, isCounted)
	all := t.Exits
	if !hasRunOut && trial.Free != t {
		all = slices.Concat(all, trial.Free.Exits)
	}
	for _, exit := range all {
		by, isBound := boundBehind(exit)
		if !isBound {
			by, isBound = retry.Counted, !hasRunOut || exit.After == len(t.Attempts)
		}
		if exit.After > 0 && isBound && by == bound {
			exits = append(exits, exit)
		}
	}
	// Ways out that have met forget their cause, but not their tests.
	mayBeCounted := func(exit trace.Exit) bool {
		return isCounted(exit) || exit.Cause == nil && slices.ContainsFunc(exit.Events, testsCounter)
	}
	if bound == retry.Counted && !hasRunOut && !slices.ContainsFunc(exits, mayBeCounted) {
		return nil
	}
	return exits
}

// boundBehind returns the kind of bound whose test has led to an exit, if one has.
func boundBehind(exit trace.Exit) (retry.BoundKind, bool) {
	test := exit.Cause
	switch {
	case test == nil:
		return 0, false
	case test.Value.Shape == trace.Done:
		return retry.Cancellation, seesEnd(*test)
	}
	kind := boundOf(test.Value).Kind
	return kind, kind == retry.Counted || kind == retry.Deadline
}

func isCounted(exit trace.Exit) bool {
	kind, ok := boundBehind(exit)
	return ok && kind == retry.Counted
}

// seesEnd reports whether an event is a test that finds a context ended. Any other
// channel may as well say that the work is done.
func seesEnd(e trace.Event) bool {
	return e.Kind == trace.Branch && e.Value.Shape == trace.Done && e.Value.ID != 0 && e.Ways == trace.WhenTrue
}

func testsCounter(e trace.Event) bool {
	return e.Kind == trace.Branch && e.Value.From.Has(origin.Counter)
}

// returnsAfter returns the ways in which the function returns after some exits, each
// with its events since the last attempt. It is nil if those cannot be relied on.
func returnsAfter(exits []trace.Exit) (returns [][]trace.Return) {
	for _, exit := range exits {
		if exit.Fatal {
			return nil
		}
		var ways []trace.Return
		for _, r := range exit.Returns {
			if exit.Cause != nil && slices.ContainsFunc(r.Events, testsCounter) {
				return nil // the counter has not been run up to its limit
			}
			r.Events = slices.Concat(exit.Events, r.Events)
			ways = append(ways, r)
		}
		if len(ways) > 0 {
			returns = append(returns, ways)
		}
	}
	return returns
}

// leaks reports whether the response of a failed attempt is still open at the next.
// One that is open at a second request of the same round is left to resend.
func (o *operation) leaks(p *retry.Path) bool {
	return o.mustClose(p.Trial) && p.Trial.Real.Attempts[1].Leaks && !has(firstGap(p.Trial.Real), trace.Resend)
}

// mustClose reports whether the responses of a trial have bodies that are the project's to close.
func (o *operation) mustClose(t *trace.Trial) bool {
	if !o.OpensBody || o.At.Code > trace.Project {
		return false
	}
	request := t.Real.Attempts[0].Request
	return request == nil || request.Method != http.MethodHead
}

// resend finds a second attempt within a round that leaves the first response open.
func (o *operation) resend(p *retry.Path) (retry.Resend, bool) {
	for _, trial := range o.Failures {
		again := find(early(trial.Real), is(trace.Resend))
		if again == nil || len(trial.Statuses) == 0 || !o.mustClose(trial) {
			continue
		}
		if second := again.At.PartingFrom(o.At); second.Code == trace.Here {
			return retry.Resend{Path: p, Status: trial.Statuses[0], Place: o.site.PlaceOf(second)}, true
		}
	}
	return retry.Resend{}, false
}

// nilUse finds a read of the response after an error that comes with none.
func (o *operation) nilUse() (retry.NilUse, bool) {
	isUse := func(e trace.Event) bool { return e.Kind == trace.UseNil && e.At.Code <= trace.Project }
	for _, trial := range o.Failures {
		if use := find(early(trial.Real), isUse); use != nil {
			return retry.NilUse{Place: o.site.PlaceOf(use.At)}, true
		}
		for _, bound := range limits {
			if use := inEach(returnsAfter(givingUp(trial, bound)), isUse); use != nil {
				place := o.site.PlaceOf(use.At)
				return retry.NilUse{Place: place, Afterwards: place.At == o.site.Pos}, true
			}
		}
	}
	return retry.NilUse{}, false
}

// inEach returns an event that passes the test, if each exit has one on some way to a return.
func inEach(returns [][]trace.Return, test func(trace.Event) bool) (found *trace.Event) {
	for _, ways := range returns {
		i := slices.IndexFunc(ways, func(r trace.Return) bool { return slices.ContainsFunc(r.Events, test) })
		if i < 0 {
			return nil
		}
		found = find(ways[i].Events, test)
	}
	return found
}

// lastWait finds a wait that only puts off giving up.
func (o *operation) lastWait(p *retry.Path) (retry.Wait, bool) {
	exits := givingUp(p.Trial, retry.Counted)
	for _, exit := range exits {
		isOwn := func(e trace.Event) bool { return !o.isWorkings(e) }
		gap := o.gapOf(filter(waitsInVain(exit, exits, p.Trial.Real.Ended), isOwn))
		for i, w := range gap {
			if w.Timed() && !w.Inner && !gap[i:i+1].Immediate() && !o.followsSuccess(w) {
				return w, true
			}
		}
	}
	return retry.Wait{}, false
}

// waitsInVain returns the events of an exit in which a wait is sure to be followed by no attempt.
func waitsInVain(exit trace.Exit, all []trace.Exit, ended bool) []trace.Event {
	switch {
	case worksOn(exit.Events):
		return nil
	case exit.Cause == nil && ended:
		return exit.Events
	case !isCounted(exit):
		return nil
	case len(filter(exit.Events, at(exit.Cause.At))) > 1:
		return nil // the wait has led to another round, which failed ahead of the operation
	}
	// Another test of the count may be there to skip the last wait. It shows as one only
	// once the counter has changed, and so perhaps in another exit.
	isTwin := func(e trace.Event) bool {
		return testsCounter(e) && !e.Value.From.Has(origin.Unit) && e.At != exit.Cause.At
	}
	if slices.ContainsFunc(all, func(other trace.Exit) bool { return slices.ContainsFunc(other.Events, isTwin) }) {
		if i := slices.IndexFunc(exit.Events, at(exit.Cause.At)); i >= 0 {
			return filter(exit.Events[i:], func(e trace.Event) bool { return !e.Maybe })
		}
		return nil
	}
	return exit.Events
}

// worksOn reports whether the last wait is followed by work, as in a round that gets by
// without the operation.
func worksOn(events []trace.Event) bool {
	for _, e := range slices.Backward(events) {
		if e.Kind == trace.Outlet && e.At.Own {
			return true
		}
		if e.Kind == trace.Wait && (e.At.Own || !e.Maybe) {
			break
		}
	}
	return false
}

// followsSuccess reports whether a wait is made after a success too, and so
// paces the operation itself.
func (o *operation) followsSuccess(w retry.Wait) bool {
	isSame := func(other retry.Wait) bool { return other.Place == w.Place }
	return slices.ContainsFunc(o.gapOf(early(o.Success.Real)), isSame)
}
