package scan

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file is about calls that can fail, and what is done with their errors.

// CanFail reports whether a callee may be an operation, by its types.
func CanFail(pkg *sketch.Package, callee *sketch.Callee) bool {
	n := len(callee.Results)
	switch {
	case callee.Traits.Has(sketch.Remote):
		return true
	case n == 0 || pkg.Types[callee.Results[n-1]].Shape != sketch.ErrorShape:
		return false
	}
	return (callee.Role == known.NoRole || callee.Role == known.NextItem || callee.Role == known.ReadAll) && !known.Pure(callee.Path)
}

// CallsFallible reports whether fn calls something that can fail.
func CallsFallible(fn *sketch.Func) bool {
	pkg := fn.Package()
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Call && CanFail(pkg, &pkg.Callees[in.Callee])
	})
}

func TakesError(fn *sketch.Func) bool {
	return slices.ContainsFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return fn.Package().Types[v.Type].Shape == sketch.ErrorShape })
}

func mayFail(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	switch {
	case CanFail(pkg, callee):
		return callee.Traits.Has(sketch.Remote|sketch.Hooks) || len(in.Dst) > 0
	case IsLocalFunc(fn, in):
		return true
	}
	return len(callee.Results) > 0 && callee.Traits.Has(sketch.Hooks) && PassesFunc(fn, in)
}

func MayFailByStatus(pkg *sketch.Package, in *sketch.Instr) bool {
	callee := &pkg.Callees[in.Callee]
	if !callee.Traits.Has(sketch.Remote) || !callee.Traits.Has(sketch.HTTP|sketch.Library) || len(callee.Results) < 2 {
		return false
	}
	t := &pkg.Types[callee.Results[0]]
	return t.Shape == sketch.IntShape || t.Shape == sketch.BoolShape || t.Shape == sketch.StringShape ||
		(t.Shape == sketch.PointerShape || t.Shape == sketch.StructShape || t.Shape == sketch.InterfaceShape) && t.Name != ""
}

// FailureLeaves reports whether the call at pc is plainly followed by a return,
// or by "if err != nil" and a block that never reaches the end of the loop.
func FailureLeaves(fn *sketch.Func, pc, end int32) bool {
	code := fn.Code
	if len(code[pc].Dst) == 0 {
		return false
	}
	pc = AfterAssignments(fn, pc)
	test := &code[pc]
	if test.Kind != sketch.Unless {
		return test.Kind == sketch.Return
	}
	if !TestsError(fn.Package(), test) || test.X.Operator() != token.NEQ {
		return false
	}
	block := code[pc+1 : test.Target]
	stays := func(in sketch.Instr) bool {
		if in.Kind == sketch.Jump || in.Kind == sketch.Unless {
			return in.Target <= pc || test.Target <= in.Target && in.Target < end
		}
		return in.Kind == sketch.Select || fn.Recursive && MayRecurse(fn, &in)
	}
	if len(block) == 0 || slices.ContainsFunc(block, stays) {
		return false
	}
	last := block[len(block)-1]
	return last.Kind == sketch.Return || last.Kind == sketch.Exit || last.Kind == sketch.Jump && !fn.Recursive
}

// TestsError reports whether an instruction compares an error with nil.
func TestsError(pkg *sketch.Package, in *sketch.Instr) bool {
	return in.Kind == sketch.Unless && in.X.Op == sketch.Binary && in.X.Y.Op == sketch.Nil && pkg.Types[in.X.X.Type].Shape == sketch.ErrorShape
}

// AfterAssignments returns where the code goes on once the call at pc has
// handed out its results.
func AfterAssignments(fn *sketch.Func, pc int32) int32 {
	for pc++; fn.Code[pc].Kind == sketch.Assign; {
		pc++
	}
	return pc
}

// StoresError reports whether fn puts an error where it outlasts the call.
func StoresError(fn *sketch.Func) bool {
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		return slices.ContainsFunc(in.Dst, func(dst *sketch.Expr) bool {
			isLocal := dst.Op == sketch.Unknown || dst.Op == sketch.Local && dst.Up == 0
			return !isLocal && fn.Package().Types[dst.Type].Shape == sketch.ErrorShape
		})
	})
}

// MarksErrors reports whether fn hands an error to a library.
func MarksErrors(fn *sketch.Func, library string) bool {
	return AnyInstr(fn, func(fn *sketch.Func, in *sketch.Instr) bool {
		pkg := fn.Package()
		return in.Kind == sketch.Call && pkg.Callees[in.Callee].Path == library &&
			slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return pkg.Types[e.Type].Shape == sketch.ErrorShape })
	})
}

func NamesCancellation(in sketch.Instr) bool {
	for e := range in.Exprs() {
		if e.Op == sketch.Global && e.S == "context.Canceled" {
			return true
		}
	}
	return false
}

// OnlyReturns reports whether fn does nothing with the first result of a call but
// test it and return it.
func OnlyReturns(fn *sketch.Func, call *sketch.Instr) (returned bool) {
	if len(call.Dst) == 0 {
		return false
	}
	v := call.Dst[0]
	if v.Op != sketch.Local || v.Up > 0 || fn.Vars[v.N].Shared {
		return false
	}
	for i := range fn.Code {
		in := &fn.Code[i]
		for e := range in.Exprs() {
			switch {
			case e.Op != sketch.Local || e.Up > 0 || e.N != v.N || slices.Contains(in.Dst, e) || in.Kind == sketch.Unless:
			case in.Kind == sketch.Return && in.Src[0] == e:
				returned = true
			default:
				return false
			}
		}
	}
	return returned
}
