package explore

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// This file takes states through tests.

// test runs an Unless, and returns the states in which it holds.
func (m *machine) test(f *flow, in *sketch.Instr, states []*state) []*state {
	fr, through := f.frame, states[:0]
	at := spot{fr, in.At}
	for _, st := range states {
		test := m.eval(st, fr, in.X)
		if (m.lead != nil || m.reply != nil) && fr.caller == nil && testsError(fr.pkg, in) {
			test = m.unknownOf(boolType, fr.here(), fromSetting) // a site or a refusal may lie behind any error
		}
		ways := m.waysOf(st, at, test)
		m.trial.noteDecided(fr, test)
		m.trial.noteBranch(fr, ways)
		if m.trial.isSubject(fr) && !test.known && !test.from.has(mayEnd) && isOrdering(in.X) {
			m.trial.hasIdleCount = true
		}
		if ways == bothWays && onlyTraces(fr, in) {
			ways = whenTrue // which is what would be left of both
		}
		yes, no := m.part(st, at, test, ways)
		if yes != nil {
			through = append(through, yes)
		}
		if no != nil {
			f.send(in.Target, no)
		}
	}
	return through
}

// onlyTraces reports whether the code that an Unless guards only logs or signals.
func onlyTraces(fr *frame, in *sketch.Instr) bool {
	isData := func(e *sketch.Expr) bool { return e.Op != sketch.Struct || len(e.Args) > 0 }
	for pc := fr.pc + 1; pc < in.Target; pc++ {
		if next := &fr.fn.Code[pc]; next.Kind != sketch.Trace && (next.Kind != sketch.Escape || slices.ContainsFunc(next.Src, isData)) {
			return false
		}
	}
	return true
}

// mayEnd are the origins of the tests that can come out differently in time.
const mayEnd = fromCounter | fromIndex | fromClock | fromCancel | fromShared | fromHook | fromAnswer | fromItem | fromRandom | fromContent

// branch returns the states in which a test holds and fails. Either may be nil.
func (m *machine) branch(st *state, at spot, test *value) (yes, no *state) {
	return m.part(st, at, test, m.waysOf(st, at, test))
}

// waysOf returns how a test can come out in a state.
func (m *machine) waysOf(st *state, at spot, test *value) ways {
	if test.known {
		if test.inner != nil {
			m.trial.noteCount(at, st.attempts, test.inner.lo)
		}
		return wayOf(test.isTrue())
	}
	m.trial.noteContentTest(test)
	if truth, assumed := st.assumption(test.sym); assumed {
		return wayOf(truth != test.not)
	}
	if t := m.trial; t != nil && test.from.has(fromFailure) {
		t.hookWaits = t.hookWaits || test.from.has(fromHook) && len(st.trail.waits) > 0
		return wayOf(t.decide(test, at) != test.not)
	}
	return bothWays
}

// part sends a state the given ways.
func (m *machine) part(st *state, at spot, test *value, ways ways) (yes, no *state) {
	switch ways {
	case whenTrue:
		return st, nil
	case whenFalse:
		return nil, st
	}
	yes, no = st, st.clone()
	stays := !test.from.has(mayEnd)
	yes.assume(test.sym, !test.not, stays)
	no.assume(test.sym, test.not, stays)
	switch {
	case stays || m.trial == nil:
	case test.from.has(fromCounter|fromClock|fromCancel) || !test.from.has(fromIndex) && m.trial.isNear(at.frame):
		yes.mark(at, test, true)
		no.mark(at, test, false)
	default:
		yes.cause, no.cause = m.marks.put(mark{at, test, whenTrue}), m.marks.put(mark{at, test, whenFalse})
	}
	return yes, no
}

func isOrdering(e *sketch.Expr) bool {
	op := tokenOf(e)
	return e.Op == sketch.Binary && (op == token.LSS || op == token.GTR || op == token.LEQ || op == token.GEQ)
}
