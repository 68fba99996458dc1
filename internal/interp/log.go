package interp

import (
	"iter"
	"slices"

	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// An Event is a [trace.Event] as the machine keeps it: a node of a list that
// runs back in time, and that states share as far as their paths are one.
type Event struct {
	Kind  trace.Kind
	Ways  trace.Ways
	Wait  trace.WaitKind
	Maybe bool
	depth int32

	At    Point
	Value *Value
	Text  string
	N     int

	before *Event
}

// Record adds an event to the log of a state, and returns it.
func (st *State) Record(e Event) *Event {
	st.Log = st.heap.space.after(st.Log, e)
	return st.Log
}

// Note records an event that has nothing to it but its kind and its place.
func (st *State) Note(kind trace.Kind, at Point) { st.Record(Event{Kind: kind, At: at}) }

// Waits records that the path blocks for a while.
func (st *State) Waits(kind trace.WaitKind, at Point, length *Value) {
	st.Record(Event{Kind: trace.Wait, Wait: kind, At: at, Value: length})
}

// Branches records the way that a test has gone, and returns the event.
func (st *State) Branches(at Point, test *Value, truth bool) *Event {
	return st.Record(Event{Kind: trace.Branch, At: at, Value: test, Ways: trace.WayOf(truth)})
}

func (w *workspace) after(log *Event, e Event) *Event {
	e.before, e.depth = log, log.Len()+1
	return w.events.put(e)
}

// Len counts the events of a log.
func (e *Event) Len() int32 {
	if e == nil {
		return 0
	}
	return e.depth
}

// Backward yields the events of a log, the latest first.
func (e *Event) Backward() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for ; e != nil && yield(e); e = e.before {
		}
	}
}

// Has reports whether a log holds an event of some kind.
func (e *Event) Has(kind trace.Kind) bool {
	for ; e != nil; e = e.before {
		if e.Kind == kind {
			return true
		}
	}
	return false
}

// JoinLogs returns one log for two paths that meet. It has the events of both,
// but the waits only of the one that waits most, so that a claim of absence
// which holds for the joined log holds for either path.
func (m *Machine) JoinLogs(a, b *Event) *Event {
	as, bs := m.suffixes[0][:0], m.suffixes[1][:0]
	for a != b {
		if a.Len() >= b.Len() {
			as, a = append(as, a), a.before
		} else {
			bs, b = append(bs, b), b.before
		}
	}
	m.suffixes = [2][]*Event{as, bs}
	slices.Reverse(as)
	slices.Reverse(bs)

	x, y := totalWait(as), totalWait(bs)
	if x == nil || y != nil && y.outweighs(x) {
		as, bs, x, y = bs, as, y, x
	}
	log := a
	for i, e := range as {
		joined := *e
		if j := slices.IndexFunc(bs, e.isLike); j >= 0 {
			joined.Ways, joined.Maybe = e.Ways|bs[j].Ways, e.Maybe || bs[j].Maybe
			copy(bs[1:], bs[:j]) // the next match is mostly at the front too
			bs = bs[1:]
		} else {
			joined.Maybe = true
		}
		if e.Kind == trace.Wait && y != nil && x.Sym != y.Sym && !slices.ContainsFunc(as[i+1:], isWait) {
			joined.Value = eitherWait(e.Value, x, y)
		}
		if joined == *e && log == e.before {
			log = e
		} else {
			log = m.after(log, joined)
		}
	}
	for _, e := range bs {
		if e.Kind != trace.Wait {
			only := *e
			only.Maybe = true
			log = m.after(log, only)
		}
	}
	return log
}

func isWait(e *Event) bool { return e.Kind == trace.Wait }

func (e *Event) isLike(other *Event) bool {
	if e.Kind != other.Kind || e.At != other.At || e.N != other.N {
		return false
	}
	return e.Kind != trace.Try || e.Value.Sym == other.Value.Sym
}

// totalWait adds up the waits among some events. It is nil if there are none.
func totalWait(events []*Event) (total *Value) {
	for _, e := range events {
		switch {
		case e.Kind != trace.Wait:
		case total == nil:
			total = e.Value
		default:
			sum := &Value{Kind: Number, Known: total.Known && e.Value.Known, Lo: total.Lo + e.Value.Lo, Hi: total.Hi + e.Value.Hi}
			sum.Absorb(total)
			sum.Absorb(e.Value)
			total = sum
		}
	}
	return total
}

// eitherWait returns the last wait of a path that waits for x in all, once it
// stands also for a path that waits for y.
func eitherWait(last, x, y *Value) *Value {
	const brief = 1e5 // nanoseconds
	if x.Known && x.Hi < brief && !y.Known {
		return y
	}
	last = last.Tagged(y.From & (origin.Random | origin.Failure))
	if y.Kind == Number && y != last && y.From.Has(origin.Unseen) && y.From.Has(origin.Unit|origin.Counter|origin.Setting) {
		last = last.Tagged(origin.Unseen) // a function that callers supply may have drawn it
	}
	if x.From.Has(origin.Counter) {
		last = last.Tagged(origin.Cap | ceilingIn(y))
	}
	return last
}
