package explore

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// describeAdvice works out what a path makes of the server's advice.
func (q *inquiry) describeAdvice(p *retry.Path, t *trial) {
	if !advises(p.Failure.Status) {
		return
	}
	p.Advice = retry.Advice{Header: t.advice, Place: q.place(t.adviceAt)}
	advised := advisedWaitOf(t)
	switch {
	case advised == nil && t.misspelled:
		p.Advice.Use = retry.Misspelled
	case advised != nil && advised.at.frame.pkg.Model() && advised.length.known && advised.length.hi == t.defaultCap:
		p.Advice.Use, p.Advice.Cap = retry.Clipped, duration(t.defaultCap)
	case advised == nil && t.unparsed != nil:
		p.Advice.Use, p.Advice.Place = retry.Unparsed, q.place(*t.unparsed)
	case advised == nil && t.asksError, advised == nil && (t.handedOn || t.advice != "") && slices.ContainsFunc(t.attempts[1].waits, isUnseen):
		p.Advice.Use = retry.HandedOn
	case advised == nil && t.advice != "":
		p.Advice.Use = retry.Dropped
	case advised == nil:
	default:
		p.Advice.Use = q.useOf(advised.length, p, t)
	}
}

func isUnseen(w wait) bool { return w.length == indefinite || w.length.from.has(fromHook|fromShared) }

// advisedWaitOf returns a wait of the trial that derives from the server's answer.
func advisedWaitOf(t *trial) *wait {
	for _, from := range []origin{fromAdvice, fromFailure} {
		for _, a := range t.attempts[1:min(len(t.attempts), glance)] {
			if i := slices.IndexFunc(a.waits, func(w wait) bool { return w.length.from.has(from) }); i >= 0 {
				return &a.waits[i]
			}
		}
	}
	return nil
}

// noteScale notes what the advice amounts to when it is set against a duration,
// after which it can no longer be told from that.
func (t *trial) noteScale(x, y *value) {
	if y.from.has(fromAdvice) {
		x, y = y, x
	}
	if t != nil && t.advised == nil && x.from.has(fromAdvice) && x.exact() && isDuration(x) && y.from.has(fromUnit|fromSetting) {
		t.advised = x
		if y.from.has(isLibraryDefault) && y.hi < x.lo {
			t.defaultCap = y.hi
		}
	}
}

func (q *inquiry) useOf(length *value, p *retry.Path, t *trial) retry.AdviceUse {
	length = cmp.Or(t.advised, length)
	unit, _ := known.AdviceHeader(t.advice)
	seconds := float64(advisedWait / time.Second)
	toGitHub := slices.ContainsFunc(p.Op.Requests, func(r retry.Request) bool { return strings.HasPrefix(r.URL.Host(), "api.github.com") })
	switch {
	case length.from.has(fromHook):
		return retry.HandedOn
	case length.from.has(fromEpoch) && toGitHub && strings.EqualFold(t.advice, "X-RateLimit-Reset"):
		return retry.EpochAsSeconds
	case unit != known.SecondsOrDate && unit != known.Seconds || !length.from.has(fromAdvice):
		return retry.Obeyed
	case length.known && length.hi < 2*seconds:
		return retry.AsNanoseconds
	case length.known && length.lo == seconds*float64(time.Millisecond):
		return retry.AsMilliseconds
	case unit == known.Seconds || t.status == 0:
		return retry.Obeyed
	}
	sc := t.scenario
	sc.dated = true
	switch dated := q.try(sc, false, glance); {
	case !dated.goesRound() || advisedWaitOf(dated) != nil:
		return retry.Obeyed
	case gapOf(nil, dated.attempts[len(dated.attempts)-1].waits).Immediate():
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
