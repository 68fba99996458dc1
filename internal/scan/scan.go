// Package scan answers the questions about a sketch that take no run of it: which
// calls can fail, where control goes after one, what becomes of a callback.
package scan

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

func DeclName(fn *sketch.Func) string { return strings.TrimPrefix(fn.Name, fn.Package().Path+".") }

func Has(fn *sketch.Func, kind sketch.Kind) bool {
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return in.Kind == kind })
}

// AnyInstr reports whether fn or a closure in it has an instruction that passes the test.
func AnyInstr(fn *sketch.Func, test func(*sketch.Func, *sketch.Instr) bool) bool {
	for i := range fn.Code {
		if test(fn, &fn.Code[i]) {
			return true
		}
	}
	return slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return AnyInstr(closure, test) })
}

// AnyExpr is AnyInstr for expressions.
func AnyExpr(fn *sketch.Func, test func(*sketch.Expr) bool) bool {
	return AnyInstr(fn, func(_ *sketch.Func, in *sketch.Instr) bool {
		for e := range in.Exprs() {
			if test(e) {
				return true
			}
		}
		return false
	})
}

// IndexOf returns where in fn one of its instructions is.
func IndexOf(fn *sketch.Func, in *sketch.Instr) (pc int32) {
	for &fn.Code[pc] != in {
		pc++
	}
	return pc
}

func IsOrdering(e *sketch.Expr) bool {
	for e.Op == sketch.Unary {
		e = e.X
	}
	op := e.Operator()
	return e.Op == sketch.Binary && (op == token.LSS || op == token.GTR || op == token.LEQ || op == token.GEQ)
}

// HasXor reports whether the code has a ^ that may be meant for a power.
func HasXor(code []sketch.Instr) bool {
	for i := range code {
		for e := range code[i].Exprs() {
			if e.Op == sketch.Binary && e.Operator() == token.XOR && (e.X.Op == sketch.Int || e.Y.Op == sketch.Int) {
				return true
			}
		}
	}
	return false
}

func IsIterator(fn *sketch.Func) bool {
	return fn.Parent() != nil && fn.Params == 1 && fn.Package().Types[fn.Vars[0].Type].Shape == sketch.FuncShape &&
		!slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return in.Kind == sketch.Return && len(in.Src) > 0 })
}

func IsWithin(fn, outer *sketch.Func) bool {
	for fn != nil && fn != outer {
		fn = fn.Parent()
	}
	return fn != nil
}

func IsRoundTripper(fn *sketch.Func) bool {
	return fn.Params == 2 && fn.Parent() == nil && strings.HasSuffix(fn.Name, known.RoundTrip)
}

// RelaysDuration reports whether fn is given a duration, and computes none.
func RelaysDuration(fn *sketch.Func) bool {
	isDuration := func(t sketch.TypeID) bool { return fn.Package().Types[t].Shape == sketch.DurationShape }
	if !slices.ContainsFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return isDuration(v.Type) }) {
		return false
	}
	return !AnyInstr(fn, func(_ *sketch.Func, in *sketch.Instr) bool {
		for e := range in.Exprs() {
			if isDuration(e.Type) && (e.Op == sketch.Binary || e.Op == sketch.Index || in.Kind == sketch.Call && slices.Contains(in.Dst, e)) {
				return true
			}
		}
		return false
	})
}

// PlaceName returns the full name of a package's variable or of a field, or "". A field
// of a struct that has no name goes by the fields that lead to it.
func PlaceName(pkg *sketch.Package, place *sketch.Expr) string {
	switch place.Op {
	case sketch.Global:
		return place.S
	case sketch.FieldOf:
		field := &pkg.Fields[place.N]
		if field.Owner == "" {
			return PlaceName(pkg, place.X.Bare()) + field.Key()
		}
		return field.Key()
	}
	return ""
}

// IsSameLocal compares by number, as the expressions of an imported sketch are copies.
func IsSameLocal(a, b *sketch.Expr) bool {
	return a.Op == sketch.Local && b.Op == sketch.Local && a.N == b.N && a.Up == b.Up
}

// OnlyReadsFields reports whether fn uses the first result of a call for its fields alone.
func OnlyReadsFields(fn *sketch.Func, call *sketch.Instr) bool {
	if len(call.Dst) == 0 || call.Dst[0].Op != sketch.Local || call.Dst[0].Up > 0 || fn.Vars[call.Dst[0].N].Shared {
		return false
	}
	result, uses, fields := call.Dst[0], 0, 0
	for i := range fn.Code {
		for e := range fn.Code[i].Exprs() {
			if IsSameLocal(e, result) {
				uses++
			} else if e.Op == sketch.FieldOf && IsSameLocal(e.X, result) {
				fields++
			}
		}
	}
	return fields > 0 && uses == fields+1 // the call itself is one use
}

// AssignedBy returns what an instruction gives its destination i.
func AssignedBy(in *sketch.Instr, i int) *sketch.Expr {
	if in.Kind == sketch.Assign {
		return in.Src[i]
	}
	return &sketch.Expr{Op: sketch.Unknown}
}

// IsThinWrapper reports whether fn has no loop, and uses the results of two calls at most.
// Unlike its length, that is the same with or without log lines and hooks.
func IsThinWrapper(fn *sketch.Func) bool {
	calls := 0
	return !slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		if in.Kind == sketch.Call && len(in.Dst) > 0 {
			calls++
		}
		return in.Kind == sketch.Loop || calls > 2
	})
}

// CommonConstant returns the whole number that the users of fn pass as operand i in all
// their calls. It is nil if they differ, or if one of them takes fn as a value.
func CommonConstant(fn *sketch.Func, i int, users []*sketch.Func) (common *sketch.Expr) {
	differs := func(user *sketch.Func, in *sketch.Instr) bool {
		callees := user.Package().Callees
		for e := range in.Exprs() {
			if e.Op == sketch.FuncRef && callees[e.N].Name == fn.Name {
				return true
			}
		}
		if !in.Calls() || callees[in.Callee].Name != fn.Name {
			return false
		}
		if i >= len(in.Src) || in.Src[i].Op != sketch.Int || common != nil && common.N != in.Src[i].N {
			return true
		}
		common = in.Src[i]
		return false
	}
	if slices.ContainsFunc(users, func(user *sketch.Func) bool { return AnyInstr(user, differs) }) {
		return nil
	}
	return common
}

// IsPublic reports whether other modules can call a declaration.
func IsPublic(decl *sketch.Func) bool {
	return decl.Exported && !slices.Contains(strings.Split(decl.Package().Path, "/"), "internal")
}

// StoresNumber reports whether fn sets a field that holds a number.
func StoresNumber(fn *sketch.Func) bool {
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Assign && in.Dst[0].Op == sketch.FieldOf && fn.Package().Types[in.Dst[0].Type].Shape.Numeric()
	})
}
