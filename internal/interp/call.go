package interp

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A Callee is what a call instruction names.
type Callee struct {
	*sketch.Callee
	Sym  Sym
	Decl *sketch.Func // of a declared function; it may be traits alone
}

// NewCallee returns a callee that has no declaration.
func NewCallee(c *sketch.Callee) *Callee { return &Callee{Callee: c, Sym: SymOf(c.Name)} }

var noCallee = NewCallee(new(sketch.Callee))

func (p *Program) calleesOf(pkg *sketch.Package) []*Callee {
	if p.callees[pkg] == nil {
		p.callees[pkg] = make([]*Callee, len(pkg.Callees))
	}
	return p.callees[pkg]
}

// CalleeIn returns a callee of a frame's package.
func (p *Program) CalleeIn(fr *Frame, id sketch.CalleeID) *Callee {
	if fr.callees[id] == nil {
		c := NewCallee(&fr.Pkg.Callees[id])
		if c.Role == 0 && !c.Abstract {
			c.Decl = p.Code.Func(c.Path, c.Name)
		}
		fr.callees[id] = c
	}
	return fr.callees[id]
}

// A Target is something that can be called.
type Target struct {
	Code   *sketch.Func // or nil, if it is out of sight
	Env    *Frame       // of a closure
	Callee *Callee      // of a declared function
	Recv   *Value       // of a method value

	yield    func([]*State) []*State // the body of a range over a function
	deferred *sketch.Instr           // with args, a call that waits for a return
	args     []*Value
	fn       *Value
}

// A Call is a call instruction as one state makes it.
type Call struct {
	*State
	Frame *Frame
	In    *sketch.Instr

	Callee *Callee
	Args   []*Value // the receiver first
	Hook   *Value   // the function value, if it is unknown

	// The code to run, if there is any.
	Code  *sketch.Func
	Env   *Frame
	yield func([]*State) []*State
}

// At returns where the call stands.
func (c *Call) At() Point { return Point{c.Frame, c.In.At} }

// ResultTypes returns the types of the results.
func (c *Call) ResultTypes() []sketch.TypeID {
	if !c.In.Calls() {
		return nil
	}
	return c.Frame.Pkg.Callees[c.In.Callee].Results
}

// ResultType returns the type of a result. It is AnyType if there is no such result.
func (c *Call) ResultType(i int) *sketch.Type {
	if types := c.ResultTypes(); 0 <= i && i < len(types) {
		return c.Frame.TypeOf(types[i])
	}
	return AnyType
}

// ReturnsError reports whether the last result is an error.
func (c *Call) ReturnsError() bool {
	return c.ResultType(len(c.ResultTypes())-1).Shape == sketch.ErrorShape
}

// ReturnsOnly reports whether there is one result, of the given shape.
func (c *Call) ReturnsOnly(shape sketch.Shape) bool {
	return len(c.ResultTypes()) == 1 && c.ResultType(0).Shape == shape
}

// Arg returns an operand. It is unknown if there is no such operand.
func (c *Call) Arg(i int) *Value {
	if 0 <= i && i < len(c.Args) {
		return c.Args[i]
	}
	return missingValue
}

var missingValue = &Value{Sym: symMissing}

// Params returns the operands without the receiver.
func (c *Call) Params() []*Value {
	if c.Callee.Method && len(c.Args) > 0 {
		return c.Args[1:]
	}
	return c.Args
}

// Operands yields the arguments, and after each list its items.
func (c *Call) Operands(yield func(*Value) bool) {
	for _, arg := range c.Args {
		if !yield(arg) {
			return
		}
		for _, item := range arg.Items() {
			if !yield(item) {
				return
			}
		}
	}
}

// Operand returns the first of the Operands that passes the test, or nil.
func (c *Call) Operand(test func(*Value) bool) *Value {
	for v := range c.Operands {
		if test(v) {
			return v
		}
	}
	return nil
}

// IsGiven reports whether an operand has one of the origins.
func (c *Call) IsGiven(from origin.Set) bool {
	return c.Operand(func(v *Value) bool { return v.From.Has(from) }) != nil
}

// NewResults makes room for the results.
func (c *Call) NewResults() []*Value {
	c.Results = append(c.Results[:0], make([]*Value, len(c.ResultTypes()))...)
	return c.Results
}

// Through makes c a call of a function value.
func (m *Machine) Through(c *Call, f *Value) {
	if f.Kind != Func {
		c.Hook = f
		return
	}
	fn := f.Target()
	c.Hook, c.Code, c.Env, c.yield = nil, fn.Code, m.adopt(fn.Env), fn.yield
	if fn.Callee != nil {
		c.Callee = fn.Callee
	}
	if fn.Recv != nil {
		c.Args = slices.Insert(slices.Clip(c.Args), 0, fn.Recv)
	}
}

// Call runs a call instruction, and returns the states that come back from it.
func (m *Machine) Call(fr *Frame, in *sketch.Instr, states []*State) []*State {
	below, callsBelow := len(m.operands), m.calls.used
	calls := m.calls.take(len(states))[:0]
	for _, st := range states {
		calls = append(calls, Call{State: st, Frame: fr, In: in, Callee: m.CalleeIn(fr, in.Callee), Args: m.pushOperands(st, fr, in.Src)})
		if in.X != nil {
			m.Through(&calls[len(calls)-1], m.Eval(st, fr, in.X))
		}
	}
	back := m.Perform(calls, states[:0])
	m.operands, m.calls.used = m.operands[:below], callsBelow
	for _, st := range back {
		// A model may declare fewer results than its library; the error is last.
		for i, dst := range in.Dst {
			if j := i + len(st.Results) - len(in.Dst); j >= 0 {
				m.Store(st, fr, dst, st.Results[j])
			} else {
				m.Store(st, fr, dst, m.UnknownOf(fr.TypeOf(dst.Type), fr.Here().With(Sym(i)), origin.Answer))
			}
		}
		st.Returns()
	}
	return back
}

func (m *Machine) pushOperands(st *State, fr *Frame, exprs []*sketch.Expr) []*Value {
	for _, e := range exprs {
		v := m.Eval(st, fr, e)
		m.operands = append(m.operands, v)
	}
	return slices.Clip(m.operands[len(m.operands)-len(exprs):])
}

// Perform makes calls from one instruction. Those that run the same code run
// side by side, so that their states can join. It appends the states that come
// back to back.
func (m *Machine) Perform(calls []Call, back []*State) []*State {
	for i := range calls {
		m.Resolve(&calls[i])
		for _, other := range m.Hooks.Resolve(&calls[i]) {
			c := calls[i]
			c.State, c.Code, c.Args = c.Clone(), other.Code, slices.Concat([]*Value{other.Recv}, c.Args[1:])
			calls = append(calls, c)
		}
	}
	followed := calls[:0]
	for i := range calls {
		switch c := &calls[i]; {
		case c.yield != nil:
			c.Returns(c.Args...)
			back = append(back, c.yield([]*State{c.State})...)
		case c.Hook != nil && c.Hook.Kind == Nil:
			// It panics, so the code has made sure that it never gets here.
		case c.Code != nil && m.Hooks.Follows(c):
			followed = append(followed, *c)
		default:
			back = m.Hooks.Leaf(c, back)
		}
	}
	for len(followed) > 0 {
		first, n := followed[0], len(back)
		callee := m.Frame(FrameKey{first.Code, first.Env, first.Frame, first.In})
		followed = slices.DeleteFunc(followed, func(c Call) bool {
			together := c.Code == first.Code && c.Env == first.Env
			if together {
				c.Returns(c.Args...)
				back = append(back, c.State)
			}
			return together
		})
		back = append(back[:n], m.Activate(callee, back[n:])...)
	}
	return back
}

// Resolve finds the code that a call runs, as far as its operands tell.
func (m *Machine) Resolve(c *Call) {
	switch callee := c.Callee; {
	case c.Hook != nil || c.Code != nil || c.yield != nil:
	case callee.Abstract && callee.Method && len(c.Args) > 0:
		c.Code, c.Args[0] = m.Dispatch(c.State, c.Args[0], callee.Short, 2)
	case callee.Decl != nil && callee.Decl.Code != nil:
		c.Code = callee.Decl
	}
}

// Dispatch finds the method of a value, or of a field that it embeds so deep.
func (m *Machine) Dispatch(st *State, recv *Value, name string, depth int) (*sketch.Func, *Value) {
	if recv.Type == nil {
		return nil, recv
	}
	if fn := m.Method(recv.Type, name); fn != nil {
		return fn, recv
	}
	if recv.Type.Embeds && depth > 0 {
		for _, e := range m.RecordOf(st, recv).Entries {
			if fn, inner := m.Dispatch(st, e.Value, name, depth-1); fn != nil {
				return fn, inner
			}
		}
	}
	return nil, recv
}

// Activate runs a function on the arguments that the states hold as results,
// and returns in their place the states that come back from it.
func (m *Machine) Activate(fr *Frame, states []*State) []*State {
	below := m.top
	m.push(fr)
	for _, st := range states {
		m.top = below
		m.unwind(st)
		fr.Bind(st, st.Results)
	}
	m.top = fr.top
	var f *Flow
	if fr.Fn.Recursive && fr.Caller != nil && !fr.InModel() {
		f = m.Hooks.Enter(m.LoopAt(fr, nil), states)
	} else {
		f = m.Body(fr, states)
	}
	fr.PC = int32(len(fr.Fn.Code)) + 1 // so that its variables are dead
	m.top = below
	for _, st := range f.Returned {
		m.unwind(st)
	}
	states = append(states[:0], f.Returned...)
	f.Release()
	return m.Hooks.Returned(fr, states)
}

// deferCall adds a call to those that wait for the frame to return. One that a
// loop defers again is kept once.
func (m *Machine) deferCall(st *State, fr *Frame, in *sketch.Instr) {
	call := &Target{deferred: in, args: m.EvalAll(st, fr, in.Src)}
	if in.X != nil {
		call.fn = m.Eval(st, fr, in.X)
	}
	waiting := slices.DeleteFunc(slices.Clone(m.local(st, fr, fr.Fn.Deferred).Items()), func(v *Value) bool { return v.Target().deferred == in })
	st.heap.set(m.slotOf(fr, fr.Fn.Deferred), content{value: m.ListOf(append(waiting, m.FuncOf(call, fr.Here()))...)})
}

func isDeferred(v *Value) bool {
	items := v.Items()
	return len(items) > 0 && items[0].Kind == Func && items[0].Target().deferred != nil
}

// runDeferred makes the calls that a returning state has deferred. They may change
// its named results.
func (m *Machine) runDeferred(st *State, fr *Frame, ret *sketch.Instr) []*State {
	waiting, results, cause := m.local(st, fr, fr.Fn.Deferred).Items(), slices.Clone(st.Results), st.Cause
	states := []*State{st}
	if len(waiting) == 0 {
		return states
	}
	for i, named := range fr.Fn.Results[:min(len(fr.Fn.Results), len(results))] {
		st.heap.set(m.slotOf(fr, named), content{value: results[i]})
	}
	for _, v := range slices.Backward(waiting) {
		call := v.Target()
		var calls []Call
		for _, st := range states {
			c := Call{State: st, Frame: fr, In: call.deferred, Callee: m.CalleeIn(fr, call.deferred.Callee), Args: slices.Clone(call.args)}
			if call.fn != nil {
				m.Through(&c, call.fn)
			}
			calls = append(calls, c)
		}
		states = m.Merge(m.Perform(calls, nil), 1)
	}
	for _, st := range states {
		st.Returns(results...)
		st.ReturnedAt, st.Cause = ret, cause
		for i, named := range fr.Fn.Results[:min(len(fr.Fn.Results), len(results))] {
			if fr.Fn.Vars[named.N].Shared {
				st.Results[i] = m.local(st, fr, named)
			}
		}
	}
	return states
}
