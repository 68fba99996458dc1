package explore

import (
	"slices"
)

// This file tells when two failures take the same way round.

// glance is how many attempts it takes to tell one path from another.
const glance = 3

// course sums up what the first attempts of a trial go through.
func (t *trial) course() sym {
	if t.outline != 0 {
		return t.outline
	}
	s := t.counters.with(sym(min(len(t.attempts), glance)))
	for _, a := range t.attempts[1:min(len(t.attempts), glance)] {
		s = s.with(sym(a.change.kind())).with(a.trail.sym())
	}
	return s
}

func (t *trail) sym() sym {
	return t.waitsSym().with(sym(len(t.others))).with(sym(len(t.inner))).with(sym(len(t.marks)))
}

func (t *trail) waitsSym() (s sym) {
	for _, w := range t.waits {
		s = s.with(w.at.frame.id).with(sym(w.at.at.Line)).with(numberSym(w.length.hi)).with(sym(w.length.from))
	}
	return s
}

// prospect sums up a trial that is about to start its third round: its course
// so far, and what it carries into that round.
func (t *trial) prospect() sym {
	s := t.course().with(t.flags).with(sym(t.attempts[1].change.from))
	for _, st := range t.states {
		s = s.with(st.trail.sym()).with(boolOf(st.trail.movedOn || st.trail.refilled).sym)
		for _, k := range st.trail.marks {
			s = s.with(sym(k.ways))
		}
	}
	return s
}

// tryBriefly runs a failure for a glance. Most failures of an operation share a
// few paths, so one that has the prospect of a known path is spared the last round.
func (q *inquiry) tryBriefly(sc scenario) *trial {
	t := q.try(sc, false, glance-1)
	if t.ended || !t.goesRound() || !q.isCall() && t.attempts[1].change.kind() == newWork {
		return t
	}
	prospect := t.prospect()
	if leader := q.leaders[prospect]; leader != nil && q.alike[leader.course()] != nil {
		last := leader.attempts[glance-1]
		last.turn = t.states[0].trail.turn
		t.attempts, t.outline = append(t.attempts, last), leader.course()
		return t
	}
	if q.advance(t, glance); len(t.attempts) == glance {
		t.outline, q.leaders[prospect] = t.course(), t
		for _, k := range t.attempts[glance-1].marks {
			if k.test.kind == done && k.ways == whenFalse && !slices.Contains(q.endsAt, k.at) {
				q.endsAt = append(q.endsAt, k.at)
			}
		}
	}
	q.noteTests(t)
	return t
}
