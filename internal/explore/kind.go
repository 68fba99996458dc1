package explore

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file tells retries from the other code that goes round.

// findKind sees what the site does when the operation succeeds.
func (q *inquiry) findKind() {
	t := q.try(scenario{succeeds: true}, false, 2)
	leaves := func(t *trial) bool { return t.ended && !t.goesRound() && t.finishes }
	for _, status := range slices.Clone(q.named) {
		if !leaves(t) && q.op.http && status > 200 && status < 400 && status%100 != 99 && status != 300 && !q.isHurried() {
			if other := q.try(scenario{succeeds: true, status: status}, false, 2); leaves(other) {
				t = other
			}
		}
	}
	q.success = t
	advances := t.goesRound() && t.attempts[1].change.some
	testsAnswer := func(k mark) bool {
		return k.test.from.has(fromAnswer) && (advances || !k.test.from.has(fromCounter))
	}
	// The ways out may have met, and forgotten why they leave.
	answerEnds := slices.ContainsFunc(t.exits, testsAnswer) ||
		!q.isCall() && t.finishes && t.goesRound() && slices.ContainsFunc(t.attempts[1].marks, func(k mark) bool { return k.ways != bothWays && testsAnswer(k) && q.isOwn(k.at.frame) })
	switch {
	case len(t.attempts) == 0:
		q.kind = retry.Other
	case leaves(t), answerEnds && t.goesRound() && !advances && isLeftToHook(t), q.op.hook != nil && answerEnds && !advances && q.op.yieldsVerdict():
		q.kind = retry.Retry
	case !q.op.remote:
		q.kind = retry.Other
	case advances && answerEnds && !slices.ContainsFunc(t.attempts[1].waits, isTick):
		q.kind = retry.Paging
	case !answerEnds && t.counters != 0 && slices.ContainsFunc(q.boundsOf(q.runFree(t, glance)), q.countsEveryRound):
		if q.kind = retry.Other; advances {
			q.kind = retry.Paging
		}
	default:
		q.kind = retry.Loop
	}
}

// isLeftToHook reports whether success goes round only if a function that
// callers set takes the answer for a failure.
func isLeftToHook(t *trial) bool {
	return slices.ContainsFunc(t.attempts[1].marks, func(k mark) bool {
		return k.test.from.has(isVerdict) && k.test.from.has(fromAnswer) && k.ways != bothWays
	})
}

func isTick(w wait) bool { return w.kind == retry.Timer || w.kind == retry.Event }

// countsEveryRound reports whether b is a count that nothing sets back.
func (q *inquiry) countsEveryRound(b bound) bool {
	inHeader := b.at.frame == q.loop.frame && b.at.at.Line == q.loop.at().at.Line
	return isCounted(b) && (inHeader || !b.test.from.has(fromCap))
}

func isCounted(b bound) bool { return b.Kind == retry.Counted }

// yieldsVerdict reports whether the operation itself says if it is to be run again.
func (op *operation) yieldsVerdict() bool {
	pkg := op.frame.pkg
	results := pkg.Callees[op.in.Callee].Results
	return len(results) >= 2 && pkg.Types[results[len(results)-2]].Shape == boolType.Shape
}

// goTogether reports whether the site does after the success of one operation
// what it does after the other's: they are both local, or one call leads to both.
func (s *study) goTogether(a, b *operation) bool {
	top := s.ownCall(a.frame)
	return a.remote == b.remote && (!a.remote || top != nil && top == s.ownCall(b.frame))
}

// isRetry reports whether a trial repeats the same work because it failed.
func (q *inquiry) isRetry(t *trial, f retry.Failure) bool {
	first, last := t.attempts[1].change, t.attempts[len(t.attempts)-1].change
	switch {
	case q.d.Form == retry.Callback && q.kind == retry.Retry && !t.attempts[1].movedOn && f.Class != retry.Interrupted:
		// What is handed to a retry helper is the same work, however it is built.
		return t.status == 0 || len(t.statusTests) > 0 || f.Delegated || f.Named
	case q.op.callee.draws && q.op.callee.Method && q.kind == retry.Retry && q.op.callee.Abstract:
		return false // it skips a bad item
	case first.kind() == newWork, last.kind() == newWork, f.Class == retry.Interrupted:
		return false
	case len(t.attempts) > 2 && first.some && last.some && !last.from.has(fromFailure|fromAnswer|fromPick|fromShared|fromHook):
		return false // it walks through something
	case last.from.has(fromRandom) && (!q.op.remote || f.Class == retry.Conflict && !last.from.has(fromAnswer)):
		return false // it draws another name
	case t.status == http.StatusAccepted && t.attempts[0].sent != nil && t.attempts[0].sent.method.text == http.MethodGet:
		return false // it polls
	case t.status != 0 && len(t.statusTests) == 0 && !f.Delegated && !f.Named:
		return false
	case f.Delegated && isIterator(q.fn):
		return false // it goes on if its consumer does
	case q.kind == retry.Retry:
		return true
	case t.variesWithin:
		return false // a helper has mended it
	case first.some && first.from.has(fromFailure):
		return false // it takes the failure for an answer
	}
	return t.isToldFrom(q.success)
}

// isToldFrom reports whether the site's own code treats the failure of one
// trial otherwise than the success of another.
func (t *trial) isToldFrom(success *trial) bool {
	for key, taken := range t.branches {
		// Where success may also lead there, it is enough that failure must.
		if other := success.branches[key]; taken&^other != 0 || taken != other && len(t.attempts[1].waits) > 0 && t.counters != success.counters {
			return true
		}
	}
	return false
}

func isIterator(fn *sketch.Func) bool {
	return fn.Parent() != nil && fn.Params == 1 && fn.Package().Types[fn.Vars[0].Type].Shape == sketch.FuncShape &&
		!slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return in.Kind == sketch.Return && len(in.Src) > 0 })
}
