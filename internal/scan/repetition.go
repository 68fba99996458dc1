package scan

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file tells which loops and recursions may repeat a failure.

// WhyNoCandidate tells why a loop need not be run. Most loops need not.
func WhyNoCandidate(fn *sketch.Func, pc int32) string {
	in := &fn.Code[pc]
	code := fn.Code[pc:in.Target]
	switch {
	case in.Mark&sketch.OverItems != 0 && !mayRequeue(fn, code):
		return "each round takes a new item"
	case MayGoOn(fn, pc, in.Target), HasXor(code), IsPacedCount(fn, code):
		return ""
	}
	return "it has no call that can fail, or each failure plainly leaves it"
}

// mayRequeue reports whether a loop over a channel may send to a channel too.
func mayRequeue(fn *sketch.Func, loop []sketch.Instr) bool {
	isChan := func(e *sketch.Expr) bool { return fn.Package().Types[e.Type].Shape == sketch.ChanShape }
	return loop[1].Kind == sketch.Select && slices.ContainsFunc(loop[2:], func(in sketch.Instr) bool {
		for e := range in.Exprs() {
			if isChan(e) || e.Op == sketch.Closure && Has(fn.Closures[e.N], sketch.Send) {
				return true
			}
		}
		return false
	})
}

// IsPacedCount reports whether a loop counts, waits and reaches a server, as a retry
// does that has its test the wrong way round.
func IsPacedCount(fn *sketch.Func, loop []sketch.Instr) bool {
	var traits sketch.Traits
	for _, in := range loop {
		if in.Kind == sketch.Call {
			traits |= fn.Package().Callees[in.Callee].Traits
		}
	}
	return traits.Has(sketch.Remote) && traits.Has(sketch.Waits) && IsCounted(loop)
}

// IsCounted reports whether the header of a loop sets a number against a limit.
func IsCounted(loop []sketch.Instr) bool {
	return loop[1].Kind == sketch.Unless && IsOrdering(loop[1].X)
}

// MayGoOn reports whether the code from one instruction to another has a call
// whose failure may keep it going.
func MayGoOn(fn *sketch.Func, from, to int32) bool {
	for pc := from; pc < to; pc++ {
		in := &fn.Code[pc]
		if in.Kind == sketch.Call && (MayFailByStatus(fn.Package(), in) || mayFail(fn, in) && !FailureLeaves(fn, pc, to)) {
			return true
		}
	}
	return false
}

// LastRecursion returns where the last call is by which fn may start over.
// An operation that comes after it is not run again. A call that is made for
// each of some items walks a tree, and does not count.
func LastRecursion(fn *sketch.Func) (last int32) {
	var endOfItems int32
	for pc := range int32(len(fn.Code)) {
		switch in := &fn.Code[pc]; {
		case in.Kind == sketch.Loop && in.Mark&sketch.OverItems != 0:
			endOfItems = max(endOfItems, in.Target)
		case MayRecurse(fn, in) && (pc >= endOfItems || fn.Code[AfterAssignments(fn, pc)].Kind == sketch.Return):
			last = pc
		}
	}
	return last
}

// MayRecurse reports whether an instruction may call fn again, now or later.
func MayRecurse(fn *sketch.Func, in *sketch.Instr) bool {
	if in.Kind != sketch.Call && in.Kind != sketch.Go {
		return false
	}
	callee := fn.Package().Func(fn.Package().Callees[in.Callee].Name)
	return in.X != nil || callee != nil && callee.Recursive || startsLater(fn, in)
}

// startsLater reports whether a call hands a function to a timer.
func startsLater(fn *sketch.Func, in *sketch.Instr) bool {
	return fn.Package().Callees[in.Callee].Role == known.AfterFunc
}

// Requeues reports whether a function that is started on the side may put work back.
func Requeues(fn *sketch.Func) bool {
	return fn.Outermost().Recursive || fn.Recursive || Has(fn, sketch.Send)
}

// EndsInRecursion reports whether fn returns the results of its call of itself.
func EndsInRecursion(fn *sketch.Func) bool {
	pc := LastRecursion(fn)
	return len(fn.Code[pc].Dst) > 0 && fn.Code[AfterAssignments(fn, pc)].Kind == sketch.Return
}

// CallsBack reports whether fn may get to call target, by way of functions that recurse.
func CallsBack(fn, target *sketch.Func) bool {
	seen := map[*sketch.Func]bool{}
	var leads func(*sketch.Func) bool
	leads = func(fn *sketch.Func) bool {
		if fn == nil || !fn.Recursive || seen[fn] {
			return false
		}
		seen[fn] = true
		return fn.Outermost() == target.Outermost() || AnyInstr(fn, func(fn *sketch.Func, in *sketch.Instr) bool {
			return in.Calls() && leads(fn.Package().Func(fn.Package().Callees[in.Callee].Name))
		})
	}
	return leads(fn)
}
