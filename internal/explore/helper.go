package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file picks the calls that may hand a callback or a request to a retry helper.

// mayLeadToLoop reports whether a call may lead into a retry loop that its own
// operands have a say in.
func (x *explorer) mayLeadToLoop(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	switch {
	case effect.Sends(callee.Role):
		return callee.Method
	case callee.Traits.Has(sketch.Library) && x.sight.ProvenanceOf(callee.Path+".") == sketch.Model:
		return true
	case isLocalFunc(fn, in) && fn.Outermost().Traits.Has(sketch.Repeats):
		return effect.CanFail(pkg, callee) || passesFunc(fn, in)
	case passesFunc(fn, in):
		return x.mayRepeatCallback(fn, in)
	case pkg != x.here && x.sight.Own() != x.here, !callee.Traits.Has(sketch.Remote | sketch.Delegates), !mayHandRequest(fn, in):
		return false
	}
	return slices.ContainsFunc(x.sight.Targets(pkg, callee), x.reachesOpenLoop) || callee.Abstract && callee.Traits.Has(sketch.HTTP)
}

func (x *explorer) mayRepeatCallback(fn *sketch.Func, in *sketch.Instr) bool {
	callee := &fn.Package().Callees[in.Callee]
	if passesOnlyInfallible(fn, in) {
		return false
	}
	if in.X != nil {
		return in.X.Op == sketch.Local || in.X.Op == sketch.FieldOf && len(callee.Results) > 0
	}
	targets := x.sight.Targets(fn.Package(), callee)
	if len(targets) == 0 {
		return callee.Traits.Has(sketch.Retries | sketch.Library)
	}
	return slices.ContainsFunc(targets, func(code *sketch.Func) bool {
		return code.Traits.Has(sketch.Repeats|sketch.Retries) && !x.neverRetries(fn, in, code)
	})
}

// neverRetries reports whether a call hands its callback to a function whose own
// sites show that it does not retry that.
func (x *explorer) neverRetries(fn *sketch.Func, in *sketch.Instr, code *sketch.Func) bool {
	pkg := fn.Package()
	if !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return takesItem(fn, e) }) {
		for i, arg := range in.Src {
			// What a callback does has no more say than its error, if that is all it yields.
			t := &pkg.Types[arg.Type]
			yieldsError := t.Shape == sketch.FuncShape && pkg.Types[t.Elem].Shape == sketch.ErrorShape
			if carriesFunc(fn, arg) && (!yieldsError || !onlyRuns(code, int64(i), 0)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(x.sitesOf(code), func(s *site) bool {
		return s.Unjudged != "" || repeats(s.Site, func(op *trace.Operation, _ *trace.Trace) bool { return op.Callback })
	})
}

// repeats reports whether a site repeats a failure in a way that passes the test.
func repeats(s *trace.Site, test func(*trace.Operation, *trace.Trace) bool) bool {
	return slices.ContainsFunc(s.Operations, func(op *trace.Operation) bool {
		return slices.ContainsFunc(op.Failures, func(t *trace.Trial) bool { return t.Real.Repeats() && test(op, t.Real) })
	})
}

// takesItem reports whether e is a function literal that is handed something to work on.
func takesItem(fn *sketch.Func, e *sketch.Expr) bool {
	if e.Op != sketch.Closure {
		return false
	}
	closure := fn.Closures[e.N]
	return slices.ContainsFunc(closure.Vars[:closure.Params], func(v sketch.Var) bool {
		shape := fn.Package().Types[v.Type].Shape
		return shape >= sketch.StringShape && shape != sketch.ContextShape && shape != sketch.ErrorShape
	})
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
			if in.Kind != sketch.Call {
				return false
			}
			handsOn := slices.Contains(in.Src, e) && fn.Package().Callees[in.Callee].Traits.Has(sketch.Repeats|sketch.Retries)
			if in.X != e && !handsOn {
				return false
			}
		}
	}
	return !slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return !onlyRuns(closure, v, up+1) })
}

// mayHandRequest reports whether a call may be handed a request, a body, or a method that creates.
func mayHandRequest(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	return fn.Outermost().Traits.Has(sketch.Posts) || pkg.Callees[in.Callee].Readers != 0 ||
		slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return pkg.Types[e.Type].Name == effect.RequestType.Name })
}

// reachesOpenLoop reports whether fn may lead to a site that repeats requests of
// whatever method it is handed.
func (x *explorer) reachesOpenLoop(fn *sketch.Func) bool {
	reaches, ok := x.reaches[fn]
	if ok || !fn.Traits.Has(sketch.Remote|sketch.Delegates) {
		return reaches
	}
	x.reaches[fn] = false // for the sake of a cycle
	isOpen := func(_ *trace.Operation, t *trace.Trace) bool {
		r := t.Attempts[0].Request
		return r != nil && !r.Stream && (r.Method == "" || r.AnyMethod)
	}
	reaches = fn.Traits.Has(sketch.Repeats) && slices.ContainsFunc(x.sitesOf(fn), func(s *site) bool { return repeats(s.Site, isOpen) })
	// A function that names its method is a candidate itself, and its callers have no say.
	if !reaches && !namesMethod(fn) {
		reaches = anyInstr(fn, func(caller *sketch.Func, in *sketch.Instr) bool {
			if in.Kind != sketch.Call {
				return false
			}
			callee := &caller.Package().Callees[in.Callee]
			return callee.Traits.Has(sketch.Library) && callee.Traits.Has(sketch.Remote) && x.sight.ProvenanceOf(callee.Path+".") == sketch.Model ||
				slices.ContainsFunc(x.sight.Targets(caller.Package(), callee), x.reachesOpenLoop)
		})
	}
	x.reaches[fn] = reaches
	return reaches
}

// namesMethod reports whether fn hands the constant POST or PATCH to a call.
func namesMethod(fn *sketch.Func) bool {
	return anyInstr(fn, func(_ *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return e.Op == sketch.String && known.Creates(e.S) })
	}) && !slices.ContainsFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return fn.Package().Types[v.Type].Shape == sketch.StringShape })
}

func passesFunc(fn *sketch.Func, in *sketch.Instr) bool {
	return slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return carriesFunc(fn, e) })
}

func carriesFunc(fn *sketch.Func, e *sketch.Expr) bool {
	return fn.Package().Types[e.Type].Shape == sketch.FuncShape || holdsClosure(fn, e)
}

// passesOnlyInfallible reports whether the functions that a call is handed are
// all declared ones that only yield a text, and reach no server.
func passesOnlyInfallible(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	return !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool {
		if e.Op != sketch.FuncRef {
			return carriesFunc(fn, e)
		}
		callee := &pkg.Callees[e.N]
		return callee.Traits.Has(sketch.Remote) || len(callee.Results) != 1 || pkg.Types[callee.Results[0]].Shape != sketch.StringShape
	})
}

// holdsClosure reports whether e is a struct of options, written out with a
// function literal among them, or a variable of fn that starts as one.
func holdsClosure(fn *sketch.Func, e *sketch.Expr) bool {
	if e = e.Bare(); e.Op == sketch.Local && e.Up == 0 && fn.Vars[e.N].First >= 0 {
		if first := &fn.Code[fn.Vars[e.N].First]; first.Kind == sketch.Assign && len(first.Src) == 1 {
			e = first.Src[0].Bare()
		}
	}
	return e.Op == sketch.Struct && slices.ContainsFunc(e.Args, func(field *sketch.Expr) bool { return field.X.Op == sketch.Closure })
}

// startsLater reports whether a call hands a function to a timer.
func startsLater(fn *sketch.Func, in *sketch.Instr) bool {
	return fn.Package().Callees[in.Callee].Role == known.AfterFunc
}
