package explore

import "slices"

// This file tells when two failures take the same way round. Most failures of an
// operation share a few paths, and the sooner that shows, the fewer rounds are run.

// glance is how many attempts it takes to tell one path from another.
const glance = 3

// A bearing is what tells a trial's way round from that of others.
type bearing struct {
	counters   sym // what the first rounds count up to
	flags      sym // what they switch on or off
	ownCourse  sym // its prospect and conduct, once the first round is over
	firstRound sym // the same, and whether anything has looked for the server's advice
	outline    sym // its course, once that is settled

	legacy  legacy
	mayTurn bool // a later round may treat the failure otherwise than the first

	endsAt []spot // where earlier trials have shown that the end of a context makes the site give up
}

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

// prospect sums up a trial between two rounds: its course so far, and what it
// carries into the next.
func (t *trial) prospect() sym {
	s := t.counters.with(t.flags)
	if t.goesRound() {
		s = s.with(t.course()).with(sym(t.attempts[1].change.from))
	}
	for _, st := range t.states {
		s = s.with(st.trail.sym()).with(boolOf(st.trail.movedOn || st.trail.refilled).sym)
		for _, k := range st.trail.marks {
			s = s.with(sym(k.ways))
		}
	}
	return s
}

// conduct sums up what the site's own code has done.
func (t *trial) conduct() (s sym) {
	for key, ways := range t.branches {
		s += key.frame.id.with(sym(key.pc)).with(sym(ways))
	}
	return s
}

// echoes reports whether the first round shows that the latest trait of a failure
// changes nothing, so that the trial is like that of the failure without it.
func (t *trial) echoes(parent *trial) bool {
	return parent != nil && t.firstRound == parent.firstRound && !t.traits[len(t.traits)-1].late && !namesCode(t)
}

// tryBriefly runs a failure for a glance, or until it is seen to take the course
// of a path that is known. The rest of its attempts are then that path's.
func (q *inquiry) tryBriefly(sc scenario, parent *trial) *trial {
	t := q.try(sc, false, 1)
	if t.ended {
		return t
	}
	defer q.noteTests(t)
	t.ownCourse = t.prospect().with(t.conduct())
	t.firstRound = t.ownCourse.with(boolOf(t.seeksAdvice || t.handedOn || t.asksError).sym)
	if t.echoes(parent) && q.follow(t, parent) || q.followTwin(t) {
		return t
	}
	t.bequeath()
	q.advance(t, glance-1)
	t.checkLegacy()
	if t.ended || !t.goesRound() || !q.isCall() && t.attempts[1].change.kind() == newWork {
		return t
	}
	prospect := t.prospect()
	if q.follow(t, q.leaders[prospect]) {
		return t
	}
	q.settle(t)
	if q.advance(t, glance); len(t.attempts) == glance {
		t.outline, q.leaders[prospect] = t.course(), t
		for _, k := range t.attempts[glance-1].marks {
			if k.test.kind == done && k.ways == whenFalse && !slices.Contains(q.endsAt, k.at) {
				q.endsAt = append(q.endsAt, k.at)
			}
		}
	}
	return t
}

// follow completes a glance with the attempts of a leader, and reports whether it
// could. The leader's path must be described already, since t will not run again.
func (q *inquiry) follow(t, leader *trial) bool {
	if leader == nil || len(leader.attempts) < glance || q.alike[leader.course()] == nil {
		return false
	}
	t.attempts, t.outline = append(t.attempts, leader.attempts[len(t.attempts):glance]...), leader.course()
	t.attempts[glance-1].turn = t.states[0].trail.turn
	return true
}
