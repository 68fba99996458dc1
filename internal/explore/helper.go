package explore

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file picks the calls that may hand a callback or a request to a retry helper.

// mayRepeat reports whether a call may lead into a retry loop that its own
// operands have a say in.
func (x *explorer) mayRepeat(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	switch {
	case sends(callee.Role):
		return callee.Method
	case !callee.Abstract && !callee.Traits.Has(sketch.Repeats|sketch.Retries|sketch.Library):
		return false
	case callee.Traits.Has(sketch.Library) && x.prog.Package(callee.Path) != nil && x.prog.Package(callee.Path).Model():
		return true
	case in.X != nil && in.X.Op == sketch.Local && in.X.Up == 0 && fn.Vars[in.X.N].First >= 0 && fn.Outermost().Traits.Has(sketch.Repeats):
		return canFail(pkg, callee) || passesFunc(fn, in)
	case passesFunc(fn, in):
		if x.neverRetries(fn, in) || passesOnlyInfallible(fn, in) {
			return false
		}
		return callee.Traits.Has(sketch.Repeats|sketch.Retries) || in.X != nil && in.X.Op == sketch.Local ||
			callee.Abstract && callee.Method && (callee.Traits.Has(sketch.Library) || x.hasRepeatingNamesake(callee))
	case pkg != x.own || !fn.Outermost().Traits.Has(sketch.Writes) || !callee.Traits.Has(sketch.Repeats) || !callee.Traits.Has(sketch.Remote):
		return false
	}
	direct := namesWrite(fn)
	if code := x.prog.Func(callee.Path, callee.Name); code != nil && (x.choosesMethod(code) || !x.leavesMethodOpen(code) || !direct && code.Traits.Has(sketch.Writes) && !namesWrite(code)) {
		return false
	}
	return true
}

// hasRepeatingNamesake reports whether the package of an interface's method may
// implement it by a retry helper. The lead settles whether the call runs that one.
func (x *explorer) hasRepeatingNamesake(method *sketch.Callee) bool {
	if !x.hasCode(method.Path) {
		return false
	}
	suffix := "." + method.Short
	return slices.ContainsFunc(x.prog.Package(method.Path).Funcs, func(fn *sketch.Func) bool {
		return fn.Traits.Has(sketch.Repeats) && strings.HasSuffix(fn.Name, suffix)
	})
}

// neverRetries reports whether a call hands its callback to a function of the
// project whose own sites show that it does not retry that.
func (x *explorer) neverRetries(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	code := x.prog.Func(callee.Path, callee.Name)
	takesItem := func(e *sketch.Expr) bool {
		if e.Op != sketch.Closure {
			return false
		}
		closure := fn.Closures[e.N]
		return slices.ContainsFunc(closure.Vars[:closure.Params], func(v sketch.Var) bool {
			shape := pkg.Types[v.Type].Shape
			return shape >= sketch.StringShape && shape != sketch.ContextShape && shape != sketch.ErrorShape
		})
	}
	if code == nil || code.Code == nil || code.Package().Model() {
		return false
	}
	if !slices.ContainsFunc(in.Src, takesItem) {
		if !callee.Traits.Has(sketch.Repeats) {
			return false
		}
		for i, arg := range in.Src {
			// What a callback does has no more say than its error, if that is all it yields.
			t := &pkg.Types[arg.Type]
			if carriesFunc(fn, arg) && (t.Shape != sketch.FuncShape || pkg.Types[t.Elem].Shape != sketch.ErrorShape || !onlyRuns(code, int64(i), 0)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(x.sitesOf(code), func(d *description) bool { return d.generic || d.Unjudged != "" })
}

// onlyRuns reports whether fn and its closures do nothing with a function in a
// variable but call it, test it, or hand it to code that may repeat it.
func onlyRuns(fn *sketch.Func, v int64, up uint8) bool {
	for i := range fn.Code {
		in := &fn.Code[i]
		for e := range in.Exprs() {
			if e.Op != sketch.Local || e.N != v || e.Up != up || in.Kind == sketch.Unless {
				continue
			}
			if in.Kind != sketch.Call || in.X != e && !(slices.Contains(in.Src, e) && fn.Package().Callees[in.Callee].Traits.Has(sketch.Repeats|sketch.Retries)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return !onlyRuns(closure, v, up+1) })
}

// choosesMethod reports whether a function of this package retries requests of
// its own making, so that callers have no say in their method.
func (x *explorer) choosesMethod(fn *sketch.Func) bool {
	return fn.Package() == x.own && x.repeats(fn, func(r retry.Request) bool { return r.Method != "" })
}

// leavesMethodOpen reports whether fn may lead to a site that repeats requests
// of whatever method it is handed.
func (x *explorer) leavesMethodOpen(fn *sketch.Func) bool {
	if fn.Package() != x.own {
		return true
	}
	open, ok := x.methodOpen[fn]
	if !ok {
		x.methodOpen[fn] = true // for the sake of a cycle
		open = x.repeats(fn, func(r retry.Request) bool { return r.Method == "" }) || anyCall(fn, func(caller *sketch.Func, in *sketch.Instr) bool {
			callee := &caller.Package().Callees[in.Callee]
			if !callee.Traits.Has(sketch.Repeats) || !callee.Traits.Has(sketch.Remote) {
				return false
			}
			code := x.prog.Func(callee.Path, callee.Name)
			return code == nil || code != fn && x.leavesMethodOpen(code)
		})
		x.methodOpen[fn] = open
	}
	return open
}

// repeats reports whether a site in fn repeats a request that passes the test.
func (x *explorer) repeats(fn *sketch.Func, test func(retry.Request) bool) bool {
	return slices.ContainsFunc(x.sitesOf(fn), func(d *description) bool {
		return slices.ContainsFunc(d.Paths, func(p *retry.Path) bool { return len(p.Op.Requests) > 0 && test(p.Op.Requests[0]) })
	})
}

// mayHandWrite reports whether a call has a say in a request that writes: its
// callee names the method, or the lead has seen one go into its operands.
func (m *machine) mayHandWrite(c *candidate) (may bool) {
	callee := &c.fn.Package().Callees[c.in.Callee]
	if code := m.prog.Func(callee.Path, callee.Name); code == nil || namesWrite(code) {
		return true
	}
	c.frame.pc = c.pc
	reason := m.within(leadBudget, shallowest, func() {
		st := c.state.clone()
		may = slices.ContainsFunc(m.evalAll(st, c.frame, c.in.Src), func(v *value) bool { return m.holdsWrite(st, v, 3) })
	})
	return may || reason != ""
}

// holdsWrite reports whether v may be the method of a request with a body, or has one inside.
func (m *machine) holdsWrite(st *state, v *value, depth int) bool {
	if v.kind == text {
		return v.from.has(isEither) || slices.Contains([]string{http.MethodPost, http.MethodPatch, http.MethodPut, http.MethodDelete}, v.text)
	}
	holds := func(part *value) bool { return depth > 0 && m.holdsWrite(st, part, depth-1) }
	return v.from.has(isEither) || slices.ContainsFunc(v.items(), holds) ||
		slices.ContainsFunc(m.recordOf(st, v).entries, func(e entry) bool { return holds(e.value) })
}

func namesWrite(fn *sketch.Func) bool {
	for i := range fn.Code {
		for e := range fn.Code[i].Exprs() {
			if e.Op == sketch.String && (e.S == http.MethodPost || e.S == http.MethodPatch) {
				return true
			}
		}
	}
	return false
}
