package explore

import (
	"cmp"
	"go/token"
	"math"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// How many attempts are followed: to see how waits grow, to see a count run
// out, and to see a shift overflow.
const (
	fewAttempts  = 6
	someAttempts = 12
	manyAttempts = 100
)

// A bound is a retry.Bound, with the test that brings it about.
type bound struct {
	retry.Bound
	mark
}

func boundOf(test *value) bound {
	b := bound{mark: mark{test: test}}
	switch from := test.from; {
	case from.has(fromClock):
		b.Kind = retry.Deadline
		if test.inner != nil {
			b.Limit = spanOf(test.inner)
		}
	case from.has(fromCounter):
		b.Kind = retry.Counted
	case from.has(fromCancel), from.has(fromShared) && !from.has(fromHook|fromAnswer|fromItem):
		b.Kind = retry.Cancellation
	default:
		b.Kind = retry.Undecided
	}
	return b
}

// boundsOf returns the tests that can end a trial which runs free.
func (q *inquiry) boundsOf(t *trial) (bounds []bound) {
	if len(t.attempts) == 0 {
		return nil
	}
	for _, k := range t.attempts[len(t.attempts)-1].marks {
		at := func(other mark) bool { return other.at == k.at }
		if i := slices.IndexFunc(t.idle, at); i >= 0 {
			k.ways |= t.idle[i].ways
		}
		if q.isIncidental(k) {
			continue
		}
		// The end of a context or a timer is a bound only if it leaves.
		if k.test.kind == boolean && (k.ways != bothWays || slices.ContainsFunc(t.exits, at)) || k.ways == whenFalse {
			b := boundOf(k.test)
			b.mark = k
			bounds = append(bounds, b)
		}
	}
	return bounds
}

// isIncidental reports whether a test only steers the workings of the operation.
func (q *inquiry) isIncidental(k mark) bool {
	from := k.test.from
	if from.has(fromCounter | fromClock | fromCancel) {
		return false
	}
	top := q.ownCall(k.at.frame)
	return top != nil && top == q.ownCall(q.op.frame)
}

// ownCall returns the call in the site's own code that leads to a frame, or
// nil if the frame is the site's own.
func (s *study) ownCall(fr *frame) (in *sketch.Instr) {
	for ; fr != nil && !s.isOwn(fr); fr = fr.caller {
		in = fr.call
	}
	return in
}

// describeSchedule works out the bounds, the count and the waits of a path,
// and reports whether it is a path at all.
func (q *inquiry) describeSchedule(p *retry.Path, t *trial) bool {
	q.advance(t, fewAttempts)
	free := q.runFree(t, fewAttempts)
	bounds := q.boundsOf(free)

	// A count that the real run could not decide depends on a setting.
	var open *value
	for _, b := range bounds {
		p.Bounds = append(p.Bounds, b.Bound)
		if isCounted(b) && slices.ContainsFunc(t.attempts[len(t.attempts)-1].marks, func(k mark) bool { return k.at == b.at }) {
			open = b.test
		}
	}
	if open != nil && q.d.Form == retry.ClientSend && open.from.has(fromHook) {
		return false // the client is out of sight, and may not retry at all
	}
	if open != nil && (open.from.has(fromLength) || known.Sizes(open.name)) && (t.attempts[1].change.from.has(fromPick) || len(t.attempts[1].waits) == 0) {
		return false // it tries each endpoint once
	}
	growth, capped := growthOf(free)
	if open == nil {
		q.extend(t, growth, bounds)
	}
	switch {
	case open != nil:
		p.Attempts.Setting = countName(open)
	case t.ended:
		p.Attempts.N = len(t.attempts)
	default:
		p.Attempts.N = extrapolate(t, bounds)
	}
	if p.Attempts.N > 0 && q.startsAfterAttempt(t) {
		p.Attempts.N++
	}
	if t.retests || slices.ContainsFunc(free.exits, q.testsReceived) {
		p.Bounds = append(p.Bounds, retry.Bound{Kind: retry.Undecided})
	}
	if t.ended && !p.Bounded(retry.Counted) {
		p.Bounds = append(p.Bounds, retry.Bound{Kind: retry.Counted})
	}

	s := retry.Schedule{Gaps: q.gapsOf(t), Complete: t.ended, Growth: growth}
	if t.ended {
		s.Final = gapOf(q.study, t.final.waits)
	} else if p.Attempts.N > 0 && isSteady(t) {
		s.Final = gapOf(q.study, free.lastWaits(t))
	}
	s.Steady = !t.ended && isSteady(t)
	s.Polls = growth == retry.Exponential && q.pollsAlike(t)
	s.Capped = (capped || s.Steady) && !runsAway(s.Gaps)
	p.Schedule = s
	q.findSlips(p, t)
	return true
}

// countName returns the setting that a test compares the attempts with. A limit
// on a growing wait ends them too, but is not their number.
func countName(test *value) string {
	if test.from.has(fromUnit) {
		return ""
	}
	return test.name
}

// runFree returns a trial like t in which tests of counters go both ways. That
// may be t itself, taken further.
func (q *inquiry) runFree(t *trial, attempts int) *trial {
	if !t.usesCount && !t.countsInner {
		if q.advance(t, attempts); !t.usesCount && !t.ended {
			return t
		}
	}
	return q.try(t.scenario, true, attempts)
}

// testsReceived reports whether the site's own code tests what came over a channel.
func (q *inquiry) testsReceived(k mark) bool {
	return k.test.kind == boolean && k.test.from.has(fromItem) && k.test.from.has(fromShared) && q.isOwn(k.at.frame)
}

// pollsAlike reports whether a good answer that says "not yet" gets the same
// waits as the failure.
func (q *inquiry) pollsAlike(t *trial) bool {
	if q.kind != retry.Loop || q.op.hook != nil || !slices.ContainsFunc(q.success.exits, func(k mark) bool { return k.test.from.has(fromAnswer) }) {
		return false
	}
	q.advance(q.success, glance)
	return min(len(q.success.attempts), len(t.attempts)) >= glance && q.success.attempts[glance-1].waitsSym() == t.attempts[glance-1].waitsSym()
}

// lastWaits returns the waits after the last attempt of a steady trial that was
// not followed to its end: as many as the free trial makes before it leaves.
func (free *trial) lastWaits(steady *trial) []wait {
	waits := steady.attempts[len(steady.attempts)-1].waits
	return waits[:min(len(waits), free.waitsAtCount)]
}

// startsAfterAttempt reports whether the loop is entered only once a first
// attempt, written out before it, has failed.
func (q *inquiry) startsAfterAttempt(t *trial) bool {
	top := q.op.callIn(q.frame)
	return top != nil && top != q.in && q.d.Kind == retry.Retry && t.leftAtOnce && slices.Contains(q.tried, q.frame.pkg.Callees[top.Callee].Name)
}

// extend follows a trial for as long as there is something to see.
func (q *inquiry) extend(t *trial, growth retry.Growth, bounds []bound) {
	if t.ended {
		return
	}
	n := extrapolate(t, bounds)
	if (n > 0 || !isSteady(t)) && !q.isHurried() {
		q.advance(t, someAttempts+1)
	}
	last := t.attempts[len(t.attempts)-1]
	if len(last.waits) > 0 && len(last.inner) == 0 && totalOf(last.waits).known && (growth == retry.Exponential || n > 0 && !isSteady(t)) {
		// The long run has a budget of its own, so as not to crowd out other paths.
		for limit := 2 * someAttempts; !t.ended && limit < manyAttempts+someAttempts && q.longRun < thoroughBudget && !q.isHurried(); limit += someAttempts {
			steps := q.steps
			q.advance(t, limit)
			q.longRun, q.steps = q.longRun+steps-q.steps, steps
			if limit > 70 && isSteady(t) {
				break
			}
		}
	}
}

// runsAway reports whether waits grow past any length that someone would set
// for a cap, which shows that what looked like one is none.
func runsAway(gaps []retry.Gap) bool {
	const month = 30 * 24 * time.Hour
	return slices.ContainsFunc(gaps, func(g retry.Gap) bool { return g.Total().Min > month })
}

func isSteady(t *trial) bool {
	n := len(t.attempts)
	if n < 4 {
		return false
	}
	a, b, c := totalOf(t.attempts[n-3].waits), totalOf(t.attempts[n-2].waits), totalOf(t.attempts[n-1].waits)
	return a.hi == b.hi && b.hi == c.hi && (c.known || !c.from.has(fromCounter))
}

// extrapolate returns the attempts after which a counter reaches its limit, or 0.
func extrapolate(t *trial, bounds []bound) (attempts int) {
	const most = 1 << 30
	k := len(t.attempts) - 1
	for _, b := range bounds {
		d := t.distances[b.at]
		now, ok := d[k]
		if step := d[k-1] - now; ok && isCounted(b) && step == d[k-2]-d[k-1] && now/step >= 0 && now/step < most {
			if n := k + int(math.Ceil(now/step)); attempts == 0 || n < attempts {
				attempts = n
			}
		}
	}
	return attempts
}

func (q *inquiry) gapsOf(t *trial) []retry.Gap {
	after := t.attempts[1:]
	if len(t.attempts[0].waits) > 0 && q.startsAfterAttempt(t) {
		after = t.attempts
	}
	gaps := make([]retry.Gap, len(after))
	for i, a := range after {
		if i > 0 && isSameSlice(a.waits, after[i-1].waits) {
			gaps[i] = gaps[i-1]
		} else {
			gaps[i] = gapOf(q.study, a.waits)
		}
	}
	return gaps
}

// gapOf describes waits. Without a study they have no places.
func gapOf(s *study, waits []wait) retry.Gap {
	gap := slices.Grow(retry.Gap(nil), len(waits))
	for _, w := range waits {
		from := w.length.from
		described := retry.Wait{Kind: w.kind, Span: spanOf(w.length), Inner: w.inner,
			Random: from.has(fromRandom | fromHook), Drawn: from.has(fromRandom), Advised: from.has(fromAdvice | fromFailure)}
		if s != nil {
			described.Place, described.Chosen = s.place(w.at), s.place(s.whereChosen(w.at))
		}
		gap = append(gap, described)
	}
	return gap
}

// whereChosen follows a wait up through the helpers that are handed its length.
func (s *study) whereChosen(at spot) spot {
	for !s.isOwn(at.frame) && at.frame.call != nil && !at.frame.pkg.Model() && relaysDuration(at.frame.fn) {
		at = spot{at.frame.caller, at.frame.call.At}
	}
	return at
}

// relaysDuration reports whether fn is given a duration, and computes none.
func relaysDuration(fn *sketch.Func) bool {
	isDuration := func(t sketch.TypeID) bool { return fn.Package().Types[t].Shape == sketch.DurationShape }
	for i := range fn.Code {
		in := &fn.Code[i]
		for e := range in.Exprs() {
			if isDuration(e.Type) && (e.Op == sketch.Binary || e.Op == sketch.Index || in.Kind == sketch.Call && slices.Contains(in.Dst, e)) {
				return false
			}
		}
	}
	return slices.ContainsFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return isDuration(v.Type) })
}

func spanOf(length *value) retry.Span {
	if !length.known {
		return retry.Span{Setting: length.name}
	}
	span := retry.Span{Known: true, Min: duration(length.lo), Max: duration(length.hi)}
	if span.Min != span.Max && span.Max%1000 == 999 {
		span.Max++ // a draw from [0, n) reads better as 0 to n
	}
	return span
}

func (q *inquiry) turnOf(t *trial) token.Pos {
	if turn := t.attempts[len(t.attempts)-1].turn; turn != nil {
		return q.inside(*turn)
	}
	return q.d.Pos
}

// ownWaits returns the waits before an attempt, but for those of inner sites.
func (a *attempt) ownWaits() []wait {
	return slices.DeleteFunc(slices.Clone(a.waits), func(w wait) bool { return w.inner })
}

// growthOf tells how the waits grow in a trial that runs free of caps.
func growthOf(t *trial) (growth retry.Growth, capped bool) {
	var lengths []float64
	var from origin
	for _, a := range t.attempts[min(1, len(t.attempts)):] {
		if waits := slices.DeleteFunc(a.ownWaits(), func(w wait) bool { return w.length.kind != number }); len(waits) > 0 {
			total := totalOf(waits)
			lengths, from = append(lengths, total.hi), from|total.from
		}
	}
	capped = from.has(fromCap | fromTable)
	for len(lengths) > 0 && lengths[0] == 0 && slices.Max(lengths) > 0 {
		lengths = lengths[1:]
	}
	rising := 1
	for rising < len(lengths) && lengths[rising] > lengths[rising-1] {
		rising++
	}
	switch {
	case len(lengths) < 2 || from.has(fromHook|fromClock|fromFailure|fromAnswer|fromAdvice):
		return retry.UnknownGrowth, capped
	case slices.Min(lengths) == slices.Max(lengths):
		if from.has(fromShared) {
			return retry.UnknownGrowth, capped
		}
		return retry.Constant, capped
	case multiplying(lengths[:rising], from.has(fromTable)), rising == 1 && multiplying(lengths[1:], from.has(fromTable)):
		return retry.Exponential, capped
	case rising > 1:
		return retry.Polynomial, capped
	}
	return retry.UnknownGrowth, capped
}

// multiplying reports whether rising numbers grow by a factor, with or without
// a constant added.
func multiplying(x []float64, table bool) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= 0.015*math.Abs(b) }
	n := len(x)
	if n < 3 || !slices.IsSortedFunc(x, cmp.Compare) || x[n-2] == x[n-1] {
		return false
	}
	if table && !slices.ContainsFunc(ratios(x), func(r float64) bool { return r < 1.9 }) {
		return true
	}
	if n == 3 {
		return near(x[2]/x[1], x[1]/x[0]) && x[2]-x[1] > 1.05*(x[1]-x[0])
	}
	a, b, c := x[n-3]-x[n-4], x[n-2]-x[n-3], x[n-1]-x[n-2]
	fibonacci := near(x[n-1], x[n-2]+x[n-3]) && near(x[n-2], x[n-3]+x[n-4])
	return fibonacci || b > 1.005*a && near(c/b, b/a) && !near(c-b, b-a) || near(x[n-1]/x[n-2], x[n-3]/x[n-4]) && c > 1.005*b
}

func ratios(x []float64) []float64 {
	r := make([]float64, len(x)-1)
	for i := range r {
		r[i] = x[i+1] / x[i]
	}
	return r
}
