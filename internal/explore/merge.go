package explore

import (
	"slices"
)

// merge joins the states that differ in nothing decisive, and then as many
// more as it takes to leave at most limit of each attempt.
func (m *machine) merge(states []*state, limit int) []*state {
	if len(states) < 2 {
		return states
	}
	m.lead.snapshotClosures() // while their states are still there
	merged := states[:0]
next:
	for _, st := range states {
		var peers int
		var last *state
		for _, other := range merged {
			if other.attempts != st.attempts || (other.inRound > 0) != (st.inRound > 0) {
				continue
			}
			peers, last = peers+1, other
			if cells, ok := m.joinable(other, st); ok {
				m.joinAt(cells, other, st)
				release(st)
				continue next
			}
		}
		if peers < limit {
			merged = append(merged, st)
			continue
		}
		m.joinInto(last, st)
		release(st)
	}
	return merged
}

// joinable reports whether two states differ in nothing decisive, and if so
// returns the cells in which they do differ.
func (m *machine) joinable(a, b *state) (cells []cell, ok bool) {
	m.spend(1)
	// States that run side by side meet again and again, and mostly stay apart
	// for the same reason.
	for _, c := range m.decisive {
		if c != 0 && a.heap.ref(c) != b.heap.ref(c) && m.live(c) && m.differDecisively(a, b, c) {
			return nil, false
		}
	}
	cells = m.liveDifferences(a, b)
	for _, c := range slices.Backward(cells) {
		if m.differDecisively(a, b, c) {
			copy(m.decisive[1:], m.decisive[:])
			m.decisive[0] = c
			return nil, false
		}
	}
	return cells, true
}

func (m *machine) differDecisively(a, b *state, c cell) bool {
	x, y := m.load(a, c), m.load(b, c)
	return x.value != nil && y.value != nil && distinct(x.value, y.value) ||
		x.record != nil && y.record != nil && distinctRecords(x.record, y.record)
}

// joinAll leaves one state that stands for all.
func (m *machine) joinAll(states []*state) []*state {
	for _, st := range states[1:] {
		m.joinInto(states[0], st)
		release(st)
	}
	return states[:1]
}

// joinInto makes a stand for b too.
func (m *machine) joinInto(a, b *state) { m.joinAt(m.liveDifferences(a, b), a, b) }

// joinAt is joinInto for states that are known to differ in just these cells.
func (m *machine) joinAt(cells []cell, a, b *state) {
	for _, c := range cells {
		x, y := m.load(a, c), m.load(b, c)
		switch {
		case x.value != nil && y.value != nil:
			x.value = m.joinValues(a, x.value, y.value)
		case x.record != nil && y.record != nil:
			x.record = m.joinRecords(x.record, y.record)
		case m.isOfUnknown(c, x.record):
			x.record = m.joinRecords(x.record, &record{rest: x.record.rest})
		case m.isOfUnknown(c, y.record):
			x.record = m.joinRecords(y.record, &record{rest: y.record.rest})
		case x == content{}:
			x = y
		default:
			continue
		}
		m.spend(1)
		a.heap.set(c, x)
	}
	a.assumed = shared(a.assumed, b.assumed)
	if a.cause != b.cause {
		a.cause = nil
	}
	if !isSameSlice(a.inputs, b.inputs) {
		for _, v := range b.inputs {
			if !slices.ContainsFunc(a.inputs, func(old *value) bool { return old.sym == v.sym }) && len(a.inputs) < 2*mostInputs {
				a.inputs = add(a.inputs, v)
			}
		}
	}
	a.inRound = max(a.inRound, b.inRound)
	a.trail.join(&b.trail)
}

func isSameSlice[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// isOfUnknown reports whether r holds the changes to an object that was not
// seen being made, and that a state without the record therefore has too.
func (m *machine) isOfUnknown(c cell, r *record) bool {
	return r != nil && r.rest != nil && m.slots[c].owner == r.rest.sym
}
