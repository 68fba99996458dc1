package explore

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// mostStates is how many states go on side by side from one instruction.
const mostStates = 4

// A machine runs the sketch of one declaration, and of what that calls.
type machine struct {
	*explorer
	*workspace

	allocated int   // lasting cells
	top       int   // of the stack
	tick      sym   // changes with each round of any loop
	now       int32 // counts the rounds of sites

	differing []cell  // space for liveDifferences
	decisive  [4]cell // the cells that have lately kept two states apart

	operands []*value // of the calls being made, as a stack
	advanced cell     // names a field that the running call has increased

	allLoops   map[loopKey]*loop
	operations map[operationKey]*operation

	overruns []overrun

	steps int // what is left of the budget
	depth int // how deep calls are followed

	executed int // how many instructions have run
	operated int // how many remote operations have run
	charged  int // the steps spent in those

	loops []*loop // those being run, outermost first
	trial *trial  // the attempts being followed; nil on the way to a site
	lead  *lead   // what is gathered on the way to the sites
	reply *reply  // the answer being written, when looking at a server
}

// errBudget is the panic of a machine that has run out of steps.
type errBudget struct{}

// newMachine returns a machine, whose workspace is to be released.
func (x *explorer) newMachine() *machine {
	return &machine{
		explorer: x, workspace: spareWorkspaces.Get().(*workspace), now: longAgo, allocated: 1,
		allLoops: map[loopKey]*loop{}, operations: map[operationKey]*operation{},
	}
}

func (m *machine) spend(steps int) {
	if m.steps -= steps; m.steps < 0 {
		panic(errBudget{})
	}
}

// A frame is a function as it is called from one place. Its variables have
// the same cells in every state.
type frame struct {
	frameKey
	pkg     *sketch.Package
	callees []*callee
	id      sym

	region, base, top int // of its cells

	depth int   // the project's functions above it
	pc    int32 // where its states are
}

type frameKey struct {
	fn     *sketch.Func
	env    *frame // of the function that encloses a closure
	caller *frame
	call   *sketch.Instr
}

func (m *machine) frameFor(key frameKey) *frame {
	fr := m.frames[key]
	if fr == nil {
		fr = &frame{frameKey: key, pkg: key.fn.Package(), id: sym(len(m.frames)).with(6), region: stacked}
		fr.callees = m.calleesOf(fr.pkg)
		if key.caller != nil {
			fr.depth = key.caller.depth
			if key.env != nil {
				fr.depth = min(fr.depth, key.env.depth)
			} else if !fr.pkg.Model() {
				fr.depth++
			}
		}
		if key.caller == nil || slices.ContainsFunc(key.fn.Vars, func(v sketch.Var) bool { return v.Shared }) {
			fr.region, fr.base = lasting, m.allocated
			m.allocated += len(key.fn.Vars)
			m.claim(fr)
		}
		if key.caller != nil && key.fn.Traits.Has(sketch.Remote) && fr.depth <= 2 {
			m.steps += 8 * len(key.fn.Code) // the site's length takes in its nearest helpers
		}
		m.frames[key] = fr
	}
	return fr
}

func (fr *frame) cell(i int) cell { return cellIn(fr.region, fr.base+i) }

func (fr *frame) typeOf(id sketch.TypeID) *sketch.Type { return &fr.pkg.Types[id] }

// here identifies the instruction that the frame is at.
func (fr *frame) here() sym { return fr.id.with(sym(fr.pc)) }

// A spot is a position, with the calls that lead to it.
type spot struct {
	frame *frame
	at    sketch.Position
}

// inProject returns the spot itself, or the call by which it is reached in a library.
func (s spot) inProject() spot {
	for s.frame.pkg.Model() && s.frame.call != nil {
		s = spot{s.frame.caller, s.frame.call.At}
	}
	return s
}

// run runs a range of instructions until every state has left it. Taking the
// lowest instruction first lets the branches of a test meet again.
func (m *machine) run(f *flow, from, to int32) {
	fr := f.frame
	m.skipOpening(f)
	for {
		pc, states := f.take(from, to)
		if len(states) == 0 {
			return
		}
		if fr.pc = pc; len(states) > 1 {
			states = m.merge(states, m.breadth(fr, states))
		}
		for len(states) > 0 {
			m.spend(len(states))
			m.executed += len(states)
			pc, before := fr.pc, len(states)
			m.noteOpening(f, &fr.fn.Code[pc], states)
			states = m.step(f, &fr.fn.Code[pc], states)
			fr.pc = pc + 1
			if len(states) > before || fr.pc >= to || f.isAwaited(from, fr.pc) {
				f.send(fr.pc, states...)
				break
			}
		}
	}
}

// breadth returns how many states may go on side by side. What a helper does
// ahead of the operation, such as building a request, gets few.
func (m *machine) breadth(fr *frame, states []*state) int {
	if fr.depth > 0 && !fr.pkg.Model() && states[0].inRound == 0 && !m.trial.isSubject(fr) && fr.fn.Traits.Has(sketch.HTTP) || len(fr.fn.Code) > 200 && fr.depth > 0 {
		return 2
	}
	return mostStates
}

// step runs one instruction, and returns the states that go on to the next.
func (m *machine) step(f *flow, in *sketch.Instr, states []*state) []*state {
	fr := f.frame
	if m.lead != nil && !m.visit(fr, in, states) {
		return nil
	}
	switch in.Kind {
	case sketch.Assign:
		for _, st := range states {
			m.assign(st, fr, in)
		}
	case sketch.Call:
		return m.call(fr, in, states)
	case sketch.Jump:
		if in.Mark&sketch.Turn != 0 && m.trial.isSubject(fr) {
			for _, st := range states {
				st.trail.turn = &spot{fr, in.At}
			}
		}
		f.send(in.Target, states...)
		return nil
	case sketch.Unless:
		return m.test(f, in, states)
	case sketch.Return:
		for _, st := range states {
			st.results = m.evalOnto(st.results[:0], st, fr, in.Src)
		}
		f.returned = append(f.returned, states...)
		return nil
	case sketch.Exit:
		if m.trial.isSubject(fr) {
			m.trial.noteLeaving(states)
		}
		return nil
	case sketch.Select:
		for _, st := range states {
			m.choose(f, in, st)
		}
		return nil
	case sketch.Escape:
		for _, st := range states {
			st.trail.traced = true
			for _, v := range m.evalAll(st, fr, in.Src) {
				m.escape(st, v, fromShared)
			}
		}
	case sketch.Trace:
		for _, st := range states {
			st.trail.traced = true
		}
	case sketch.Loop:
		m.enterLoop(f, in, states)
		return nil
	}
	return states
}

func (m *machine) assign(st *state, fr *frame, in *sketch.Instr) {
	if len(in.Src) == 1 {
		v := m.eval(st, fr, in.Src[0])
		if in.Mark&sketch.Update != 0 && m.trial != nil {
			m.noteUpdate(st, fr, in, v)
		}
		st.trail.movedOn = st.trail.movedOn || m.listsAsTried(st, fr, in.Src[0]) || m.followsLink(fr, in)
		st.trail.refilled = st.trail.refilled || m.popsQueue(fr, in, v)
		m.store(st, fr, in.Dst[0], v)
		return
	}
	for i, v := range m.evalOnto(make([]*value, 0, 4), st, fr, in.Src) {
		m.store(st, fr, in.Dst[i], v)
	}
}

func tokenOf(e *sketch.Expr) token.Token { return token.Token(e.Token) }
