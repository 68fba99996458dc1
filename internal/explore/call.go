package explore

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A call is a Call instruction as one state makes it.
type call struct {
	*state
	frame *frame
	in    *sketch.Instr

	callee *callee
	args   []*value // the receiver first
	hook   *value   // the function value, if it is unknown

	// The code to run, if there is any.
	code  *sketch.Func
	env   *frame
	yield func([]*state) []*state
}

func (c *call) at() spot { return spot{c.frame, c.in.At} }

func (c *call) spot() *spot { return &spot{c.frame, c.in.At} }

func (c *call) resultTypes() []sketch.TypeID { return c.frame.pkg.Callees[c.in.Callee].Results }

func (c *call) resultType(i int) *sketch.Type {
	if types := c.resultTypes(); i < len(types) {
		return c.frame.typeOf(types[i])
	}
	return anyType
}

func (c *call) returnsError() bool {
	n := len(c.resultTypes())
	return n > 0 && c.resultType(n-1).Shape == sketch.ErrorShape
}

// isRead reports whether a later instruction may look at result i. A deferred
// call is no part of a sketch, and does not count.
func (c *call) isRead(i int) bool {
	dst := c.in.Dst[i]
	if dst.Op != sketch.Local || dst.Up > 0 {
		return dst.Op != sketch.Unknown
	}
	v := &c.frame.fn.Vars[dst.N]
	return v.Shared || v.Last > c.frame.pc
}

// arg returns an operand. It is unknown if the call is ill-typed.
func (c *call) arg(i int) *value {
	if 0 <= i && i < len(c.args) {
		return c.args[i]
	}
	return missingValue
}

var missingValue = &value{sym: 62}

// operands yields the arguments, with the variadic ones spread.
func (c *call) operands(yield func(*value) bool) {
	for _, arg := range c.args {
		if !yield(arg) {
			return
		}
		for _, item := range arg.items() {
			if !yield(item) {
				return
			}
		}
	}
}

// operand returns the first operand that passes the test, or nil.
func (c *call) operand(test func(*value) bool) *value {
	for _, arg := range c.args {
		if test(arg) {
			return arg
		}
		if i := slices.IndexFunc(arg.items(), test); i >= 0 {
			return arg.items()[i]
		}
	}
	return nil
}

func (c *call) isGiven(from origin) bool {
	var all origin
	for _, arg := range c.args {
		all |= arg.from
		for _, item := range arg.items() {
			all |= item.from
		}
	}
	return all.has(from)
}

// newResults makes room for the results.
func (c *call) newResults() []*value {
	c.results = append(c.results[:0], make([]*value, len(c.resultTypes()))...)
	return c.results
}

// call runs a Call instruction, and returns the states that come back from it.
func (m *machine) call(fr *frame, in *sketch.Instr, states []*state) []*state {
	calls, below := make([]call, 0, mostStates), len(m.operands)
	for _, st := range states {
		calls = append(calls, call{state: st, frame: fr, in: in, callee: m.calleeIn(fr, in.Callee), args: m.pushOperands(st, fr, in.Src)})
		c := &calls[len(calls)-1]
		if in.X != nil {
			c.through(m.eval(st, fr, in.X))
		}
		if m.trial.isSubject(fr) {
			m.noteChoice(c)
		}
	}
	earlier := m.advanced
	m.advanced = 0
	defer func() { m.advanced = cmp.Or(m.advanced, earlier) }()
	back := m.perform(calls, states[:0])
	m.operands = m.operands[:below]
	for _, st := range back {
		if m.advanced != 0 && len(st.results) > 0 && st.results[0].kind == number {
			st.results[0] = st.results[0].edit()
			st.results[0].via = m.advanced
		}
		// A model may declare fewer results than its library; the error is last.
		for i, dst := range in.Dst {
			if j := i + len(st.results) - len(in.Dst); j >= 0 {
				m.store(st, fr, dst, st.results[j])
			} else {
				m.store(st, fr, dst, m.unknownOf(fr.typeOf(dst.Type), fr.here().with(sym(i)), fromAnswer))
			}
		}
		st.returns()
	}
	return back
}

func (m *machine) pushOperands(st *state, fr *frame, exprs []*sketch.Expr) []*value {
	for _, e := range exprs {
		v := m.eval(st, fr, e)
		m.operands = append(m.operands, v)
	}
	return slices.Clip(m.operands[len(m.operands)-len(exprs):])
}

// through makes c a call of a function value.
func (c *call) through(f *value) {
	if f.kind != callable {
		c.hook = f
		return
	}
	fn := f.fn()
	c.code, c.env, c.yield = fn.code, fn.env, fn.yield
	if fn.callee != nil {
		c.callee = fn.callee
	}
	if fn.recv != nil {
		c.args = slices.Insert(c.args, 0, fn.recv)
	}
}

// perform makes calls from one instruction. Those that run the same code run
// side by side, so that their states can join. It appends the states that come
// back to back.
func (m *machine) perform(calls []call, back []*state) []*state {
	followed := calls[:0]
	for i := range calls {
		c := &calls[i]
		m.resolve(c)
		switch {
		case c.yield != nil:
			c.returns(c.args...)
			back = append(back, c.yield([]*state{c.state})...)
		case c.code != nil && m.recurses(c):
		case c.code != nil && m.follows(c):
			followed = append(followed, *c)
		case c.hook != nil && c.hook.kind == null:
			// It panics, so the code has made sure that it never gets here.
		default:
			back = m.leaf(c, back)
		}
	}
	for len(followed) > 0 {
		first := followed[0]
		callee := m.frameFor(frameKey{first.code, first.env, first.frame, first.in})
		n := len(back)
		followed = slices.DeleteFunc(followed, func(c call) bool {
			together := c.code == callee.fn && c.env == callee.env
			if together {
				c.returns(c.args...)
				back = append(back, c.state)
			}
			return together
		})
		found := m.trial.remoteCount()
		waits, promisesWait := len(first.trail.waits), first.promisesWait()
		back = append(back[:n], m.activate(callee, back[n:])...)
		if promisesWait {
			m.creditWait(&first, back[n:], waits)
		}
		if t := m.trial; t != nil && t.op == nil && t.remoteCount() == found && first.isRemoteOutOfSight() {
			t.discover(m.operationAt(&first), m.loops)
		}
	}
	return back
}

// promisesWait reports whether a helper of the project is named for waiting,
// and calls function values, by which it may do so out of sight.
func (c *call) promisesWait() bool {
	return c.attempts > 0 && c.callee.pauses && c.code.Traits.Has(sketch.Hooks) && c.code.Traits.Has(sketch.Waits) &&
		!c.code.Package().Model() && !c.resultType(0).Shape.Numeric()
}

// creditWait takes such a helper at its word in the states that have seen it
// make no wait. It may then also be what gives up.
func (m *machine) creditWait(c *call, returned []*state, waitsBefore int) {
	for _, st := range returned {
		if len(st.trail.waits) <= waitsBefore {
			st.wait(retry.Opaque, c.at(), m.unknownOf(durationType, c.frame.here(), fromHook))
			if c.returnsError() {
				st.mark(c.at(), m.unknownOf(boolType, c.frame.here(), fromHook), false)
			}
		}
	}
}

// isRemoteOutOfSight reports whether a helper in which no remote operation has
// been found may run one in a goroutine, and so is an operation itself.
func (c *call) isRemoteOutOfSight() bool {
	return c.code.Traits.Has(sketch.Remote) && c.returnsError() && c.env == nil && !c.code.Package().Model() && len(c.code.Closures) > 0
}

func (fr *frame) bind(st *state, args []*value) {
	for i := range fr.fn.Params {
		var v *value
		if i < len(args) {
			v = args[i]
		} else if fr.pkg.Model() && fr.typeOf(fr.fn.Vars[i].Type).Shape == sketch.SliceShape {
			v = nilValue // options that the library's version does not have yet
		}
		st.heap.set(fr.cell(i), content{value: v})
	}
}

// resolve finds the code that a call runs.
func (m *machine) resolve(c *call) {
	callee := c.callee
	switch {
	case c.hook != nil:
		c.passThrough()
		if c.hook == nil {
			m.resolve(c)
		}
	case c.code != nil || c.yield != nil:
	case sends(callee.Role):
		m.resolveTransport(c)
	case callee.Abstract && callee.Method:
		c.code, c.args[0] = m.dispatch(c.state, c.args[0], callee.Short, 2)
	case callee.Role == known.NoRole:
		c.code = callee.code
		if c.code != nil && c.code.Code == nil || c.code == nil && callee.modelled {
			c.code = nil
			m.resolveUnlisted(c)
		}
	}
}

// passThrough takes a hook that is handed one function, and fails as that does,
// for a wrapper that calls it.
func (c *call) passThrough() {
	isFunc := func(e *sketch.Expr) bool { return c.frame.typeOf(e.Type).Shape == sketch.FuncShape }
	i := slices.IndexFunc(c.in.Src, isFunc)
	if i < 0 || c.in.Kind != sketch.Call || len(c.args) != len(c.in.Src) || c.in.X == nil || c.in.X.Op != sketch.FieldOf ||
		!c.returnsError() || c.callee.Traits.Has(sketch.Remote) || slices.ContainsFunc(c.in.Src[i+1:], isFunc) {
		return
	}
	f := c.args[i]
	c.hook, c.args = nil, nil
	c.through(f)
}

// resolveUnlisted lets a model stand in for a function that is known only to
// retry its callback.
func (m *machine) resolveUnlisted(c *call) {
	if !c.callee.Traits.Has(sketch.Retries) {
		return
	}
	for i, arg := range c.args {
		if arg.kind == callable || i < len(c.in.Src) && c.frame.typeOf(c.in.Src[i].Type).Shape == sketch.FuncShape {
			hook := &value{sym: c.frame.here(), from: fromHook}
			c.code, c.args = m.prog.Func(models.Unlisted, models.Unlisted+".Retry"), []*value{arg, hook, hook}
			return
		}
	}
}

// dispatch finds the method of a value, or of a field that it embeds.
func (m *machine) dispatch(st *state, recv *value, name string, depth int) (*sketch.Func, *value) {
	if recv.typ == nil {
		return nil, recv
	}
	if fn := m.method(recv.typ, name); fn != nil {
		return fn, recv
	}
	if recv.typ.Embeds && depth > 0 {
		for _, e := range m.recordOf(st, recv).entries {
			if fn, inner := m.dispatch(st, e.value, name, depth-1); fn != nil {
				return fn, inner
			}
		}
	}
	return nil, recv
}

func (m *machine) isModelled(typeName string) bool { return models.Has(sketch.PathOf(typeName)) }

// hasCode reports whether a package is the project's, or has a model.
func (x *explorer) hasCode(path string) bool {
	pkg := x.prog.Package(path)
	return pkg != nil && len(pkg.Types) > 0
}

// activate runs a function on the arguments that the states hold as results,
// and returns in their place the states that come back from it.
func (m *machine) activate(fr *frame, states []*state) []*state {
	defer m.account(fr.fn, m.executed, m.charged, m.operated)
	below := m.top
	m.push(fr)
	for _, st := range states {
		m.top = below
		m.unwind(st)
		fr.bind(st, st.results)
	}
	m.top = fr.top
	var f *flow
	if fr.fn.Recursive && fr.caller != nil && !fr.pkg.Model() {
		f = m.iterate(m.loopAt(fr, nil), states)
	} else {
		f = m.body(fr, states)
	}
	fr.pc = int32(len(fr.fn.Code)) + 1 // so that its variables are dead
	m.top = below
	for _, st := range f.returned {
		m.unwind(st)
	}
	states = append(states[:0], f.returned...)
	f.release()
	return m.withoutUnrelatedErrors(fr, states)
}

func (m *machine) body(fr *frame, states []*state) *flow {
	f := m.newFlow(fr)
	f.send(0, states...)
	m.run(f, 0, int32(len(fr.fn.Code)))
	return f
}

// withoutUnrelatedErrors drops the returns of errors that have to do neither
// with the failure nor with giving up, as long as another return is left.
func (m *machine) withoutUnrelatedErrors(fr *frame, returned []*state) []*state {
	if len(returned) < 2 {
		return returned
	}
	// errorOf returns the error that a state returns, or nil.
	errorOf := func(st *state) *value {
		if len(st.results) == 0 {
			return nil
		}
		err := st.results[len(st.results)-1]
		if err.kind == errorValue || m.isErrorObject(err) ||
			err.kind == unknown && m.trial != nil && fr.returnsError() && !err.from.has(fromItem) && (st.inRound > 0 || m.trial.willSucceed()) {
			return err
		}
		return nil
	}
	passed := slices.ContainsFunc(returned, func(st *state) bool {
		return st.inRound > 0 && len(st.results) > 0 && st.results[len(st.results)-1].kind == null
	})
	unrelated := func(st *state) bool {
		err := errorOf(st)
		switch {
		case err == nil:
			return false
		case m.trial == nil || m.trial.op == nil, st.inRound > 0 && m.trial.succeeds:
			return true
		case st.inRound > 0 && (!passed || err.from.has(fromFailure|fromStatus) && err.kind != unknown):
			return false
		}
		return st.cause == nil || !st.cause.at.frame.isUnder(fr) || !st.cause.test.from.has(mayEnd&^(fromAnswer|fromIndex|fromItem)) ||
			(st.inRound > 0 || m.trial.isWorkings(fr)) && !st.cause.test.from.has(fromCounter|fromClock|fromCancel)
	}
	if !slices.ContainsFunc(returned, func(st *state) bool { return !unrelated(st) }) {
		return returned
	}
	return slices.DeleteFunc(returned, func(st *state) bool {
		drop := unrelated(st)
		if drop {
			m.trial.noteRejection(fr, st)
			release(st)
		}
		return drop
	})
}

func (fr *frame) returnsError() bool {
	if fr.call == nil || fr.call.Kind != sketch.Call {
		return false
	}
	return (&call{frame: fr.caller, in: fr.call}).returnsError()
}

// isUnder reports whether fr is outer, or is called from it.
func (fr *frame) isUnder(outer *frame) bool {
	for fr != nil && fr != outer {
		fr = fr.caller
	}
	return fr != nil
}
