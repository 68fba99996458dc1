package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A loop is code that goes round: a Loop instruction, or a recursive function.
type loop struct {
	loopKey
	pc    int32    // of the head
	again []*state // the recursive calls of this round
}

type loopKey struct {
	frame *frame
	head  *sketch.Instr // nil for a recursion
}

// loopAt returns the loop at the instruction where the frame is.
func (m *machine) loopAt(fr *frame, head *sketch.Instr) *loop {
	key := loopKey{fr, head}
	l := m.allLoops[key]
	if l == nil {
		l = &loop{loopKey: key}
		if head != nil {
			l.pc = fr.pc
		}
		m.allLoops[key] = l
	}
	return l
}

func (l *loop) isOverItems() bool { return l.head != nil && l.head.Mark&sketch.OverItems != 0 }

func (l *loop) setsNumber() bool {
	isNumber := func(dst *sketch.Expr) bool { return l.frame.typeOf(dst.Type).Shape.Numeric() }
	return slices.ContainsFunc(l.frame.fn.Code[l.pc:l.head.Target], func(in sketch.Instr) bool { return slices.ContainsFunc(in.Dst, isNumber) })
}

// owner returns the frame whose code the loop repeats. For the loop of an
// iterator that is the frame which ranges over it.
func (l *loop) owner() *frame {
	for fr := l.frame; fr.call != nil; fr = fr.caller {
		if fr.call.Kind == sketch.Loop {
			return fr.caller
		}
	}
	return l.frame
}

func (l *loop) at() spot {
	if l.head == nil {
		return spot{l.frame, l.frame.fn.Code[0].At}
	}
	return spot{l.frame, l.head.At}
}

func (m *machine) enterLoop(f *flow, head *sketch.Instr, states []*state) {
	fr := f.frame
	l := m.loopAt(fr, head)
	switch {
	case m.lead != nil && fr.caller == nil:
		// Any round may be the one that leads to a site.
		for _, st := range states {
			m.forgetAssigned(st, fr, fr.fn.Code[l.pc:head.Target])
		}
		_, out := m.round(l, states)
		f.include(out)
	case head.X != nil && m.isVisibleIterator(states[0], fr, head):
		m.rangeOverFunc(f, l, states)
	default:
		f.include(m.iterate(l, states))
	}
}

// forgetAssigned makes unknown what the code assigns to.
func (m *machine) forgetAssigned(st *state, fr *frame, code []sketch.Instr) {
	m.spend(len(code) / 8)
	for _, in := range code {
		for _, dst := range in.Dst {
			if (in.Kind == sketch.Assign || in.Kind == sketch.Call) && (dst.Op == sketch.Local || dst.Op == sketch.FieldOf) {
				if old := m.eval(st, fr, dst); old.kind != object && old.kind != timer && old.kind != context {
					m.store(st, fr, dst, m.unknownOf(fr.typeOf(dst.Type), fr.here().with(old.sym).with(sym(dst.N)), fromSetting))
				}
			}
		}
	}
}

// round runs a loop once, and returns the states that go round and those that leave.
func (m *machine) round(l *loop, states []*state) (again []*state, out *flow) {
	m.tick = m.tick.with(28)
	m.loops = append(m.loops, l)
	defer func() { m.loops = m.loops[:len(m.loops)-1] }()
	if l.head == nil {
		l.again = nil
		out = m.body(l.frame, states)
		return l.again, out
	}
	out = m.newFlow(l.frame)
	if l.head.X != nil {
		for _, st := range states {
			m.yieldUnknown(out, l, st)
		}
	}
	return m.loopBody(out, l, states), out
}

func (m *machine) loopBody(f *flow, l *loop, states []*state) (again []*state) {
	f.send(l.pc+1, states...)
	m.run(f, l.pc+1, l.head.Target)
	_, again = f.take(l.pc, l.pc+1)
	return slices.Clone(again)
}

// recurses takes a recursive call for the next round of a loop, if it is one.
func (m *machine) recurses(c *call) bool {
	for _, l := range slices.Backward(m.loops) {
		if l.head == nil && l.frame.fn == c.code && l.frame.env == c.env {
			if m.trial.isSubject(l.frame) {
				c.trail.movedOn = c.trail.movedOn || m.passesOther(l.frame, c)
				c.trail.turn = c.spot()
			}
			l.frame.bind(c.state, c.args)
			l.again = append(l.again, c.state)
			return true
		}
	}
	return false
}

// passesOther reports whether a recursive call is about something else than
// the running one, and not because of the failure.
func (m *machine) passesOther(fr *frame, c *call) bool {
	for i, arg := range c.args[:min(len(c.args), fr.fn.Params)] {
		own := m.load(c.state, fr.cell(i)).value
		if own != nil && own.sym != arg.sym && (arg.kind == text || arg.kind == unknown) && own.kind != null &&
			!arg.known && !arg.from.has(fromFailure|fromAnswer|fromRandom|isGrown) && fr.typeOf(fr.fn.Vars[i].Type).Shape <= sketch.SliceShape {
			return true
		}
	}
	return false
}

// turn brings the states that go round to the head of the loop, and tags the
// numbers that have changed since the start of the round as counters.
func (m *machine) turn(l *loop, before *state, again []*state) []*state {
	l.frame.pc = l.pc
	again = m.merge(again, mostStates)
	isSite := m.trial != nil && m.trial.loop == l
	for _, st := range again {
		st.forget()
		m.eachChange(before, st, func(c cell, field string, old, v *value) *value {
			if isSite && walks(old, v) && (m.trial.isSubject(m.slots[c].frame) || st.wasGiven(field)) {
				st.trail.movedOn = true
			}
			if isSite && st.attempts < glance && (v.kind == null || v.known && v.kind != number) {
				m.trial.flags += sym(c).with(symOf(field)).with(v.sym)
			}
			if old == nil || old.hi == v.hi && len(old.items()) == len(v.items()) && !v.from.has(isGrown) {
				return v
			}
			if !isSite {
				if v.kind == number && m.slots[c].frame == l.frame {
					return v.tagged(fromIndex)
				}
				return v
			}
			if v.kind == list || v.from.has(isGrown) {
				return v.tagged(fromCounter) // its length is one
			}
			if v.kind != number || v.from.has(fromClock|fromStatus|fromFailure|fromAnswer) {
				return v
			}
			if st.attempts < glance {
				m.trial.counters += sym(c).with(symOf(field)).with(numberSym(v.hi))
			}
			return v.tagged(fromCounter)
		})
	}
	return again
}

// walks reports whether a text has moved on by itself, as a path does to its parent.
func walks(old, v *value) bool {
	return old != nil && old.kind == text && v.kind == text && !old.known && !v.known &&
		!v.from.has(progress|fromStatus|fromAdvice|fromRandom|fromClock|fromHook|isEither)
}

// wasGiven reports whether the text of a field went into the last attempt.
func (st *state) wasGiven(field string) bool {
	return field != "" && slices.ContainsFunc(st.inputs, func(v *value) bool { return v.kind == text && v.name == field })
}

// eachChange replaces each live variable and field whose value differs from
// its value in an earlier state.
func (m *machine) eachChange(before, st *state, replace func(c cell, field string, old, v *value) *value) {
	for _, c := range m.liveDifferences(st, before) {
		changed := func(field string, old, v *value) *value {
			if old != nil && old.sym == v.sym {
				return v
			}
			return replace(c, field, old, v)
		}
		old, now := m.load(before, c), m.load(st, c)
		switch {
		case now.value != nil && old.value != nil:
			st.heap.set(c, content{value: changed("", old.value, now.value)})
		case now.record != nil && (old.record != nil || now.record.rest != nil):
			st.heap.set(c, content{record: m.withValues(now.record, func(e entry) *value {
				if old.record == nil {
					return changed(e.name, nil, e.value)
				}
				return changed(e.name, old.record.get(e.name), e.value)
			})})
		}
	}
}

// widen makes unknown the numbers and lists that a loop changes, so that one
// more round stands for all the rest.
func (m *machine) widen(before, st *state) {
	m.eachChange(before, st, func(_ cell, _ string, _, v *value) *value {
		if v.kind != number && v.kind != list && v.kind != text {
			return v
		}
		wide := v.edit()
		wide.known, wide.sym, wide.from = false, v.sym.with(29), v.from&inherited
		if v.kind == list {
			wide.kind = unknown
			wide.setItems(nil)
		}
		return wide
	})
}

// iterate runs a loop that is not the site's own to its end. It is unrolled
// as long as its course is certain, or while it repeats the operation.
func (m *machine) iterate(l *loop, states []*state) *flow {
	const (
		mostRounds = 40
		tiny       = 10 // instructions
	)
	if m.trial.seeksLoop() && len(m.loops) == 0 {
		states = m.joinAll(states) // as its trials would start
	}
	m.trial.noteEntry(l, states)
	out := m.newFlow(l.frame)
	patience, mostAttempts := 1, m.trial.innerAttempts()
	if l.head != nil && l.head.Target-l.pc <= tiny && l.head.Mark&sketch.OverItems == 0 && l.setsNumber() {
		patience = 8 // it may be computing a wait
	}
	var count retry.Count
	var repeated []*state // those that leave after more than one attempt
	widened, attempts := false, 0
	for n := 1; len(states) > 0; n++ {
		before, hits, found := states[0].clone(), m.trial.hitCount(), m.trial.remoteCount()
		again, exits := m.round(l, states)
		left := exits.states()
		out.include(exits)
		attempted := m.trial.hitCount() > hits
		if attempted {
			attempts++
		}
		if attempts > 1 {
			repeated = append(repeated, left...)
		}
		if widened || len(left) > 0 && m.trial.remoteCount() > found {
			release(append(again, before)...)
			break
		}
		uncertain := slices.IndexFunc(left, func(st *state) bool { return st.cause != nil && st.cause.test.from.has(fromIndex) })
		if attempted && uncertain >= 0 && len(again) > 0 {
			count.Setting = countName(left[uncertain].cause.test)
		}
		if len(left) > 0 && (!attempted || uncertain >= 0 || l.isOverItems()) {
			patience--
		}
		states = m.turn(l, before, again)
		if widened = len(states) > 0 && (patience <= 0 || n >= mostRounds || attempts > mostAttempts); widened {
			for _, st := range states {
				m.widen(before, st)
			}
		}
		release(before)
	}
	if !widened {
		count.N = attempts
	}
	if l.frame.pkg.Model() && slices.ContainsFunc(repeated, leftByHook) && m.trial.op.frame.pkg.Model() {
		return out // the client is out of sight, and may not retry at all
	}
	m.trial.noteInner(innerSite{l, count}, repeated)
	return out
}

func leftByHook(st *state) bool {
	return st.cause != nil && st.cause.test.kind == boolean && st.cause.test.from.has(fromHook)
}

func (m *machine) isVisibleIterator(st *state, fr *frame, head *sketch.Instr) bool {
	c := &call{state: st, frame: fr, in: head, callee: noCallee}
	c.through(m.eval(st, fr, head.X))
	m.resolve(c)
	return c.code != nil && c.code.Code != nil && len(m.loops) < deepest
}

// rangeOverFunc calls an iterator, with the body of the loop as its yield.
func (m *machine) rangeOverFunc(f *flow, l *loop, states []*state) {
	fr := l.frame
	yield := func(states []*state) []*state {
		for _, st := range states {
			for i, v := range st.results[:min(len(st.results), len(l.head.Dst))] {
				m.store(st, fr, l.head.Dst[i], v)
			}
		}
		body := m.newFlow(fr)
		again := m.loopBody(body, l, states)
		// What the iterator does once it is told to stop does not matter.
		m.trial.noteLeaving(body.states())
		f.include(body)
		fr.pc = l.pc + 1
		for _, st := range again {
			st.returns(trueValue)
		}
		return again
	}
	for _, st := range states {
		c := &call{state: st, frame: fr, in: l.head, callee: noCallee}
		c.args = []*value{m.callableOf(&function{yield: yield}, fr.here())}
		c.through(m.eval(st, fr, l.head.X))
		if m.resolve(c); c.code != nil {
			callee := m.frameFor(frameKey{c.code, c.env, fr, l.head})
			st.returns(c.args...)
			f.send(l.head.Target, m.activate(callee, []*state{st})...)
		}
	}
}

// yieldUnknown starts a round of a range over a function that is out of
// sight, and so may wait, and may end.
func (m *machine) yieldUnknown(out *flow, l *loop, st *state) {
	fr := l.frame
	test := &value{kind: boolean, sym: fr.here().with(m.tick), from: fromHook}
	_, ended := m.branch(st, l.at(), test)
	out.send(l.head.Target, ended)
	from := fromCounter
	if l.head.Mark&sketch.OverItems != 0 {
		from = fromItem
	} else {
		st.wait(retry.Opaque, l.at(), m.unknownOf(durationType, fr.here(), fromHook))
	}
	for i, dst := range l.head.Dst {
		m.store(st, fr, dst, m.unknownOf(fr.typeOf(dst.Type), test.sym.with(sym(i)), from|fromHook))
	}
}
