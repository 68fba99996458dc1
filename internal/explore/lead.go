package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A lead gathers what holds at the candidates of a declaration.
type lead struct {
	waiting  map[*sketch.Instr]*candidate
	closures []*candidate // that have been made, to be run in turn
	fresh    int          // how many of them have yet to get a state of their own
	tried    []string
	last     *state // at the latest way out of the function being run

	// ahead are the candidates that the function being run has yet to lead to.
	// With none left, the rest of it does not matter.
	ahead []*candidate
}

// approach runs a declaration and its closures, and gives each candidate the
// state in which it is reached.
func (m *machine) approach(decl *sketch.Func, candidates []*candidate) []*candidate {
	l := &lead{waiting: map[*sketch.Instr]*candidate{}}
	for _, c := range candidates {
		if c.in != nil {
			l.waiting[c.in] = c
		}
	}
	root := &candidate{fn: decl, frame: m.frameFor(frameKey{fn: decl}), state: m.newState()}
	m.seedRequest(root)
	l.closures = []*candidate{root}
	for i := 0; i < len(l.closures); i++ {
		start := l.closures[i]
		if !slices.ContainsFunc(candidates, func(c *candidate) bool { return isWithin(c.fn, start.fn) }) {
			continue
		}
		m.share(start)
		for _, c := range candidates {
			if c.in == nil && c.fn == start.fn {
				c.frame, c.state = start.frame, start.state.clone()
			}
		}
		for _, depth := range []int{deepestRoutine, 0} {
			l.last = nil
			l.ahead = slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !isWithin(c.fn, start.fn) || c.in == nil && c.fn == start.fn })
			reason := m.within(leadBudget+4*len(start.fn.Code), depth, func() {
				m.lead = l
				m.body(start.frame, []*state{start.state.clone()})
			})
			if strings.HasPrefix(reason, internalError) {
				m.giveUp(start.fn, reason)
			}
			if reason != tooComplex {
				break
			}
		}
		l.snapshotClosures()
		for _, c := range candidates {
			if c.fn == start.fn && c.state != nil && l.last != nil {
				m.noteClient(c, l.last)
			}
		}
	}
	for _, c := range candidates {
		if c.state == nil {
			c.frame, c.state = m.frameFor(frameKey{fn: c.fn}), m.newState()
		}
	}
	// Loops come first, since a call may be of a closure that holds one.
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return a.rank() - b.rank() })
	return candidates
}

const leadBudget = 5_000

func (c *candidate) rank() int {
	if c.isCall() {
		return 1
	}
	return 0
}

func isWithin(fn, outer *sketch.Func) bool {
	for fn != nil && fn != outer {
		fn = fn.Parent()
	}
	return fn != nil
}

// visit is told of each instruction on the way to the candidates, and reports
// whether it is still of use to run it.
func (m *machine) visit(fr *frame, in *sketch.Instr, states []*state) bool {
	l := m.lead
	l.snapshotClosures()
	if fr.caller != nil {
		return true
	}
	c := l.waiting[in]
	if c != nil && !m.mayMakeClient(c) {
		l.ahead = slices.DeleteFunc(l.ahead, func(other *candidate) bool { return other == c })
	}
	if c != nil && c.state == nil {
		c.frame, c.state, c.tried = fr, m.joinAll(cloneAll(states))[0], slices.Clip(l.tried)
		c.state.forget()
	}
	if in.Kind == sketch.Return || in.Kind == sketch.Exit || in.Kind == sketch.Loop {
		l.last = states[0].clone()
	}
	return len(l.ahead) > 0
}

func (l *lead) noteOperation(c *call) {
	if l != nil && c.frame.caller == nil {
		l.tried = append(l.tried, c.callee.Name)
	}
}

func (l *lead) noteClosure(fr *frame, fn *sketch.Func, st *state) {
	if l == nil || fr.caller != nil {
		return
	}
	l.ahead = slices.DeleteFunc(l.ahead, func(c *candidate) bool { return isWithin(c.fn, fn) })
	if !slices.ContainsFunc(l.closures, func(c *candidate) bool { return c.fn == fn }) {
		l.closures = append(l.closures, &candidate{fn: fn, frame: fr, state: st, pc: fr.pc})
		l.fresh++
	}
}

// snapshotClosures gives new closures a state of their own, now that the
// instruction that made them has stored them.
func (l *lead) snapshotClosures() {
	for ; l != nil && l.fresh > 0; l.fresh-- {
		c := l.closures[len(l.closures)-l.fresh]
		c.state = c.state.clone()
	}
}

// share gives a closure its frame, and makes unknown the flags and numbers
// that others may set while it runs.
func (m *machine) share(c *candidate) {
	outer := c.frame
	if outer.fn == c.fn {
		return
	}
	c.frame = m.frameFor(frameKey{fn: c.fn, env: outer})
	forget := func(e *sketch.Expr) {
		if t := outer.typeOf(e.Type); e.Op == sketch.Local && t.Shape != sketch.FuncShape {
			cell := m.slotOf(outer, e)
			c.state.heap.set(cell, content{value: m.unknownOf(t, c.frame.id.with(sym(cell)), fromShared)})
		}
	}
	for _, in := range outer.fn.Code[c.pc+1:] {
		for _, dst := range in.Dst {
			if dst.Op == sketch.Local && (dst.Up > 0 || outer.fn.Vars[dst.N].Shared) {
				forget(dst)
			}
		}
	}
	for _, sibling := range outer.fn.Closures {
		for _, e := range sibling.Assigns {
			if sibling != c.fn {
				forget(&sketch.Expr{Op: sketch.Local, N: e.N, Up: e.Up - 1, Type: e.Type})
			}
		}
	}
}

// noteClient turns a call that makes a retrying client into a candidate for
// that client as it is in the end, with all its settings.
func (m *machine) noteClient(c *candidate, last *state) {
	if !m.mayMakeClient(c) {
		return
	}
	made := m.load(last, m.slotOf(c.frame, c.in.Dst[0])).value
	if made != nil && made.typ != nil && m.method(made.typ, sampleMethod) != nil {
		c.client, c.state = made, last.clone()
	}
}

func (m *machine) mayMakeClient(c *candidate) bool {
	if !c.isCall() || len(c.in.Dst) == 0 || c.in.Dst[0].Op != sketch.Local {
		return false
	}
	callee := &c.fn.Package().Callees[c.in.Callee]
	return !callee.Method && m.isModelled(callee.Name)
}

// sampleMethod is what a model calls the method that sends one request.
const sampleMethod = "Sample"

// seedRequest hands a RoundTripper the request that is the least safe to repeat.
func (m *machine) seedRequest(root *candidate) {
	fn := root.fn
	if !isRoundTripper(fn) {
		return
	}
	c := &call{state: root.state, frame: root.frame}
	id := symOf(known.RoundTrip)
	req := m.newRequest(c, &value{kind: context, sym: id, from: fromCancel}, anyMethod, &value{sym: id}, &value{kind: object, sym: id.with(1), typ: streamType})
	m.poke(c.state, m.peek(c.state, req, "Body"), "content", &value{sym: id})
	m.poke(c.state, req, "GetBody", &value{sym: id.with(2), from: fromSetting})
	m.setRecord(c.state, m.peek(c.state, req, "Header"), &record{rest: &value{sym: id.with(3), from: fromSetting}})
	root.frame.bind(c.state, []*value{nil, req})
}

func isRoundTripper(fn *sketch.Func) bool {
	return fn.Params == 2 && fn.Parent() == nil && strings.HasSuffix(fn.Name, known.RoundTrip) &&
		fn.Package().Types[fn.Vars[1].Type].Name == requestType.Name
}

// anyMethod is the method of the request that a RoundTripper is sent.
var anyMethod = textOf("POST").tagged(fromSetting)

// streamType is the type of its body, which may have any methods.
var streamType = &sketch.Type{Shape: sketch.PointerShape, Name: "io.ReadCloser"}
