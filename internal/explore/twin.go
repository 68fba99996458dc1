package explore

import (
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// Most sites treat many failures alike. A trial whose first round leaves behind
// what an earlier one's did is its twin, and takes the next rounds from it.

// A footprint sums up what the first round of a trial leaves to the next.
type footprint struct {
	changes sym   // to the variables and fields that outlive the round
	reads   []sym // where the way back from the failure reads a number that may grow

	// looksBack means that a round has looked at the failure of the one before.
	looksBack bool
}

// noteRead is told of each variable and field that is read.
func (m *machine) noteRead(st *state, fr *frame, e *sketch.Expr, v *value) {
	t := m.trial
	switch {
	case t == nil || st.attempts == 0:
	case st.inRound == 0:
		t.looksBack = t.looksBack || v.tellsOfFailure() && (v.kind != number || !v.from.has(fromHook))
	case st.attempts > 1 || v.kind != number || v.tellsOfFailure():
	case e.Op == sketch.FieldOf, v.via != 0 && m.outlivesRound(v.via):
		t.reads = append(t.reads, fr.here())
	}
}

func (m *machine) outlivesRound(c cell) bool {
	owner := m.slots[c].frame
	return owner == nil || owner.region == lasting || m.trial.loop.frame.isUnder(owner)
}

func (v *value) tellsOfFailure() bool {
	return v.from.has(fromFailure|fromStatus) || isResponse(v)
}

// noteChange is told of each variable and field that a round has changed.
func (t *trial) noteChange(c cell, field string, v *value) {
	what := v.essence().with(sym(v.from))
	if v.tellsOfFailure() && v.kind != boolean && (!isDurationLike(v) || v.from.has(fromHook)) {
		what = 0
	}
	t.changes += sym(c).with(symOf(field)).with(what)
}

// likeness is equal for twins, after their first rounds.
func (t *trial) likeness() sym {
	slices.Sort(t.reads)
	s := t.changes.with(t.counters).with(boolOf(t.variesWithin).sym)
	for _, read := range slices.Compact(t.reads) {
		s = s.with(read)
	}
	for _, st := range t.states {
		s = s.with(st.trail.likeness())
	}
	return s
}

func (t *trail) likeness() sym {
	s := t.waitsSym().with(sym(len(t.asked)))
	for _, flag := range [...]bool{t.traced, t.picked, t.movedOn, t.refilled, t.acted} {
		s = s.with(boolOf(flag).sym)
	}
	if t.turn != nil {
		s = s.with(t.turn.sym())
	}
	for _, k := range t.marks {
		s = s.with(k.at.sym()).with(sym(k.ways)).with(sym(k.test.from))
	}
	for _, op := range t.others {
		s = s.with(op.at().sym())
	}
	for _, inner := range t.inner {
		s = s.with(inner.loop.at().sym()).with(sym(inner.attempts.N))
	}
	return s
}

func (s spot) sym() sym { return s.frame.id.with(sym(s.at.Line)) }

// glanceAt runs the first attempts of a scenario, or takes them from its twin.
func (q *inquiry) glanceAt(sc scenario) *trial {
	t := q.begin(sc, false)
	if q.advance(t, 1); !t.ended && len(t.attempts) == 1 {
		q.runOrBorrow(t)
	}
	q.noteTests(t)
	return t
}

// runOrBorrow gives a trial its second and third attempts.
func (q *inquiry) runOrBorrow(t *trial) {
	likeness := t.likeness()
	if twin := q.twins[likeness]; twin != nil {
		t.borrow(twin)
		return
	}
	tests, branches := len(t.offered)+len(t.statusTests), maps.Clone(t.branches)
	q.advance(t, glance)
	if t.goesRound() && !t.looksBack && tests == len(t.offered)+len(t.statusTests) {
		twin := *t
		twin.attempts, twin.exits, twin.branches = slices.Clone(t.attempts), slices.Clone(t.exits), maps.Clone(t.branches)
		maps.DeleteFunc(twin.branches, func(key branchKey, taken ways) bool { return branches[key] == taken })
		q.twins[likeness] = &twin
	}
}

// borrow gives t the later rounds of its twin.
func (t *trial) borrow(twin *trial) {
	t.attempts = append(t.attempts, twin.attempts[1:]...)
	t.borrowed, t.counters, t.variesWithin = true, twin.counters, twin.variesWithin
	t.hasIdleCount = t.hasIdleCount || twin.hasIdleCount
	for key, taken := range twin.branches {
		t.branches[key] |= taken
	}
}
