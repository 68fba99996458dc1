package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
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
	case callee.Traits.Has(sketch.Library) && x.Sight.ProvenanceOf(callee.Path+".") == sketch.Model:
		return true
	case scan.IsLocalFunc(fn, in) && fn.Outermost().Traits.Has(sketch.Repeats):
		return scan.CanFail(pkg, callee) || scan.PassesFunc(fn, in)
	case scan.PassesFunc(fn, in):
		return x.mayRepeatCallback(fn, in)
	case pkg != x.Here && x.Sight.Own() != x.Here, !callee.Traits.Has(sketch.Remote | sketch.Delegates), !mayHandRequest(fn, in):
		return false
	}
	return slices.ContainsFunc(x.Sight.Targets(pkg, callee), x.reachesOpenLoop) || callee.Abstract && callee.Traits.Has(sketch.HTTP)
}

func (x *explorer) mayRepeatCallback(fn *sketch.Func, in *sketch.Instr) bool {
	callee := &fn.Package().Callees[in.Callee]
	if scan.PassesOnlyInfallible(fn, in) {
		return false
	}
	if in.X != nil {
		return in.X.Op == sketch.Local || in.X.Op == sketch.FieldOf && len(callee.Results) > 0
	}
	targets := x.Sight.Targets(fn.Package(), callee)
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
	if !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return scan.TakesItem(fn, e) }) {
		for i, arg := range in.Src {
			// What a callback does has no more say than its error, if that is all it yields.
			t := &pkg.Types[arg.Type]
			yieldsError := t.Shape == sketch.FuncShape && pkg.Types[t.Elem].Shape == sketch.ErrorShape
			if scan.CarriesFunc(fn, arg) && (!yieldsError || !scan.OnlyRuns(code, int64(i), 0)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(x.sitesOf(code), func(s *site) bool {
		return s.Unjudged != "" || s.Repeats(func(op *trace.Operation, _ *trace.Trace) bool { return op.Callback })
	})
}

// mayHandRequest reports whether a call may be handed a request, a body, or a method that creates.
func mayHandRequest(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	return fn.Outermost().Traits.Has(sketch.Posts) || handsMessage(pkg, in)
}

func handsMessage(pkg *sketch.Package, in *sketch.Instr) bool {
	isRequest := func(e *sketch.Expr) bool { return pkg.Types[e.Type].Name == effect.RequestType.Name }
	return pkg.Callees[in.Callee].Readers != 0 || slices.ContainsFunc(in.Src, isRequest)
}

// isLibrarysOwn reports whether a request is made by another module that is not even told
// an address. The project can then do nothing about what it holds.
func (op *operation) isLibrarysOwn() bool {
	for fr := op.frame; fr.Caller != nil && fr.Pkg.Provenance != sketch.Project; fr = fr.Caller {
		if pkg := fr.Caller.Pkg; fr.Pkg.Provenance == sketch.Foreign && pkg.Provenance == sketch.Project && fr.Call.Calls() {
			isText := func(e *sketch.Expr) bool { return pkg.Types[e.Type].Shape == sketch.StringShape }
			return !handsMessage(pkg, fr.Call) && !slices.ContainsFunc(fr.Call.Src, isText) && !effect.Sends(pkg.Callees[fr.Call.Callee].Role)
		}
	}
	return false
}

// reachesOpenLoop reports whether fn may lead to a site that repeats requests of
// whatever method it is handed.
func (x *explorer) reachesOpenLoop(fn *sketch.Func) bool {
	reaches, ok := x.reaches[fn]
	if ok || !fn.Traits.Has(sketch.Remote|sketch.Delegates) {
		return reaches
	}
	x.reaches[fn] = false // for the sake of a cycle
	reaches = fn.Traits.Has(sketch.Repeats) && x.relaysRequests(fn)
	// A function that names its method is a candidate itself, and its callers have no say.
	if !reaches && !namesMethod(fn) {
		reaches = scan.AnyInstr(fn, func(caller *sketch.Func, in *sketch.Instr) bool {
			if in.Kind != sketch.Call {
				return false
			}
			callee := &caller.Package().Callees[in.Callee]
			return callee.Traits.Has(sketch.Library) && callee.Traits.Has(sketch.Remote) && x.Sight.ProvenanceOf(callee.Path+".") == sketch.Model ||
				slices.ContainsFunc(x.Sight.Targets(caller.Package(), callee), x.reachesOpenLoop)
		})
	}
	x.reaches[fn] = reaches
	return reaches
}

// relaysRequests reports whether fn itself has such a site. A package of the project says so in its fact.
func (x *explorer) relaysRequests(fn *sketch.Func) bool {
	if pkg := fn.Package(); pkg != x.Here && pkg.Provenance == sketch.Project {
		return slices.Contains(pkg.Relaying, scan.DeclName(fn))
	}
	return slices.ContainsFunc(x.sitesOf(fn), func(s *site) bool { return s.RelaysRequests() })
}

// namesMethod reports whether fn hands the constant POST or PATCH to a call.
func namesMethod(fn *sketch.Func) bool {
	return scan.AnyInstr(fn, func(_ *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return e.Op == sketch.String && known.Creates(e.S) })
	}) && !slices.ContainsFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return fn.Package().Types[v.Type].Shape == sketch.StringShape })
}
