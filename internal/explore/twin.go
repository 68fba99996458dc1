package explore

import (
	"cmp"
	"slices"
)

// This file compares what rounds leave behind. If that is the same, but for what
// the next round ignores, the next round need not be run.

// A legacy is what a failure hands from its first round to its second.
type legacy struct {
	states []*state // nil if nothing can be concluded from them
	tests  int      // how many of the site's own the first round has made

	// What the second round reads ahead of its attempt.
	cells  []cell
	fields []string
}

// bequeath starts the legacy of a trial that has run for one round.
func (t *trial) bequeath() {
	if !t.mayTurn {
		t.legacy = legacy{states: cloneAll(t.states), tests: len(t.branches)}
	}
}

// checkLegacy voids the legacy if the second round has made tests that the first
// did not, since those may part what the first has left alike.
func (t *trial) checkLegacy() {
	if t.mayTurn || len(t.branches) > t.legacy.tests {
		t.legacy = legacy{}
	}
}

// noteComparison is told of the origins of two numbers that are compared. After
// an attempt that may be a test of which attempt it was.
func (t *trial) noteComparison(from origin) {
	if t != nil && t.hits > 0 && !t.inherits() && !from.has(fromStatus|fromFailure|fromLength) {
		t.mayTurn = true
	}
}

// inherits reports whether the trial is in its second round, ahead of the attempt.
func (t *trial) inherits() bool { return t != nil && t.legacy.states != nil && len(t.attempts) == 1 }

func (t *trial) noteRead(c cell) {
	if t.inherits() {
		t.legacy.cells = append(t.legacy.cells, c)
	}
}

func (t *trial) noteFieldRead(name string) {
	if t.inherits() {
		t.legacy.fields = append(t.legacy.fields, name)
	}
}

// followTwin completes a glance with the attempts of an earlier trial, if it would
// only repeat those, and reports whether it has.
func (q *inquiry) followTwin(t *trial) bool {
	if t.mayTurn {
		return false
	}
	for _, twin := range q.glanced {
		isAlike := func(old, st *state) bool { return st.trail.covers(&old.trail) && q.leavesAlike(&twin.legacy, old, st) }
		if twin.ownCourse == t.ownCourse && slices.EqualFunc(twin.legacy.states, t.states, isAlike) && q.follow(t, twin) {
			second := &t.attempts[1]
			for _, st := range t.states {
				second.traced, second.acted = second.traced || st.trail.traced, second.acted || st.trail.acted
			}
			return true
		}
	}
	return false
}

// settle completes a glance with copies of the second attempt, if the second round
// has left what the first did but for counts that decide nothing.
func (q *inquiry) settle(t *trial) {
	isAlike := func(old, st *state) bool {
		return old.trail.waitsSym() == st.trail.waitsSym() && old.trail.covers(&st.trail) && q.leavesAlike(&t.legacy, old, st)
	}
	third := t.attempts[1]
	if t.usesCount || third.change != (change{}) || len(third.inner) > 0 || !slices.EqualFunc(t.legacy.states, t.states, isAlike) {
		return
	}
	third.marks = slices.Clone(third.marks)
	for _, st := range t.states {
		third.marks = joinMarks(third.marks, st.trail.marks)
	}
	t.attempts, t.repeats = append(t.attempts, third), true
}

// covers reports whether t is u, or u with something logged or changed besides.
func (t *trail) covers(u *trail) bool {
	return (t.traced || !u.traced) && (t.acted || !u.acted) && t.picked == u.picked && slices.Equal(t.others, u.others) &&
		slices.EqualFunc(t.marks, u.marks, func(a, b mark) bool { return a.at == b.at && a.test.from == b.test.from })
}

// leavesAlike reports whether st differs from a state of the legacy in nothing that matters.
func (m *machine) leavesAlike(l *legacy, old, st *state) bool {
	for _, c := range m.liveDifferences(old, st) {
		x, y := m.load(old, c), m.load(st, c)
		switch {
		case x.value != nil || y.value != nil:
			if !fareAlike(x.value, y.value, m.slots[c].frame == nil || slices.Contains(l.cells, c)) {
				return false
			}
		case x.record != nil && y.record != nil, m.isOfUnknown(c, x.record), m.isOfUnknown(c, y.record):
			if !l.holdAlike(x.record, y.record) || !l.holdAlike(y.record, x.record) {
				return false
			}
		}
	}
	return true
}

// holdAlike reports whether each entry of a has its like in b. Either may be nil.
func (l *legacy) holdAlike(a, b *record) bool {
	return !slices.ContainsFunc(cmp.Or(a, zeroRecord).entries, func(e entry) bool {
		other := cmp.Or(b, zeroRecord).get(e.name)
		return other != e.value && !fareAlike(e.value, other, e.key != nil || slices.Contains(l.fields, e.name))
	})
}

// fareAlike reports whether it is all one which of two values a variable holds.
// A nil value is one that has not been set.
func fareAlike(a, b *value, isRead bool) bool {
	switch {
	case !isRead && isRemains(a) && isRemains(b):
		return true
	case a == nil || b == nil:
		return false
	case a.kind == number && b.kind == number && (a.from | b.from).has(fromCounter):
		return !isRead || a.from == b.from // the callers see to it that the counts agree, or decide nothing
	}
	isScalar := a.kind == boolean || a.kind == number
	return same(a, b) || isScalar && a.kind == b.kind && a.from == b.from && a.known == b.known && a.lo == b.lo && a.hi == b.hi
}

// isRemains reports whether v is a failure, a part of one, or the lack of one.
func isRemains(v *value) bool {
	return v == nil || v.kind == null || v.isError() || v.from.has(fromFailure|fromStatus)
}
