package classify

import (
	"go/token"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// failureOf describes the outcome of a trial, for one of its statuses or for 0.
func (o *operation) failureOf(t *trace.Trial, status int) retry.Failure {
	f := retry.Failure{Status: status, Class: classOf(t.Conditions), Delegated: o.isDelegated(t)}
	if o.TimesOut {
		f.Class = trace.Timeout
	}
	for _, c := range t.Conditions {
		f.OwnError = f.OwnError || c.Own && f.Class != trace.Transient
		if status != 0 && c.Exact && c.Code == status {
			// The body repeats the status.
			f.Named, f.Test, f.Own = true, o.site.PlaceOf(c.At), o.isOwnTest(c.At)
			continue
		}
		f.Narrowed = f.Narrowed || status != 0 || f.Named
		switch {
		case !c.Exact || status != 0:
			continue
		case c.GRPC != "":
			f.Code = c.GRPC
		case c.Code >= 400 && c.Code < 600:
			f.Status, f.Class = c.Code, trace.AnyError
		default:
			f.Narrowed = f.Narrowed || f.Class == trace.Particular // by a code of the server's own
			continue
		}
		f.Named, f.Test, f.Own, f.Listed = true, o.site.PlaceOf(c.At), o.isOwnTest(c.At), c.Listed
	}
	if status == 0 {
		f.Unlikely = o.OpensBody && !o.Opaque && slices.ContainsFunc(t.Conditions, isOddPhrase)
		return f
	}
	if f.Class == trace.Particular || f.Class == trace.Transient {
		f.Class = trace.AnyError
	}
	f.Sifted = leavesBy(t.Real, derivesFrom(origin.Content)) || slices.ContainsFunc(early(t.Real), func(e trace.Event) bool {
		return e.Kind == trace.Branch && e.Value.From&(origin.Content|origin.Length) == origin.Content && o.mayDecide(e)
	})
	o.findStatusTest(&f, firstGaps(t.Real))
	return f
}

// isOddPhrase reports whether a condition is on a text that fits no family of network errors.
func isOddPhrase(c trace.Condition) bool { return c.Phrase && !c.Coded && c.Class == trace.Particular }

// mayDecide reports whether a test of the failure's text may keep it from repeating.
func (o *operation) mayDecide(test trace.Event) bool {
	passes := func(outcome trace.Outcome) bool {
		return slices.ContainsFunc(outcome.Conditions, func(c trace.Condition) bool { return c.At == test.At })
	}
	repeats := func(t *trace.Trial) bool { return t.Real.Repeats() }
	tried := slices.DeleteFunc(slices.Clone(o.Failures), func(t *trace.Trial) bool { return !passes(t.Outcome) })
	mayBeUntried := len(tried) == 0 && (len(o.Untried) > 0 || o.site.Reason != "")
	return !test.Value.Known || mayBeUntried || len(slices.DeleteFunc(tried, repeats)) > 0
}

// findStatusTest finds the comparison that lets a status through: one that names it,
// or else the last that tells it from success, and by preference the site's own.
func (o *operation) findStatusTest(f *retry.Failure, gap []trace.Event) {
	success := http.StatusOK
	if o.Handshake {
		success = http.StatusSwitchingProtocols
	} else if len(o.Success.Statuses) > 0 {
		success = o.Success.Statuses[0]
	}
	// A test on a side path, such as one for debugging, lets nothing through.
	tests := filter(gap, is(trace.Compare))
	if sure := filter(tests, func(e trace.Event) bool {
		return !e.Maybe || !o.isWorkings(e) || e.Status.Passes(f.Status) != e.Status.Passes(success) && !e.Status.Names(f.Status)
	}); len(sure) > 0 {
		tests = sure
	}
	for _, e := range tests {
		named, own := e.Status.Names(f.Status) && !o.isClientsTest(e.At), o.isOwnTest(e.At)
		if named || !f.Named && e.Status.Passes(f.Status) != e.Status.Passes(success) && (!f.Own || own) {
			f.Named, f.Test, f.Own, f.Listed = named, o.site.PlaceOf(e.At), own, e.Status.Listed
		}
	}
	if f.Named || f.Own {
		return
	}
	// A site that picks out some statuses itself lets the others through, whoever has made an error of them.
	for _, e := range tests {
		if e.At.Own && e.At.Code == trace.Here && o.isOwnTest(e.At) {
			f.Test, f.Own, f.Listed = o.site.PlaceOf(e.At), true, false
		}
	}
}

// isDelegated reports whether code that is out of sight decides if a failure repeats.
func (o *operation) isDelegated(t *trace.Trial) bool {
	isHooked := func(c trace.Condition) bool { return c.Hook }
	asks := func(e trace.Event) bool { return e.Kind == trace.Assume && e.Value.Shape == trace.Verdict }
	helperAsks := func(e trace.Event) bool {
		return steers(e) && e.Value.From.Has(origin.Unseen) && e.Value.From.Has(origin.Status) && !e.At.Own
	}
	changesIt := func(other *trace.Trial) bool {
		return other.Parent == t && isHooked(other.Conditions[len(other.Conditions)-1])
	}
	gap := firstGap(t.Real)
	return o.site.Trace.MarksErrors || slices.ContainsFunc(t.Conditions, isHooked) || slices.ContainsFunc(o.Failures, changesIt) ||
		slices.ContainsFunc(gap, asks) || slices.ContainsFunc(forks(gap), helperAsks)
}

// isClientsTest reports whether a test is a retry condition of a client that the
// site only sends through.
func (o *operation) isClientsTest(test *trace.Location) bool {
	if o.At.Code != trace.Model || o.site.Trace.Loop.Package == o.At.Package {
		return false
	}
	for ; test != nil && test.Package != o.At.Package; test = test.Caller {
	}
	return test != nil
}

// isOwnTest reports whether a test stands in the site's function, or in a library that it calls.
func (o *operation) isOwnTest(test *trace.Location) bool {
	for test.Code == trace.Model && !test.Own && test.Caller != nil {
		test = test.Caller
	}
	start := o.site.Trace.Start
	return test.Code == trace.Model || test.Own && test.Package == start.Package && test.Func == start.Func || o.site.Form == trace.ClientSetup
}

// classOf returns the family of the errors that meet the conditions. The last is the most telling.
func classOf(conditions []trace.Condition) trace.Class {
	class := trace.AnyError
	for _, c := range slices.Backward(conditions) {
		if !c.Hook && (class == trace.AnyError || class == trace.Particular) {
			class = c.Class
		}
	}
	return class
}

// hasCatalogue reports whether the code names so many statuses that to be named
// says nothing of one.
func (o *operation) hasCatalogue() bool {
	const many = 20
	named := map[int]bool{}
	for _, t := range o.Failures {
		for _, e := range early(t.Real) {
			if e.Kind == trace.Compare && e.Status.Op != token.QUO {
				named[e.Status.Against] = true
			}
		}
	}
	return len(named) >= many
}
