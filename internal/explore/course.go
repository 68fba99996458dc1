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
	return t.prospectOfStates(t.course().with(sym(t.attempts[1].change.from)))
}

func (t *trial) prospectOfStates(s sym) sym {
	s = s.with(t.flags)
	for _, st := range t.states {
		s = s.with(st.trail.sym()).with(boolOf(st.trail.movedOn || st.trail.refilled).sym)
		for _, k := range st.trail.marks {
			s = s.with(sym(k.ways))
		}
	}
	return s
}

// firstRound sums up a trial that has run one round.
func (t *trial) firstRound() sym {
	s := t.prospectOfStates(t.counters).with(symOf(t.advice))
	for key, ways := range t.branches {
		s += key.frame.id.with(sym(key.pc)).with(sym(ways))
	}
	return s
}

// isEchoOf reports whether the first round shows that the latest trait of a
// failure changes nothing: it has been tested for, and the site goes round as it did without.
func (t *trial) isEchoOf(parent *trial) bool {
	return parent != nil && parent.goesRound() && t.start == parent.start && !namesCode(t) &&
		slices.ContainsFunc(parent.offered[:parent.early], t.traits[len(t.traits)-1].equals)
}

// tryBriefly runs a failure for a glance. Most failures of an operation share a
// few paths, so one that has the prospect of a known path is spared the last round.
func (q *inquiry) tryBriefly(sc scenario, parent *trial) *trial {
	t := q.try(sc, false, 1)
	if t.ended {
		return t
	}
	if t.start, t.early = t.firstRound(), len(t.offered); t.isEchoOf(parent) {
		t.attempts, t.outline, t.states = append(t.attempts, parent.attempts[1:]...), parent.course(), nil
		return t
	}
	q.advance(t, glance-1)
	q.noteTests(t)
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
