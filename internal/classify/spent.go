package classify

import (
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file works out what a site does once its context has ended.

// The waits after the end of a context that are too long: for a timeout that the
// attempts share, and for any context.
const (
	longAfterTimeout = time.Second
	longAfterCancel  = 10 * time.Second
)

// spentContext tells how the attempts go on with a context that has ended, if they do.
func (o *operation) spentContext(paths []*retry.Path) (retry.SpentContext, bool) {
	t := o.Cancelled
	if !t.Repeats() || leavesOnTimeout(t) || o.Context != nil && o.Context.Shape == trace.Nil {
		return retry.SpentContext{}, false
	}
	test := find(firstGap(t), func(e trace.Event) bool { return seesEnd(e) && !e.Maybe && !e.Inner && !o.isWorkings(e) })
	if last := paths[len(paths)-1]; last.Cancelled && test != nil && !last.Bounded(retry.Undecided) {
		return retry.SpentContext{Path: last, Kind: retry.Unheeded, Test: o.site.PlaceOf(test.At)}, true
	}

	// The context's error is one that meets no condition.
	p := paths[0]
	if o.Context == nil || len(p.Trial.Statuses)+len(p.Trial.Conditions) > 0 || o.mayLeaveAtEnd(p) {
		return retry.SpentContext{}, false
	}
	spent := retry.SpentContext{Path: p, Waits: o.waitsAfterEnd(p)}
	switch timesOut := o.CallerTimesOut || o.Context.From.Has(origin.Clock); {
	case timesOut && spent.Waits >= longAfterTimeout:
		spent.Kind = retry.SharedTimeout
	case len(p.Bounds) == 0 && len(t.Exits) == 0:
		spent.Kind = retry.Endless
	case spent.Waits >= longAfterCancel:
		spent.Kind = retry.Lingers
	default:
		return spent, false
	}
	return spent, true
}

// leavesOnTimeout reports whether it depends on how the context has ended whether the attempts go on.
func leavesOnTimeout(t *trace.Trace) bool {
	return slices.ContainsFunc(t.Exits, func(exit trace.Exit) bool {
		return exit.After > 0 && exit.Cause != nil && exit.Cause.Value.Shape == trace.Test && exit.Cause.Value.From.Has(origin.Cancel)
	})
}

// mayLeaveAtEnd reports whether anything but a count may stop a path once the context has ended.
func (o *operation) mayLeaveAtEnd(p *retry.Path) bool {
	if p.Failure.Delegated || p.Bounded(retry.Deadline, retry.Cancellation, retry.Undecided) {
		return true
	}
	gap := firstGap(p.Trial.Real)
	asksUnseenCode := func(c trace.Condition) bool {
		return slices.ContainsFunc(gap, func(e trace.Event) bool {
			return e.Kind == trace.Unseen && e.At.Caller == c.At.Caller && e.At.Line == c.At.Line
		})
	}
	return slices.ContainsFunc(o.Failures, func(t *trace.Trial) bool {
		return !t.Real.Repeats() && slices.ContainsFunc(t.Conditions, func(c trace.Condition) bool { return !c.Coded && asksUnseenCode(c) })
	})
}

// waitsAfterEnd returns the least that a path waits between its attempts, if the
// context ends during the first.
func (o *operation) waitsAfterEnd(p *retry.Path) time.Duration {
	t := o.Cancelled
	gaps, count := o.gapsOf(t), p.Attempts.N-1
	sameLength := func(a, b retry.Gap) bool { return a.Total() == b.Total() }
	if usual := p.Schedule.Gaps; !t.Ended && len(usual) > len(gaps) && slices.EqualFunc(gaps, usual[:len(gaps)], sameLength) {
		gaps = usual // which have been followed further
	}
	switch {
	case t.Ended && p.Attempts.N > 0:
		count = len(gaps)
	case p.Attempts.N == 0 && p.Bounded(retry.Counted):
		count = 1 // a count that is unknown allows a retry
	case p.Attempts.N == 0:
		count = len(gaps)
	}
	var total float64
	for _, gap := range gaps[:min(count, len(gaps))] {
		total += float64(gap.Total().Min)
	}
	if rest := count - len(gaps); rest > 0 {
		total += float64(rest) * float64(gaps[len(gaps)-1].Total().Min)
	}
	return trace.Duration(total)
}
