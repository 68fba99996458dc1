// Package resend finds a body that a function sends a second time after a failure,
// once the first send has used it up. It needs no site.
package resend

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

const (
	mostOutcomes = 8 // of a first send
	mostCallers  = 8 // that are asked whether they hand a function a body
)

// Find returns the second sends in the functions of a scope's package.
func Find(scope *walk.Scope, funcs []*sketch.Func) (found []trace.SecondSend) {
	for _, decl := range funcs {
		if goals := appendFirstSends(nil, decl); len(goals) > 0 {
			found = append(found, findIn(scope, decl, goals)...)
		}
	}
	return found
}

// appendFirstSends appends the calls of a function and its closures that may send a body
// ahead of another. A loop over items, such as hosts, stands for the calls in it.
func appendFirstSends(goals []*walk.Goal, fn *sketch.Func) []*walk.Goal {
	end := int32(len(fn.Code))
	isSend := func(in *sketch.Instr) bool { return maySend(fn, in) }
	for pc := range end {
		in := &fn.Code[pc]
		switch {
		case isSend(in) && fn.Reaches(pc+1, pc+1, end, isSend):
		case in.Mark&sketch.OverItems != 0 && slices.ContainsFunc(fn.Code[pc:in.Target], func(in sketch.Instr) bool { return isSend(&in) }):
		default:
			continue
		}
		goals = append(goals, &walk.Goal{Fn: fn, In: in, PC: pc})
	}
	for _, closure := range fn.Closures {
		goals = appendFirstSends(goals, closure)
	}
	return goals
}

// maySend reports whether a call may reach a server with a request or a reader.
func maySend(fn *sketch.Func, in *sketch.Instr) bool {
	if in.Kind != sketch.Call || len(in.Dst) == 0 {
		return false
	}
	callee := &fn.Package().Callees[in.Callee]
	if scan.IsLocalFunc(fn, in) && fn.Traits.Has(sketch.HTTP) && scan.CanFail(fn.Package(), callee) {
		return true // a closure may have either at hand
	}
	return callee.Traits.Has(sketch.Remote) && (callee.Readers != 0 || requestAmong(fn, in.Src) >= 0)
}

func requestAmong(fn *sketch.Func, operands []*sketch.Expr) int {
	return slices.IndexFunc(operands, func(e *sketch.Expr) bool { return fn.Package().Types[e.Type].Name == effect.RequestType.Name })
}

func findIn(scope *walk.Scope, decl *sketch.Func, goals []*walk.Goal) (found []trace.SecondSend) {
	r := scope.NewRunner()
	defer r.Release()
	if r.HandsPosts = true; r.Approach(decl, r.NewState(), goals) != nil {
		return nil
	}
	for _, first := range goals {
		second := secondAfter(r, first)
		switch {
		case second == nil, slices.ContainsFunc(found, func(old trace.SecondSend) bool { return old.Pos == second.Pos }):
		case second.madeUp && !decl.Exported && !(scan.IsRoundTripper(decl) && r.IsOffered(decl)) && !getsBody(scope, decl, walk.DeepestRoutine):
		default:
			found = append(found, second.SecondSend)
		}
	}
	return found
}

// secondAfter returns a send that repeats a used-up body after some failure of the first, and not after its success.
func secondAfter(r *walk.Runner, first *walk.Goal) *send {
	success := &trial{Hooks: walk.Hooks{R: r}, first: first, status: http.StatusOK}
	if !success.run() || success.body == nil {
		return nil
	}
	statuses := append([]int{0}, success.statuses...)
	for i := 0; i < min(len(statuses), mostOutcomes); i++ {
		failure := &trial{Hooks: success.Hooks, first: first, status: statuses[i], statuses: statuses}
		if !failure.run() {
			return nil
		}
		for _, s := range failure.sends {
			if usual := success.sendAt(s.at); s.spent && (usual == nil || !usual.spent) {
				return s
			}
		}
		statuses = failure.statuses
	}
	return nil
}

// getsBody reports whether some caller, up to so many levels, hands a function a request with a body.
func getsBody(scope *walk.Scope, decl *sketch.Func, levels int) bool {
	users := scope.Sight.Users(decl)
	return levels > 0 && slices.ContainsFunc(users[:min(len(users), mostCallers)], func(user *sketch.Func) bool {
		var calls []*walk.Goal
		scan.AnyInstr(user, func(fn *sketch.Func, in *sketch.Instr) bool {
			if in.Kind == sketch.Call && fn.Package().Callees[in.Callee].Name == decl.Name && requestAmong(fn, in.Src) >= 0 {
				calls = append(calls, &walk.Goal{Fn: fn, In: in, PC: scan.IndexOf(fn, in)})
			}
			return false
		})
		r := scope.NewRunner()
		defer r.Release()
		return r.Approach(user, r.NewState(), calls) == nil && slices.ContainsFunc(calls, func(c *walk.Goal) (hands bool) {
			var req *interp.Value
			if r.Try(walk.EntryBudget, 0, func() { req = r.Eval(c.State, c.Frame, c.In.Src[requestAmong(c.Fn, c.In.Src)]) }) != nil {
				return false
			}
			return r.HasBody(c.State, req) || req.Is.Has(interp.Parameter) && getsBody(scope, user, levels-1)
		})
	})
}
