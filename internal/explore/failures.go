package explore

import (
	"go/token"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/delay"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file picks the outcomes to try, and decides how far to follow each.

// statuses are those that the rules ask about. The code may name more.
var statuses = []int{500, 429, 400, 503, 401, 403, 404, 409, 422}

// How many attempts are followed: to see that a failure repeats, to see how its waits
// grow, and to see a shift overflow.
const (
	fewAttempts  = 3
	someAttempts = 6
	manyAttempts = 100
)

// How many variants of an error and of a status are tried, with up to how many conditions.
const (
	mostErrors     = 12
	mostVariants   = 8
	mostConditions = 4
	mostStatuses   = 24
)

// An inquiry is the trying of one operation.
type inquiry struct {
	*study
	op     *operation
	result *trace.Operation

	named        []int // the statuses that the code compares with
	listed       []int // those of them that are entries of a list
	tried        []triedCondition
	began, share int     // the steps that were left at the start, and those that are its own
	repeated     *digest // the first failure that repeats
}

// try returns the trials of an operation, for which it has about so many steps.
func (s *study) try(op *operation, share int) *trace.Operation {
	q := &inquiry{study: s, op: op, result: s.describe(op), began: s.Steps, share: share}
	success := q.trySuccess()
	if len(q.result.Success.Real.Attempts) == 0 || success.repeats && op.Reach == trace.Local {
		return q.result // it is routine work, and has no server to spare
	}
	q.branchOut(outcome{}, mostErrors)
	if op.HTTP || op.Handshake {
		q.tryStatuses(!success.repeats && success.status == 0)
	}
	q.tryCancelled()
	return q.result
}

// hasUsed reports whether the trials have taken some part of their share of the steps.
func (q *inquiry) hasUsed(part float64) bool { return float64(q.began-q.Steps) > part*float64(q.share) }

// stopsAt is hasUsed, and then notes that not all gets tried.
func (q *inquiry) stopsAt(part float64) bool {
	if q.hasUsed(part) {
		q.site.Skipped = tooDear
	}
	return q.hasUsed(part)
}

func (q *inquiry) newTrial(o outcome) *trial {
	return &trial{outcome: o, loop: q.loop, op: q.op, own: q.isOwn, tick: q.firstTick, now: q.firstNow, states: []*state{q.entry.Clone()}}
}

// run returns a trial that has ended, or has made so many attempts.
func (q *inquiry) run(t *trial, attempts int) *trial {
	q.advance(t, attempts)
	for _, test := range t.statusTests {
		if test.Op != token.QUO && 200 <= test.Against && test.Against < 600 && !slices.Contains(q.named, test.Against) {
			if q.named = append(q.named, test.Against); test.Listed {
				q.listed = append(q.listed, test.Against)
			}
		}
	}
	return t
}

// trySuccess runs a good answer: status 200, or else another that makes the site leave.
func (q *inquiry) trySuccess() *digest {
	defer q.RollBack(q.Checkpoint())
	succeed := func(status int) *trial {
		t := q.newTrial(outcome{succeeds: true, status: status})
		t.followsExit = q.hasEnding()
		return q.run(t, 2)
	}
	t := succeed(0)
	for _, status := range slices.Clone(q.named) {
		if t.repeats() && q.op.HTTP && status > 200 && status < 399 && status != 299 && status != 300 {
			if other := succeed(status); !other.repeats() && len(other.exits) > 0 {
				t = other
			}
		}
	}
	if t.repeats() && q.op.Reach != trace.Local && !q.screens {
		q.run(t, fewAttempts)
		if t.usesCount && !t.attempts[1].change.Some {
			q.run(t, someAttempts) // to see how often it is repeated
		}
	}
	q.result.Success = q.trialOf(t, fewAttempts)
	if q.result.Rejects = t.rejects; t.hasContext {
		q.result.Context = &trace.Value{Shape: trace.Nil}
		if t.context != nil {
			*q.result.Context = q.valueOf(t.context)
			q.result.CallerTimesOut = q.callerTimesOut(t.context)
		}
	}
	return t.digest()
}

// trialOf returns the traces of a real run, with a free one of so many attempts if that would differ.
func (q *inquiry) trialOf(t *trial, attempts int) *trace.Trial {
	real := q.traceOf(t)
	if success := q.result.Success; success != nil && len(real.Attempts) == 1 {
		real.Attempts[0].Before = success.Real.Attempts[0].Before // the same, and often the larger part
	}
	result := &trace.Trial{Outcome: q.outcomeOf(t.outcome), Real: real, Free: real}
	if t.repeats() && (t.usesCount || t.waitsBy(origin.Counter|origin.Index)) && q.site.Form != trace.Through && !q.screens {
		free := q.newTrial(t.outcome)
		free.free, free.followsExit = true, t.followsExit && !t.succeeds
		result.Free = q.traceOf(q.run(free, attempts))
	}
	return result
}

// waitsBy reports whether some wait of a trial has one of the origins.
func (t *trial) waitsBy(from origin.Set) bool {
	return slices.ContainsFunc(t.attempts, func(a attempt) bool {
		for e := range a.log.Backward() {
			if e.Kind == trace.Wait && e.Value.From.Has(from) {
				return true
			}
		}
		return false
	})
}

// tryStatuses tries one status of each class that the code does not tell apart.
func (q *inquiry) tryStatuses(tryAccepted bool) {
	type class struct {
		status int
		trials []*trace.Trial
		runs   []*digest
	}
	var classes []class
	all := slices.Clone(statuses)
	if q.site.Form == trace.Through {
		all = append(all, http.StatusBadGateway, http.StatusGatewayTimeout) // which no trial may come to name
	}
	for i := 0; i < len(all) && !q.stopsAt(1); i++ {
		status := all[i]
		if q.site.Form == trace.Through && !q.helperRepeats(status) {
			continue
		}
		if j := slices.IndexFunc(classes, func(c class) bool { return q.standsFor(c.runs, c.status, status) }); j >= 0 {
			for _, t := range classes[j].trials {
				t.Statuses = append(t.Statuses, status)
			}
			continue
		}
		from := len(q.result.Failures)
		runs := q.branchOut(outcome{status: status}, mostVariants)
		classes = append(classes, class{status, q.result.Failures[from:], runs})
		for _, named := range q.named {
			if (named >= 400 || named == http.StatusAccepted && tryAccepted) && !slices.Contains(all, named) && len(all) < mostStatuses {
				all = append(all, named)
			}
		}
	}
}

// standsFor reports whether the trials of one status hold for another. No rule asks which of
// the rarer server errors repeats, so the list that has 500 need not tell those apart.
func (q *inquiry) standsFor(runs []*digest, tried, other int) bool {
	inOneList := tried == http.StatusInternalServerError && other > tried && !trace.Advises(other) &&
		slices.Contains(q.listed, tried) && slices.Contains(q.listed, other)
	return !tellApart(runs, tried, other, func(test trace.StatusTest) bool { return !inOneList || !test.Listed })
}

// helperRepeats reports whether the retry loop that a request is handed to repeats a status
// that is not like one already seen to repeat.
func (q *inquiry) helperRepeats(status int) bool {
	isLikeIt := func(s int) bool {
		return s/100 == status/100 && s != http.StatusTooManyRequests && status != http.StatusTooManyRequests
	}
	return q.site.Helper != nil && !repeatsStatus(q.result, isLikeIt) && slices.ContainsFunc(q.site.Helper.Operations, func(op *trace.Operation) bool {
		return repeatsStatus(op, func(s int) bool { return s == status })
	})
}

func repeatsStatus(op *trace.Operation, test func(int) bool) bool {
	return slices.ContainsFunc(op.Failures, func(t *trace.Trial) bool { return t.Real.Repeats() && slices.ContainsFunc(t.Statuses, test) })
}

// branchOut tries an outcome, and those in which the failure meets the conditions
// that come up in it, up to a number of trials.
func (q *inquiry) branchOut(base outcome, most int) (runs []*digest) {
	type node struct {
		outcome
		parent *digest
		result *trace.Trial // of the parent
	}
	queue := []node{{outcome: base}}
	for i := 0; i < min(len(queue), most) && !(q.screens && q.repeated != nil); i++ {
		if i > 0 && q.stopsAt(0.5) { // what is left is for the plain outcomes
			most = i
			break
		}
		n := queue[i]
		t, result := q.tryFailure(n.outcome, n.parent, n.result)
		runs = append(runs, t)
		for _, c := range q.newConditions(t, n.parent) {
			next := n.outcome
			next.conditions = append(slices.DeleteFunc(slices.Clone(n.conditions), func(old condition) bool { return old.sym == c.sym }), c.classified())
			queue = append(queue, node{next, t, result})
		}
	}
	if len(queue) > most && base.status == 0 {
		for _, n := range queue[most:] {
			q.result.Untried = append(q.result.Untried, q.outcomeOf(n.outcome))
		}
	}
	return runs
}

// tryFailure tries one outcome. If that adds nothing to its parent, it returns the
// parent's traces.
func (q *inquiry) tryFailure(o outcome, parent *digest, traces *trace.Trial) (*digest, *trace.Trial) {
	defer q.RollBack(q.Checkpoint())
	t := q.newTrial(o)
	t.followsExit = q.hasEnding() && (q.repeated == nil || parent == nil)
	if d := q.run(t, 2).digest(); d.addsNothingTo(parent) {
		return d, traces
	}
	result := q.follow(t)
	result.Parent = traces
	q.result.Failures = append(q.result.Failures, result)
	d := t.digest()
	if d.repeats && q.repeated == nil {
		q.repeated = d
	}
	return d, result
}

// newConditions returns the conditions that a trial has come across, and that are worth trying.
func (q *inquiry) newConditions(t, parent *digest) (conditions []condition) {
	if len(t.conditions) == mostConditions {
		return nil
	}
	for i, c := range t.offered {
		isTried := func(old triedCondition) bool { return old.at == c.at.At && old.standsFor(t) }
		switch {
		case c.inner && !t.repeats:
			// The site would give up too after an inner retry that sifts the failure otherwise.
		case t.status != 0 && !c.Coded && slices.ContainsFunc(q.tried, isTried):
		case parent != nil && slices.ContainsFunc(parent.offered, c.equals), slices.ContainsFunc(t.conditions, c.equals):
		case i > 0 && t.offered[i-1].at == c.at && !c.Coded && !q.isOwn(c.at.Frame):
			// Of a list of phrases that one line looks for, the first will do.
		default:
			conditions = append(conditions, c)
		}
	}
	for _, c := range conditions {
		if !c.Hook {
			q.tried = append(q.tried, triedCondition{c.at.At, t.status, t.repeats})
		}
	}
	return conditions
}

// A triedCondition is a test that some failure has been made to pass.
type triedCondition struct {
	at      sketch.Position
	status  int
	repeats bool // the failure does so without it
}

// standsFor reports whether another status need not be made to pass the test too.
func (c triedCondition) standsFor(other *digest) bool {
	return c.status == 0 || c.status != other.status && c.repeats == other.repeats && (c.repeats || !trace.Advises(other.status))
}

// follow takes a failure's trial as far as there is something to see.
func (q *inquiry) follow(t *trial) *trace.Trial {
	if !t.repeats() {
		return q.trialOf(t, 0)
	}
	if q.screens || q.site.Form == trace.Through {
		return q.trialOf(t, 0)
	}
	if t.attempts[1].log.Has(trace.Inner) {
		t = q.withInnerCounted(t)
	}
	q.run(t, fewAttempts)
	if t.usesCount || t.waitsBy(origin.Counter|origin.Index) || t.attempts[len(t.attempts)-1].change.Some {
		q.run(t, someAttempts)
	}
	growing, freeAttempts := t.waitsBy(origin.Counter|origin.Index), fewAttempts
	if growing {
		q.followWaits(t)
		freeAttempts = someAttempts
	}
	result := q.trialOf(t, freeAttempts)
	result.Real.Steady = !result.Real.Ended && (!growing || t.isSteady())
	if trace.Advises(t.status) && t.waitsBy(origin.Advice) {
		dated := t.outcome
		dated.dated = true
		result.Dated = q.traceOf(q.run(q.newTrial(dated), fewAttempts))
	}
	return result
}

// withInnerCounted returns a trial like t in which the loops further down run to
// their ends, so that their attempts and all their waits count.
func (q *inquiry) withInnerCounted(t *trial) *trial {
	whole := q.newTrial(t.outcome)
	whole.countsInner, whole.followsExit = true, t.followsExit
	if q.run(whole, 2); !whole.repeats() {
		return t
	}
	isCounted := true
	for e := range whole.attempts[1].log.Backward() {
		isCounted = isCounted && (e.Kind != trace.Inner || e.N > 0)
	}
	whole.countsInner = isCounted
	return whole
}

// followWaits goes on while the waits of a trial keep changing. One trial of a site
// goes on further, since a capped wait may yet overflow.
func (q *inquiry) followWaits(t *trial) {
	far := !q.ranFar
	q.ranFar = true
	for len(t.states) > 0 && len(t.attempts) < manyAttempts && !t.countsInner && !q.hasUsed(0.25) {
		last := lengthOf(t.attempts[len(t.attempts)-1].log)
		mayOverflow := far && len(t.attempts) < delay.OverflowsBy
		if !last.Known && !(mayOverflow && last.From.Has(origin.Ceiling)) || t.isSteady() && !mayOverflow {
			return
		}
		before := len(t.attempts)
		if q.run(t, before+1); len(t.attempts) == before {
			return
		}
	}
}

// isSteady reports whether the last three gaps of a trial are equally long.
func (t *trial) isSteady() bool {
	n := len(t.attempts)
	if n < 4 {
		return false
	}
	a, b, c := lengthOf(t.attempts[n-3].log), lengthOf(t.attempts[n-2].log), lengthOf(t.attempts[n-1].log)
	return a.Hi == b.Hi && b.Hi == c.Hi && (c.Known || !c.From.Has(origin.Counter))
}

// lengthOf adds up the waits of a log.
func lengthOf(log *interp.Event) value {
	total := value{Known: true}
	for e := range log.Backward() {
		if e.Kind == trace.Wait && e.Wait.Timed() {
			total.Hi, total.From, total.Known = total.Hi+e.Value.Hi, total.From|e.Value.From, total.Known && e.Value.Known
		}
	}
	return total
}

// tryCancelled runs the site with its contexts ended. An operation that is handed
// one then fails with its error.
func (q *inquiry) tryCancelled() {
	t := q.repeated
	if t == nil || q.screens || q.site.Form == trace.Through {
		return
	}
	defer q.RollBack(q.Checkpoint())
	o := t.outcome
	if t.passesContext {
		o = outcome{}
	} else if !t.testsContext {
		return
	}
	o.cancelled = true
	ended := q.run(q.newTrial(o), fewAttempts)
	if ended.repeats() && (ended.usesCount || ended.waitsBy(origin.Counter|origin.Index)) {
		q.run(ended, someAttempts)
	}
	if first := q.result.Context; first != nil && first.Shape != trace.Nil && ended.context == nil {
		return // the site has turned to a context that lasts
	}
	q.result.Cancelled = q.traceOf(ended)
}
