package classify

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file compares what a site returns when it gives up with what success returns.

// lostFailures returns the ways of giving up on a path that callers take for success.
func (o *operation) lostFailures(p *retry.Path) (lost []retry.LostFailure) {
	if o.kind != retry.Retry && o.kind != retry.Paging {
		return nil
	}
	if status := p.Failure.Status; status != 0 && status < http.StatusBadRequest {
		return nil // the site would like a better answer, but this one is no failure
	}
	for _, bound := range limits {
		returns := slices.Concat(returnsAfter(givingUp(p.Trial, bound))...)
		if bound != retry.Cancellation {
			returns = slices.DeleteFunc(returns, func(r trace.Return) bool { return slices.ContainsFunc(r.Events, seesEnd) })
		}
		tells := func(r trace.Return) bool {
			return !o.looksLikeSuccess(r) || mayPassOn(r.Events, firstGap(p.Trial.Real))
		}
		if len(returns) > 0 && !slices.ContainsFunc(returns, tells) {
			lost = append(lost, retry.LostFailure{Path: p, Bound: bound, Return: o.site.PlaceOf(returns[0].At), Way: returns[0]})
		}
	}
	return lost
}

// looksLikeSuccess reports whether a return has a nil error, and no other result by
// which to tell it from some return after a success.
func (o *operation) looksLikeSuccess(failure trace.Return) bool {
	if !hasNilError(failure) {
		return false
	}
	for _, exit := range o.Success.Real.Exits {
		if by, ok := boundBehind(exit); ok && by == retry.Cancellation {
			continue
		}
		for _, success := range exit.Returns {
			if hasNilError(success) && slices.EqualFunc(failure.Results, success.Results, passesFor) {
				return true
			}
		}
	}
	return false
}

func hasNilError(r trace.Return) bool {
	return r.Fallible && len(r.Results) > 0 && r.Results[len(r.Results)-1].Shape == trace.Nil
}

// passesFor reports whether a result after a failure may be taken for one after a success.
// A variable that no attempt has set is no signal, while a constant that is written out is one.
func passesFor(failure, success trace.Result) bool {
	switch {
	case failure.From.Has(origin.Failure | origin.Status):
		return false
	case failure.Object:
		return failure.Zero && (success.Zero || !failure.Literal)
	case failure.ID == success.ID:
		return true
	}
	return failure.Zero && !failure.Literal && !success.Known
}

// mayPassOn reports whether something on the way out may make up for the failure or tell
// of it: an error is stored or sent, or there is work that the gap between attempts lacks.
func mayPassOn(events, gap []trace.Event) bool {
	return slices.ContainsFunc(events, func(e trace.Event) bool {
		if e.Kind != trace.Outlet && e.Kind != trace.Write && e.Kind != trace.Call {
			return false
		}
		return e.Value.Shape == trace.Error || !slices.ContainsFunc(gap, at(e.At))
	})
}
