package interp

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A Loop is code that repeats: a Loop instruction, or a recursive function.
type Loop struct {
	loopKey
	PC    int32    // of the head
	again []*State // the recursive calls of this round
}

type loopKey struct {
	Frame *Frame
	Head  *sketch.Instr // nil for a recursion
}

// LoopAt returns the loop at the instruction where the frame is.
func (m *Machine) LoopAt(fr *Frame, head *sketch.Instr) *Loop {
	key := loopKey{fr, head}
	l := m.allLoops[key]
	if l == nil {
		l = &Loop{loopKey: key}
		if head != nil {
			l.PC = fr.PC
		}
		m.allLoops[key] = l
	}
	return l
}

// OverItems reports whether each round visibly takes a new item.
func (l *Loop) OverItems() bool { return l.Head != nil && l.Head.Mark&sketch.OverItems != 0 }

// Code returns the instructions of the loop.
func (l *Loop) Code() []sketch.Instr {
	if l.Head == nil {
		return l.Frame.Fn.Code
	}
	return l.Frame.Fn.Code[l.PC:l.Head.Target]
}

// Owner returns the frame whose code the loop repeats. For the loop of an
// iterator that is the frame which ranges over it.
func (l *Loop) Owner() *Frame {
	for fr := l.Frame; fr.Call != nil; fr = fr.Caller {
		if fr.Call.Kind == sketch.Loop {
			return fr.Caller
		}
	}
	return l.Frame
}

// At returns where the loop starts.
func (l *Loop) At() Point { return Point{l.Frame, l.Code()[0].At} }

// Round runs a loop once, and returns the states that repeat it and those that leave.
func (m *Machine) Round(l *Loop, states []*State) (again []*State, out *Flow) {
	m.Tick = m.Tick.With(symRound)
	m.Loops = append(m.Loops, l)
	defer func() { m.Loops = m.Loops[:len(m.Loops)-1] }()
	if l.Head == nil {
		l.again = nil
		out = m.Body(l.Frame, states)
		return l.again, out
	}
	out = m.NewFlow(l.Frame)
	if l.Head.X != nil {
		for _, st := range states {
			m.yieldUnknown(out, l, st)
		}
	}
	return m.loopBody(out, l, states), out
}

func (m *Machine) loopBody(f *Flow, l *Loop, states []*State) (again []*State) {
	f.Send(l.PC+1, states...)
	m.Run(f, l.PC+1, l.Head.Target)
	_, again = f.take(l.PC, l.PC+1)
	return slices.Clone(again)
}

// Recursion returns the running loop of which a call starts the next round, or nil.
func (m *Machine) Recursion(c *Call) *Loop {
	for _, l := range slices.Backward(m.Loops) {
		if l.Head == nil && l.Frame.Fn == c.Code && l.Frame.Env == c.Env {
			return l
		}
	}
	return nil
}

// Recurse takes a call for the next round of a recursion.
func (l *Loop) Recurse(c *Call) {
	l.Frame.Bind(c.State, c.Args)
	l.again = append(l.again, c.State)
}

// A Difference is a variable or a field whose value has changed in a round.
type Difference struct {
	Frame    *Frame // of a variable
	Field    string
	Old, New *Value // Old is nil if no path had set it
}

// Turn brings the states that repeat a loop to its head, and lets replace tag
// what has changed since the start of the round.
func (m *Machine) Turn(l *Loop, before *State, again []*State, replace func(*State, Difference) *Value) []*State {
	l.Frame.PC = l.PC
	again = m.Merge(again, mostStates)
	for _, st := range again {
		st.Forget()
		m.eachChange(before, st, func(d Difference) *Value { return replace(st, d) })
	}
	return again
}

func (m *Machine) eachChange(before, st *State, replace func(Difference) *Value) {
	for _, c := range m.liveDifferences(st, before) {
		changed := func(field string, old, v *Value) *Value {
			if old != nil && old.Sym == v.Sym || isDeferred(v) {
				return v
			}
			return replace(Difference{m.slots[c].frame, field, old, v})
		}
		old, now := m.load(before, c), m.load(st, c)
		switch {
		case now.value != nil && old.value != nil:
			st.heap.set(c, content{value: changed("", old.value, now.value)})
		case now.record != nil && (old.record != nil || now.record.Rest != nil):
			st.heap.set(c, content{record: m.withValues(now.record, func(e Entry) *Value {
				if old.record == nil {
					return changed(e.Name, nil, e.Value)
				}
				return changed(e.Name, old.record.Get(e.Name), e.Value)
			})})
		}
	}
}

// Widen makes unknown the numbers, texts and lists that a loop changes, so that one
// more round stands for all the rest.
func (m *Machine) Widen(before, st *State) {
	m.eachChange(before, st, func(d Difference) *Value {
		if d.New.Kind != Number && d.New.Kind != List && d.New.Kind != Text {
			return d.New
		}
		wide := d.New.Edit()
		wide.Known, wide.Sym, wide.Is = false, wide.Sym.With(symWide), 0
		if wide.Kind == List {
			wide.Kind = Unknown
			wide.SetItems(nil)
		}
		return wide
	})
}

// IteratorCall returns the call of the function that a loop ranges over.
func (m *Machine) IteratorCall(st *State, l *Loop) *Call {
	c := &Call{State: st, Frame: l.Frame, In: l.Head, Callee: noCallee}
	m.Through(c, m.Eval(st, l.Frame, l.Head.X))
	m.Resolve(c)
	return c
}

// RangeOverFunc calls an iterator, with the body of the loop as its yield. It tells
// leave of the states that break out.
func (m *Machine) RangeOverFunc(f *Flow, l *Loop, states []*State, leave func(*Flow)) {
	fr := l.Frame
	yield := func(states []*State) []*State {
		for _, st := range states {
			for i, v := range st.Results[:min(len(st.Results), len(l.Head.Dst))] {
				m.Store(st, fr, l.Head.Dst[i], v)
			}
		}
		body := m.NewFlow(fr)
		again := m.loopBody(body, l, states)
		leave(body) // what the iterator does once it is told to stop does not matter
		f.Include(body)
		fr.PC = l.PC + 1
		for _, st := range again {
			st.Returns(True)
		}
		return again
	}
	for _, st := range states {
		if c := m.IteratorCall(st, l); c.Code != nil {
			st.Returns(append(slices.Clip(c.Args), m.FuncOf(&Target{yield: yield}, fr.Here()))...)
			f.Send(l.Head.Target, m.Activate(m.Frame(FrameKey{c.Code, c.Env, fr, l.Head}), []*State{st})...)
		}
	}
}

// yieldUnknown starts a round of a range over a function that is out of
// sight, and so may wait, and may end.
func (m *Machine) yieldUnknown(out *Flow, l *Loop, st *State) {
	fr := l.Frame
	test := &Value{Kind: Bool, Sym: fr.Here().With(m.Tick), From: origin.Unseen}
	_, ended := m.Hooks.Test(st, l.At(), test)
	out.Send(l.Head.Target, ended)
	from := origin.Item
	if !l.OverItems() {
		from = origin.Counter
		st.Waits(trace.Opaque, l.At(), m.UnknownOf(DurationType, fr.Here(), origin.Unseen))
	}
	for i, dst := range l.Head.Dst {
		m.Store(st, fr, dst, m.UnknownOf(fr.TypeOf(dst.Type), test.Sym.With(Sym(i)), from|origin.Unseen))
	}
}
