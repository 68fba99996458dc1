// Package interp runs sketches on abstract values.
//
// It has the semantics of Go, and nothing else. What a call out of sight does,
// which way an undecided test goes and how often a loop runs are questions for its
// [Hooks].
//
// A [State] is one path to an instruction, or several that have met again. States
// fork where a test is undecided, and join where they no longer differ in anything
// that later code is likely to test.
package interp

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// Hooks settle what the semantics of Go leave open. Those that return a value
// may return nil to leave the answer to the machine.
type Hooks interface {
	// Visit is told of each instruction, and reports whether to run it.
	Visit(fr *Frame, in *sketch.Instr, states []*State) bool

	// Test sends a state through a test. Either result may be nil.
	Test(st *State, at Point, test *Value) (yes, no *State)

	// Loop runs a loop to its end, and sends the states that leave it on in f.
	Loop(f *Flow, l *Loop, states []*State)

	// Select runs a Select, and Send a Send.
	Select(f *Flow, in *sketch.Instr, st *State)
	Send(st *State, at Point, ch, v *Value)

	// Resolve may change the target of a call, and returns any further targets
	// that it may have instead.
	Resolve(c *Call) []Target

	// Follows reports whether to run the code of a call. If not, Leaf makes the
	// call, and appends the states that come back from it.
	Follows(c *Call) bool
	Leaf(c *Call, back []*State) []*State

	// Enter runs a function that calls itself, and Returned may drop some of the
	// states that come back from any function.
	Enter(l *Loop, states []*State) *Flow
	Returned(fr *Frame, states []*State) []*State

	// Field reads a field that no path has set. Its struct was made out of sight as rest.
	Field(st *State, at Point, rest *Value, f *sketch.Field, t *sketch.Type) *Value

	// Reread reads a flag or an enumeration that a path has set to v, in such a struct
	// or in a package variable. A variable is its own owner, and an atomic flag has no key.
	Reread(st *State, key, owner string, t *sketch.Type, v *Value) *Value

	// Global reads a package variable that no path has set.
	Global(st *State, name string, t *sketch.Type) *Value

	// Lookup reads an entry of a map, and tells whether it is there.
	Lookup(st *State, at Point, m *Record, key *Value, t *sketch.Type) (v, found *Value)

	// Compare decides x == y or x < y for two numbers, and IsType a type assertion.
	Compare(st *State, at Point, op token.Token, x, y *Value) *Value
	IsType(x *Value, t *sketch.Type) *Value

	// Combine is told of two numbers that are added, or of which one is chosen.
	Combine(st *State, at Point, x, y *Value)

	// Store is told of each store, before it is made.
	Store(st *State, fr *Frame, dst *sketch.Expr, v *Value)
}

// mostStates is how many states go on side by side from one instruction.
const mostStates = 4

// A Machine runs the sketch of one declaration, and of what that calls.
type Machine struct {
	Hooks Hooks
	*Program
	*workspace

	// Steps is what is left of the budget.
	Steps int

	// Tick changes with each round of any loop, and Now counts the rounds of the
	// loop that is being watched.
	Tick Sym
	Now  int32

	// Loops are those being run, outermost first.
	Loops []*Loop

	// FreeCounters makes tests of counters go both ways in the outermost loop.
	FreeCounters bool

	salt      Sym // sets its frames apart from those of other machines
	allocated int // lasting cells
	top       int // of the stack
	allLoops  map[loopKey]*Loop
	operands  []*Value // of the calls being made, as a stack

	differing []Cell  // space for liveDifferences
	decisive  [4]Cell // the cells that have lately kept two states apart
	suffixes  [2][]*Event
}

// A Program is what the machines of one package share.
type Program struct {
	Code *sketch.Program

	constants map[*sketch.Expr]*Value
	methods   map[methodKey]*sketch.Func
	callees   map[*sketch.Package][]*Callee
	frozen    map[Sym]content // see Freeze

	// A spare workspace still points to the program, so it serves no other.
	spare []*workspace
}

type methodKey struct {
	recv *sketch.Type
	name string
}

// NewProgram returns a program of the given code.
func NewProgram(code *sketch.Program) *Program {
	return &Program{
		Code: code, constants: map[*sketch.Expr]*Value{}, methods: map[methodKey]*sketch.Func{},
		callees: map[*sketch.Package][]*Callee{}, frozen: map[Sym]content{},
	}
}

// Method returns the code of a method, or nil.
func (p *Program) Method(t *sketch.Type, name string) *sketch.Func {
	key := methodKey{t, name}
	fn, ok := p.methods[key]
	if !ok && t != nil {
		fn = p.Code.Method(t, name)
		p.methods[key] = fn
	}
	return fn
}

// New returns a machine, whose Hooks are yet to be set. Its values are void once it is released.
func (p *Program) New() *Machine {
	m := &Machine{Program: p, Now: longAgo, allocated: 1, allLoops: map[loopKey]*Loop{}}
	if last := len(p.spare) - 1; last >= 0 {
		m.workspace, p.spare = p.spare[last], p.spare[:last]
	} else {
		m.workspace = newWorkspace()
	}
	return m
}

// outOfSteps is the panic of a machine whose budget is spent.
type outOfSteps struct{}

// Spend takes steps off the budget.
func (m *Machine) Spend(steps int) {
	if m.Steps -= steps; m.Steps < 0 {
		panic(outOfSteps{})
	}
}

// Within runs f on a budget of steps, and reports whether that was enough.
func (m *Machine) Within(steps int, f func()) (enough bool) {
	m.Steps, m.top, m.Loops, m.operands, m.FreeCounters = steps, 0, nil, m.operands[:0], false
	defer func() {
		if r := recover(); r != nil && r != (outOfSteps{}) {
			panic(r)
		}
	}()
	f()
	return true
}

// Run runs a range of instructions until every state has left it. Taking the
// lowest instruction first lets the branches of a test meet again.
func (m *Machine) Run(f *Flow, from, to int32) {
	fr := f.Frame
	for {
		pc, states := f.take(from, to)
		if len(states) == 0 {
			return
		}
		fr.PC = pc
		states = m.Merge(states, mostStates)
		for len(states) > 0 {
			m.Spend(len(states))
			pc, before := fr.PC, len(states)
			states = m.step(f, &fr.Fn.Code[pc], states)
			fr.PC = pc + 1
			if len(states) > before || fr.PC >= to || f.isAwaited(from, fr.PC) {
				f.Send(fr.PC, states...)
				break
			}
		}
	}
}

// Body runs the function of a frame.
func (m *Machine) Body(fr *Frame, states []*State) *Flow {
	f := m.NewFlow(fr)
	f.Send(0, states...)
	m.Run(f, 0, int32(len(fr.Fn.Code)))
	return f
}

// step runs one instruction, and returns the states that go on to the next.
func (m *Machine) step(f *Flow, in *sketch.Instr, states []*State) []*State {
	fr := f.Frame
	if !m.Hooks.Visit(fr, in, states) {
		return nil
	}
	switch in.Kind {
	case sketch.Call, sketch.Go:
		return m.Call(fr, in, states)
	case sketch.Unless:
		return m.unless(f, in, states)
	case sketch.Jump:
		f.Send(in.Target, states...)
		return nil
	case sketch.Return:
		f.Returned = append(f.Returned, m.ret(fr, in, states)...)
		return nil
	case sketch.Exit:
		return nil
	case sketch.Loop:
		m.Hooks.Loop(f, m.LoopAt(fr, in), states)
		return nil
	case sketch.Select:
		for _, st := range states {
			m.Hooks.Select(f, in, st)
		}
		return nil
	}
	for _, st := range states {
		m.execute(st, fr, in)
	}
	return states
}

// execute runs an instruction that neither branches nor calls.
func (m *Machine) execute(st *State, fr *Frame, in *sketch.Instr) {
	switch in.Kind {
	case sketch.Assign:
		if len(in.Src) == 1 {
			m.Store(st, fr, in.Dst[0], m.Eval(st, fr, in.Src[0]))
			return
		}
		for i, v := range m.EvalAll(st, fr, in.Src) {
			m.Store(st, fr, in.Dst[i], v)
		}
	case sketch.Defer:
		m.deferCall(st, fr, in)
	case sketch.Send:
		var v *Value
		if len(in.Src) > 0 {
			v = m.Eval(st, fr, in.Src[0])
		}
		m.Hooks.Send(st, Point{fr, in.At}, m.Eval(st, fr, in.X), v)
	case sketch.Escape:
		for _, v := range m.EvalAll(st, fr, in.Src) {
			m.Share(st, v)
		}
	}
}

func (m *Machine) unless(f *Flow, in *sketch.Instr, states []*State) []*State {
	through := states[:0]
	for _, st := range states {
		yes, no := m.Hooks.Test(st, Point{f.Frame, in.At}, m.Eval(st, f.Frame, in.X))
		if yes != nil {
			through = append(through, yes)
		}
		if no != nil {
			f.Send(in.Target, no)
		}
	}
	return through
}

// ret gives the states their results, and runs what they have deferred.
func (m *Machine) ret(fr *Frame, in *sketch.Instr, states []*State) (returned []*State) {
	for _, st := range states {
		st.Results = m.evalOnto(st.Results[:0], st, fr, in.Src)
		st.ReturnedAt = in
	}
	if fr.Fn.Deferred == nil {
		return states
	}
	for _, st := range slices.Clone(states) {
		returned = append(returned, m.runDeferred(st, fr, in)...)
	}
	return returned
}
