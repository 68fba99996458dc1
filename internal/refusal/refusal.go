// Package refusal looks at the other end: a server that answers 429.
package refusal

import (
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

// budget is how many steps a handler may take, besides an allowance for its own length.
const budget = 10_000

type finder struct {
	*walk.Scope
	giveUp func(*sketch.Func, error)
}

// Find returns the refusals that the functions of a scope's package write. It tells
// giveUp of those that cannot be run.
func Find(scope *walk.Scope, funcs []*sketch.Func, giveUp func(*sketch.Func, error)) (refusals []trace.Refusal) {
	x := &finder{scope, giveUp}
	for _, decl := range funcs {
		if !scan.AnyInstr(decl, func(_ *sketch.Func, in *sketch.Instr) bool { return in.Mark&sketch.Refusal != 0 }) || x.isLimitersCallback(decl) {
			continue
		}
		for _, r := range x.runHandlers(decl).refusals {
			x.addHeadersOfCallers(&r.Refusal, decl, funcs)
			refusals = append(refusals, r.Refusal)
		}
	}
	return refusals
}

// runHandlers runs a declaration, and then each of its closures.
func (x *finder) runHandlers(decl *sketch.Func) *reply {
	r := x.NewRunner()
	defer r.Release()
	isOwn := func(fr *interp.Frame) bool { return fr.Env != nil && fr.Fn.Outermost() == decl }
	reply := &reply{Hooks: walk.Hooks{R: r}, Locator: x.NewLocator(isOwn), handler: decl}
	r.Hooks, r.Serving, r.DoubtsErrors = reply, true, true // a refusal may lie behind any error
	var run func(fn *sketch.Func)
	run = func(fn *sketch.Func) {
		before := len(reply.refusals)
		if err := r.Try(budget+4*len(fn.Code), walk.DeepestRoutine, func() {
			r.Body(r.Frame(interp.FrameKey{Fn: fn}), []*interp.State{r.NewState()})
		}); err != nil {
			reply.refusals = reply.refusals[:before]
			x.giveUp(fn, err)
		}
		for i, closure := range fn.Closures {
			isClosure := func(e *sketch.Expr) bool { return e.Op == sketch.Closure && int(e.N) == i }
			if !slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return x.handsToLimiter(fn, &in, isClosure) }) {
				run(closure)
			}
		}
	}
	run(decl)
	return reply
}

// handsToLimiter reports whether an instruction gives a callback to the rate limiter of another package.
func (x *finder) handsToLimiter(fn *sketch.Func, in *sketch.Instr, isCallback func(*sketch.Expr) bool) bool {
	if in.Kind != sketch.Call || !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return isCallback(e.Bare()) }) {
		return false
	}
	callee := &fn.Package().Callees[in.Callee]
	if callee.Path == fn.Package().Path {
		return false
	}
	if targets := x.Sight.Targets(fn.Package(), callee); len(targets) > 0 {
		return slices.ContainsFunc(targets, func(target *sketch.Func) bool { return mentionsAdvice(target.Package()) })
	}
	return effect.IsLimiter(callee)
}

// mentionsAdvice reports whether a package names a header that says when to come back.
// The function that takes a callback is seldom the one that calls it.
func mentionsAdvice(pkg *sketch.Package) bool {
	isAdvice := func(e *sketch.Expr) bool {
		if e.Op != sketch.String {
			return false
		}
		_, ok := known.AdviceHeader(e.S)
		return ok
	}
	return slices.ContainsFunc(pkg.Funcs, func(fn *sketch.Func) bool { return scan.AnyExpr(fn, isAdvice) })
}

// refersTo returns a test for the uses of decl as a value.
func refersTo(decl *sketch.Func) func(*sketch.Expr) bool {
	return func(e *sketch.Expr) bool {
		return e.Op == sketch.FuncRef && decl.Package().Callees[e.N].Name == decl.Name
	}
}

func (x *finder) isLimitersCallback(decl *sketch.Func) bool {
	return slices.ContainsFunc(x.Sight.Users(decl), func(user *sketch.Func) bool {
		return scan.AnyInstr(user, func(fn *sketch.Func, in *sketch.Instr) bool { return x.handsToLimiter(fn, in, refersTo(decl)) })
	})
}

// addHeadersOfCallers adds the headers that the package's other functions may
// set before they call decl, by name or through a field.
func (x *finder) addHeadersOfCallers(refusal *trace.Refusal, decl *sketch.Func, funcs []*sketch.Func) {
	stored := slices.ContainsFunc(x.Sight.Users(decl), func(fn *sketch.Func) bool { return scan.AnyExpr(fn, refersTo(decl)) })
	calls := func(fn *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && (fn.Package().Callees[in.Callee].Name == decl.Name || stored && in.X != nil && in.X.Op == sketch.FieldOf)
	}
	for _, caller := range funcs {
		if caller != decl && caller.Traits.Has(sketch.HTTP) && scan.AnyInstr(caller, calls) {
			sets := x.runHandlers(caller).sets
			refusal.Headers = append(refusal.Headers, sets.Headers...)
			refusal.OpenHeaders = refusal.OpenHeaders || sets.OpenHeaders
		}
	}
}
