package scan

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// This file is about functions that are handed to calls.

// IsLocalFunc reports whether a call is of a variable that is no parameter.
func IsLocalFunc(fn *sketch.Func, in *sketch.Instr) bool {
	return in.X != nil && in.X.Op == sketch.Local && in.X.Up == 0 && fn.Vars[in.X.N].First >= 0
}

func PassesFunc(fn *sketch.Func, in *sketch.Instr) bool {
	return slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return CarriesFunc(fn, e) })
}

func CarriesFunc(fn *sketch.Func, e *sketch.Expr) bool {
	return fn.Package().Types[e.Type].Shape == sketch.FuncShape || HoldsClosure(fn, e)
}

// HoldsClosure reports whether e is a struct of options, written out with a
// function literal among them, or a variable of fn that starts as one.
func HoldsClosure(fn *sketch.Func, e *sketch.Expr) bool {
	if e = e.Bare(); e.Op == sketch.Local && e.Up == 0 && fn.Vars[e.N].First >= 0 {
		if first := &fn.Code[fn.Vars[e.N].First]; first.Kind == sketch.Assign && len(first.Src) == 1 {
			e = first.Src[0].Bare()
		}
	}
	return e.Op == sketch.Struct && slices.ContainsFunc(e.Args, func(field *sketch.Expr) bool { return field.X.Op == sketch.Closure })
}

// PassesOnlyInfallible reports whether the functions that a call is handed are
// all declared ones that only yield a text, and reach no server.
func PassesOnlyInfallible(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	return !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool {
		if e.Op != sketch.FuncRef {
			return CarriesFunc(fn, e)
		}
		callee := &pkg.Callees[e.N]
		return callee.Traits.Has(sketch.Remote) || len(callee.Results) != 1 || pkg.Types[callee.Results[0]].Shape != sketch.StringShape
	})
}

// TakesItem reports whether e is a function literal that is handed something to work on.
func TakesItem(fn *sketch.Func, e *sketch.Expr) bool {
	if e.Op != sketch.Closure {
		return false
	}
	closure := fn.Closures[e.N]
	return slices.ContainsFunc(closure.Vars[:closure.Params], func(v sketch.Var) bool {
		shape := fn.Package().Types[v.Type].Shape
		return shape >= sketch.StringShape && shape != sketch.ContextShape && shape != sketch.ErrorShape
	})
}

// OnlyRuns reports whether fn and its closures do nothing with a function in a
// variable but call it, test it, or hand it to code that may repeat it.
func OnlyRuns(fn *sketch.Func, v int64, up uint8) bool {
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
	return !slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return !OnlyRuns(closure, v, up+1) })
}
