package explore

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
)

// A state is one way of getting to an instruction. States fork where a test
// is undecided, and join again where they no longer differ in what matters.
//
// Its assumptions, results and marks are its own. Its other slices are shared.
type state struct {
	heap    heap
	assumed []assumption
	results []*value // on the way from a return to its call

	// cause is the latest fork on something other than a setting.
	cause *mark

	attempts int
	inRound  int      // how often the operation has run in this round
	inputs   []*value // of the latest attempt
	trail    trail    // since then
}

// An assumption is the way that a fork took.
type assumption struct {
	sym   sym
	truth bool
	stays bool // it holds in later rounds too
}

// A trail is what happens between two attempts.
type trail struct {
	waits    []wait
	marks    []mark
	others   []*operation // the other remote operations
	inner    []innerSite
	turn     *spot
	traced   bool
	asked    []sym // the providers that this round has taken something from
	cursor   sym   // what this round has moved to its next item
	picked   bool  // the site has chosen a server or a key anew
	movedOn  bool  // the site has taken up another item
	refilled bool  // on some way here, a person has typed something in or a queue was popped
	acted    bool  // something was changed that is out of sight
}

type wait struct {
	kind   retry.WaitKind
	at     spot
	length *value
	inner  bool
}

type innerSite struct {
	loop     *loop
	attempts retry.Count
}

// A mark records a fork that may be what ends the retrying: it is, if only
// one of its ways leads to the next attempt.
type mark struct {
	at   spot
	test *value
	ways ways
}

// ways is a set of the outcomes of a test.
type ways uint8

const (
	whenFalse ways = 1 << iota
	whenTrue
	bothWays = whenFalse | whenTrue
)

func wayOf(truth bool) ways {
	if truth {
		return whenTrue
	}
	return whenFalse
}

func (m *machine) newState() *state { return (&state{heap: heap{space: m.workspace}}).clone() }

func (st *state) clone() *state {
	c := st.heap.space.spareState()
	c.heap.become(&st.heap)
	refill(&c.assumed, st.assumed)
	refill(&c.results, st.results)
	c.cause, c.attempts, c.inRound, c.inputs = st.cause, st.attempts, st.inRound, st.inputs
	marks := append(c.trail.marks[:0], st.trail.marks...)
	c.trail = st.trail
	c.trail.marks = marks
	return c
}

// release gives up states that nothing refers to any longer. It is only to save
// memory, and may be left out.
func release(states ...*state) {
	for _, st := range states {
		w := st.heap.space
		w.spareStates = append(w.spareStates, st)
	}
}

func (st *state) returns(results ...*value) { refill(&st.results, results) }

func cloneAll(states []*state) []*state {
	clones := make([]*state, len(states))
	for i, st := range states {
		clones[i] = st.clone()
	}
	return clones
}

// refill makes a slice a copy of another. Unlike append, it writes no pointer to
// the slice while that has room, which spares the garbage collector a barrier.
func refill[T any](s *[]T, with []T) {
	if cap(*s) < len(with) {
		*s = slices.Grow((*s)[:0], len(with))
	}
	*s = (*s)[:len(with)]
	copy(*s, with)
}

// add appends to a slice that other states may share.
func add[T any](shared []T, element T) []T { return append(slices.Clip(shared), element) }

func (st *state) assumption(s sym) (truth, ok bool) {
	for _, a := range st.assumed {
		if a.sym == s {
			return a.truth, true
		}
	}
	return false, false
}

func (st *state) assume(s sym, truth, stays bool) {
	const most = 32
	st.assumed = append(slices.Delete(st.assumed, 0, max(len(st.assumed)-most, 0)), assumption{s, truth, stays})
}

// shared drops from a the assumptions that b lacks. Most date from before the fork.
func shared(a, b []assumption) []assumption {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n+len(slices.DeleteFunc(a[n:], func(x assumption) bool { return !slices.Contains(b, x) }))]
}

// forget drops the assumptions about things that can change.
func (st *state) forget() {
	st.assumed = slices.DeleteFunc(st.assumed, func(a assumption) bool { return !a.stays })
}

func (st *state) mark(at spot, test *value, truth bool) {
	st.cause = st.heap.space.marks.put(mark{at, test, wayOf(truth)})
	st.trail.marks = addMark(st.trail.marks, *st.cause)
}

func addMark(marks []mark, k mark) []mark {
	const most = 48
	i := slices.IndexFunc(marks, func(old mark) bool { return old.at == k.at })
	switch {
	case i < 0 && len(marks) >= most:
		// Tests that go both ways bound nothing, so they make room.
		return append(slices.DeleteFunc(marks, func(old mark) bool { return old.ways == bothWays }), k)
	case i < 0:
		return append(marks, k)
	}
	marks[i].ways |= k.ways
	return marks
}

func joinMarks(a, b []mark) []mark {
	for i, k := range b {
		if i < len(a) && a[i].at == k.at {
			a[i].ways |= k.ways
		} else {
			a = addMark(a, k)
		}
	}
	return a
}

// join makes t the kindest reading of two trails.
func (t *trail) join(u *trail) {
	t.waits = kinderWaits(t.waits, u.waits)
	t.marks = joinMarks(t.marks, u.marks)
	for _, op := range u.others {
		if !slices.Contains(t.others, op) {
			t.others = add(t.others, op)
		}
	}
	if len(u.inner) > len(t.inner) || len(u.inner) > 0 && len(u.inner) == len(t.inner) && u.inner[0].attempts.N > t.inner[0].attempts.N {
		t.inner = u.inner
	}
	if t.turn == nil {
		t.turn = u.turn
	}
	t.traced, t.acted, t.movedOn = t.traced || u.traced, t.acted || u.acted, t.movedOn && u.movedOn
	t.picked, t.refilled, t.cursor = t.picked || u.picked, t.refilled || u.refilled, cmp.Or(t.cursor, u.cursor)
}

// kinderWaits returns the waits that tell more, with the jitter of either.
func kinderWaits(a, b []wait) []wait {
	if len(b) == 0 || isSameSlice(a, b) {
		return a
	}
	if len(a) == 0 {
		return b
	}
	if slices.EqualFunc(a, b, func(v, w wait) bool { return v.length == w.length }) {
		return a
	}
	x, y := totalOf(a), totalOf(b)
	if y.weight() > x.weight() || y.weight() == x.weight() && y.hi > x.hi {
		a, x, y = b, y, x
	}
	if x.sym == y.sym {
		return a
	}
	a = slices.Clone(a)
	last := &a[len(a)-1]
	last.length = last.length.tagged(y.from & (fromRandom | fromHook | fromFailure))
	if x.from.has(fromCounter) {
		last.length = last.length.tagged(fromCap)
	}
	if !y.known && x.known && gapOf(nil, a).Immediate() {
		last.length = y
	}
	return a
}

// totalOf adds waits up.
func totalOf(waits []wait) *value {
	if len(waits) == 1 {
		return waits[0].length
	}
	total := &value{kind: number, known: true}
	for _, w := range waits {
		total.absorb(w.length)
		total.known = total.known && w.length.known
		total.lo, total.hi = total.lo+w.length.lo, total.hi+w.length.hi
	}
	return total
}
