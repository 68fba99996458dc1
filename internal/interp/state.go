package interp

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A State is one path to an instruction, or several that have met again.
type State struct {
	heap  heap
	facts []fact

	// Results are on the way from a return to its call, or from a call to its callee.
	Results    []*Value
	ReturnedAt *sketch.Instr

	// Log is the latest event, and Cause the latest fork on something that can change.
	Log, Cause *Event

	// Hits counts the rounds in which the path has passed a call that is being
	// watched, and Hit means that this round is one of them. States that differ
	// in these are never joined.
	Hits int
	Hit  bool
}

// A fact is the way that a fork took.
type fact struct {
	sym   Sym
	truth bool
	stays bool // it holds in later rounds too
}

// NewState returns a state in which nothing has been set.
func (m *Machine) NewState() *State { return (&State{heap: heap{space: m.workspace}}).Clone() }

// Clone returns a copy that goes its own way.
func (st *State) Clone() *State {
	c := st.heap.space.spareState()
	c.heap.become(&st.heap)
	refill(&c.facts, st.facts)
	refill(&c.Results, st.Results)
	c.ReturnedAt, c.Log, c.Cause, c.Hits, c.Hit = st.ReturnedAt, st.Log, st.Cause, st.Hits, st.Hit
	return c
}

// CloneAll returns a copy of each state.
func CloneAll(states []*State) []*State {
	clones := make([]*State, len(states))
	for i, st := range states {
		clones[i] = st.Clone()
	}
	return clones
}

// Release gives up states that nothing refers to any longer. It is only to save
// memory, and may be left out.
func Release(states ...*State) {
	for _, st := range states {
		w := st.heap.space
		w.spareStates = append(w.spareStates, st)
	}
}

// Returns sets the results.
func (st *State) Returns(results ...*Value) { refill(&st.Results, results) }

// refill makes a slice a copy of another. Unlike append, it writes no pointer to
// the slice while that has room, which spares the garbage collector a barrier.
func refill[T any](s *[]T, with []T) {
	if cap(*s) < len(with) {
		*s = slices.Grow((*s)[:0], len(with))
	}
	*s = (*s)[:len(with)]
	copy(*s, with)
}

// Fact returns how the test with the given Sym has come out on this path.
func (st *State) Fact(s Sym) (truth, ok bool) {
	for _, f := range st.facts {
		if f.sym == s {
			return f.truth, true
		}
	}
	return false, false
}

// Learn notes how a test comes out: for this round, or with stays for good.
func (st *State) Learn(s Sym, truth, stays bool) {
	const most = 32
	st.facts = append(slices.Delete(st.facts, 0, max(len(st.facts)-most, 0)), fact{s, truth, stays})
}

// Unlearn drops what is known of one test.
func (st *State) Unlearn(s Sym) {
	st.facts = slices.DeleteFunc(st.facts, func(f fact) bool { return f.sym == s })
}

// Forget drops the facts about things that can change.
func (st *State) Forget() {
	st.facts = slices.DeleteFunc(st.facts, func(f fact) bool { return !f.stays })
}

// Ways returns how a test can come out on this path.
func (st *State) Ways(test *Value) trace.Ways {
	if test.Known {
		return trace.WayOf(test.IsTrue())
	}
	if truth, ok := st.Fact(test.Sym); ok {
		return trace.WayOf(truth != test.Not)
	}
	return trace.BothWays
}

// Fork sends a state the given ways, and returns the states in which the test
// holds and fails. Either may be nil.
func (st *State) Fork(test *Value, ways trace.Ways) (yes, no *State) {
	switch ways {
	case trace.WhenTrue:
		return st, nil
	case trace.WhenFalse:
		return nil, st
	}
	yes, no = st, st.Clone()
	stays := !test.From.Has(origin.Varying)
	yes.Learn(test.Sym, !test.Not, stays)
	no.Learn(test.Sym, test.Not, stays)
	return yes, no
}

// sharedFacts drops from a the facts that b lacks. Most date from before the fork.
func sharedFacts(a, b []fact) []fact {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n+len(slices.DeleteFunc(a[n:], func(f fact) bool { return !slices.Contains(b, f) }))]
}
