package classify

import (
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// addSlips adds the arithmetic mistakes on a path to the site, one of each kind.
func (o *operation) addSlips(p *retry.Path, t *trace.Trace) {
	note := func(s retry.Slip) {
		if !slices.ContainsFunc(o.site.Slips, func(old retry.Slip) bool { return old.Kind == s.Kind }) {
			s.Path = p
			o.site.Slips = append(o.site.Slips, s)
		}
	}
	mayOverflow := (p.Schedule.Capped || p.Attempts.N > 0) && !p.Bounded(retry.Deadline)
	for i, a := range t.Attempts {
		before := totalOf(ownWaits(t.Attempts[max(i-1, 0)]))
		for _, w := range ownWaits(a) {
			length, place := w.Value, o.site.PlaceOf(w.At)
			if s := length.Slip; s != nil && s.Kind != trace.Overflow {
				note(slipAt(o.site, s))
			} else if i > 0 && mayOverflow && collapses(p, before, length) {
				slip := retry.Slip{Kind: trace.Overflow, Place: place, Origin: s, Value: trace.Duration(length.Max)}
				if aheadOfLoop := len(p.Schedule.Gaps) + 1 - len(t.Attempts); before.Known {
					slip.Attempt = aheadOfLoop + i
				}
				note(slip)
			}
			if i != 1 || p.Schedule.Growth != retry.Constant {
				continue
			}
			if kind, ok := whyStuck(t, w); ok {
				note(retry.Slip{Kind: kind, Place: place})
			}
		}
	}
}

func slipAt(site *retry.Site, s *trace.Slip) retry.Slip {
	return retry.Slip{Kind: s.Kind, Place: site.PlaceOf(s.At), Origin: s, Value: s.Value}
}

// collapses reports whether an overflow leaves a wait shorter than the one before.
func collapses(p *retry.Path, before, length trace.Value) bool {
	const bits = 64
	switch {
	case !length.From.Has(origin.Overflow), !length.Known:
		return false
	case before.Known:
		return length.Max < before.Min
	case 0 < p.Attempts.N && p.Attempts.N <= bits:
		return false // a short first wait may stay in range
	}
	// With no cap, it would have had to sleep for centuries first.
	return before.From.Has(origin.Ceiling) && length.Max <= 0
}

// whyStuck tells why a wait does not grow although its delay is multiplied once in each round.
func whyStuck(t *trace.Trace, wait trace.Event) (trace.SlipKind, bool) {
	feedsWait := func(e trace.Event) bool {
		isObject := e.Value.Via == 0 // a backoff object moves on
		return e.Kind == trace.Grow && (isObject || e.Value.Via == wait.Value.Via)
	}
	var steps []trace.Value
	for _, a := range t.Attempts[1:] {
		grown := filter(a.Before, feedsWait)
		if len(grown) != 1 || len(steps) > 0 && grown[0].Value.ID != steps[0].ID {
			return 0, false
		}
		steps = append(steps, grown[0].Value)
	}
	switch first := steps[0]; {
	case len(steps) < 2:
		return 0, false
	case first.Known && first.Min == 0 && first.Max == 0:
		return trace.StuckAtZero, true
	default:
		return trace.Reset, first.Max > first.Min && !first.From.Has(origin.Counter)
	}
}
