package classify

import (
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// adviceOf works out what a path makes of the server's advice.
func (o *operation) adviceOf(p *retry.Path, t *trace.Trial) (advice retry.Advice) {
	if !trace.Advises(p.Failure.Status) {
		return advice
	}
	events := early(t.Real)
	read := find(events, is(trace.ReadAdvice))
	if read != nil {
		advice.Header, advice.Place, advice.Read = read.Text, o.site.PlaceOf(read.At), read.At
	}
	if wait := advisedWait(t.Real); wait != nil {
		if clip := find(events, is(trace.Clip)); clip != nil && wait.At.Code >= trace.Foreign && wait.Value.Known && wait.Value.Max == clip.Value.Max {
			advice.Use, advice.Cap = retry.Clipped, trace.Duration(clip.Value.Max)
		} else if scaled := find(events, is(trace.Scale)); scaled != nil {
			advice.Use = o.useOf(scaled.Value, advice.Header, p, t)
		} else {
			advice.Use = o.useOf(wait.Value, advice.Header, p, t)
		}
		return advice
	}
	mayBeAdvised := func(e trace.Event) bool {
		return e.Kind == trace.Wait && (!hasLength(e) || e.Value.From.Has(origin.Unseen|origin.Shared))
	}
	missed, unparsed := find(events, is(trace.MissAdvice)), find(events, is(trace.Unparsed))
	switch {
	case missed != nil:
		advice = retry.Advice{Use: retry.Misspelled, Header: missed.Text, Place: o.site.PlaceOf(missed.At)}
	case unparsed != nil:
		advice.Use, advice.Place = retry.Unparsed, o.site.PlaceOf(unparsed.At)
	case has(events, trace.AskError), has(events, trace.CountDown), slices.ContainsFunc(events, keepsAdvice), (read != nil || has(events, trace.HandOn)) && slices.ContainsFunc(firstGap(t.Real), mayBeAdvised):
		advice.Use = retry.HandedOn
	case read != nil:
		advice.Use = retry.Dropped
	}
	return advice
}

// keepsAdvice reports whether the advice is stored where a later wait can find it.
func keepsAdvice(e trace.Event) bool { return e.Kind == trace.Write && e.Value.From.Has(origin.Advice) }

// advisedWait returns a wait that derives from the server's answer, or nil.
func advisedWait(t *trace.Trace) *trace.Event {
	for _, from := range []origin.Set{origin.Advice, origin.Failure} {
		for _, a := range t.Attempts[1:min(len(t.Attempts), firstAttempts)] {
			if wait := find(a.Before, func(e trace.Event) bool { return e.Kind == trace.Wait && e.Value.From.Has(from) }); wait != nil {
				return wait
			}
		}
	}
	return nil
}

// useOf tells by the length that the advice comes to whether it is read rightly.
func (o *operation) useOf(length trace.Value, header string, p *retry.Path, t *trace.Trial) retry.AdviceUse {
	unit, _ := known.AdviceHeader(header)
	seconds := trace.AdvisedWait.Seconds()
	toGitHub := slices.ContainsFunc(p.Op.Requests, func(r retry.Request) bool { return strings.HasPrefix(r.URL.Host(), "api.github.com") })
	switch {
	case length.From.Has(origin.Unseen):
		return retry.HandedOn
	case length.From.Has(origin.Epoch) && toGitHub && strings.EqualFold(header, "X-RateLimit-Reset"):
		return retry.EpochAsSeconds
	case unit != known.SecondsOrDate && unit != known.Seconds || !length.From.Has(origin.Advice):
		return retry.Obeyed
	case length.Known && length.Max < 2*seconds:
		return retry.AsNanoseconds
	case length.Known && length.Min == seconds*float64(time.Millisecond):
		return retry.AsMilliseconds
	case unit == known.Seconds, !t.Dated.Repeats(), advisedWait(t.Dated) != nil:
		return retry.Obeyed
	case o.gapOf(t.Dated.Last().Before).Immediate():
		return retry.DateWaitsZero
	}
	return retry.DateBacksOff
}

// shareAdvice counts the advice as obeyed on all paths of a status if it is on
// one: what parts them is then whether the server gave any.
func shareAdvice(paths []*retry.Path) {
	for _, p := range paths {
		if p.Advice.Use != retry.Unread && p.Advice.Use != retry.Dropped {
			continue
		}
		for _, other := range paths {
			if other.Failure.Status == p.Failure.Status && (other.Advice.Use == retry.Obeyed || other.Advice.Use == retry.DateBacksOff) {
				p.Advice = other.Advice
			}
		}
	}
}
