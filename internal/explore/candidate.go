package explore

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A candidate is code that may be a retry site.
type candidate struct {
	fn *sketch.Func
	in *sketch.Instr // a loop or a call; nil for a recursion
	pc int32

	// What holds when it starts.
	frame *frame
	state *state
	tried []string // the remote operations that come before it

	client *value // for the making of a retrying client
}

// candidatesIn appends the candidates of a function and its closures.
func (x *explorer) candidatesIn(fn *sketch.Func, found []*candidate) []*candidate {
	if fn.Recursive && mayGoRound(fn, 0, lastRecursion(fn)) {
		found = append(found, &candidate{fn: fn})
	}
	for pc := range fn.Code {
		in := &fn.Code[pc]
		if in.Kind == sketch.Loop && in.Mark&sketch.OverItems == 0 && (mayGoRound(fn, int32(pc), in.Target) || hasXor(fn.Code[pc:in.Target])) ||
			in.Kind == sketch.Call && x.mayRepeat(fn, in) {
			found = append(found, &candidate{fn: fn, in: in, pc: int32(pc)})
		}
	}
	for _, closure := range fn.Closures {
		found = x.candidatesIn(closure, found)
	}
	return found
}

// mayGoRound reports whether the code from one instruction to another has a
// call whose failure may keep it going. Most loops have none, and are never run.
func mayGoRound(fn *sketch.Func, from, to int32) bool {
	pkg := fn.Package()
	for pc := from; pc < to; pc++ {
		in := &fn.Code[pc]
		if in.Kind != sketch.Call {
			continue
		}
		switch callee := &pkg.Callees[in.Callee]; {
		case mayFailByStatus(pkg, callee):
			return true
		case canFail(pkg, callee) && (callee.Traits.Has(sketch.Remote|sketch.Hooks) || len(in.Dst) > 0),
			in.X != nil && in.X.Op == sketch.Local && in.X.Up == 0 && fn.Vars[in.X.N].First >= 0,
			callee.Traits.Has(sketch.Hooks) && len(callee.Results) > 0 && passesFunc(fn, in):
			if !failureLeaves(fn, pc, to) {
				return true
			}
		}
	}
	return false
}

func mayFailByStatus(pkg *sketch.Package, callee *sketch.Callee) bool {
	return callee.Traits.Has(sketch.Remote) && callee.Traits.Has(sketch.HTTP|sketch.Library) && len(callee.Results) > 1 && mayHoldStatus(&pkg.Types[callee.Results[0]])
}

// plainlyLeaves reports whether the site's own call on the way to op is one for
// which alone the site would not have been run.
func (s *study) plainlyLeaves(op *operation) bool {
	in := op.callIn(s.frame)
	if s.isCall() || s.loop.frame != s.frame || in == nil || in.Kind != sketch.Call {
		return false
	}
	pkg, end := s.frame.pkg, lastRecursion(s.fn)
	if s.in != nil {
		end = s.in.Target
	}
	yieldsError := len(in.Dst) > 0 && pkg.Types[in.Dst[len(in.Dst)-1].Type].Shape == sketch.ErrorShape
	return yieldsError && !mayRecurse(s.fn, in) && !mayFailByStatus(pkg, &pkg.Callees[in.Callee]) && failureLeaves(s.fn, pcOf(s.fn, in), end)
}

// pcOf returns where in fn one of its instructions is.
func pcOf(fn *sketch.Func, in *sketch.Instr) (pc int32) {
	for &fn.Code[pc] != in {
		pc++
	}
	return pc
}

func mayHoldStatus(t *sketch.Type) bool {
	return t.Shape == sketch.IntShape || t.Shape == sketch.BoolShape || strings.HasSuffix(t.Name, ".Response")
}

// failureLeaves reports whether the call at pc is plainly followed by a return,
// or by "if err != nil" and a block that never reaches the end of the loop.
func failureLeaves(fn *sketch.Func, pc, end int32) bool {
	code := fn.Code
	if len(code[pc].Dst) == 0 {
		return false
	}
	pc = afterAssignments(fn, pc)
	test := &code[pc]
	if test.Kind != sketch.Unless {
		return test.Kind == sketch.Return
	}
	if !testsError(fn.Package(), test) || tokenOf(test.X) != token.NEQ {
		return false
	}
	block := code[pc+1 : test.Target]
	stays := func(in sketch.Instr) bool {
		if in.Kind == sketch.Call {
			return fn.Recursive && mayRecurse(fn, &in)
		}
		return in.Kind == sketch.Select || (in.Kind == sketch.Jump || in.Kind == sketch.Unless) && (in.Target <= pc || test.Target <= in.Target && in.Target < end)
	}
	if len(block) == 0 || slices.ContainsFunc(block, stays) {
		return false
	}
	last := block[len(block)-1]
	return last.Kind == sketch.Return || last.Kind == sketch.Exit || last.Kind == sketch.Jump && !fn.Recursive
}

// testsError reports whether an Unless compares an error with nil.
func testsError(pkg *sketch.Package, in *sketch.Instr) bool {
	return in.X.Op == sketch.Binary && in.X.Y.Op == sketch.Nil && pkg.Types[in.X.X.Type].Shape == sketch.ErrorShape
}

// lastRecursion returns where the last call is by which fn may start over.
// An operation that comes after it is not run again. A call that is made for
// each of some items walks a tree, and does not count.
func lastRecursion(fn *sketch.Func) (last int32) {
	var endOfItems int32
	for pc := range int32(len(fn.Code)) {
		switch in := &fn.Code[pc]; {
		case in.Kind == sketch.Loop && in.Mark&sketch.OverItems != 0:
			endOfItems = max(endOfItems, in.Target)
		case in.Kind == sketch.Call && mayRecurse(fn, in) && (pc >= endOfItems || fn.Code[afterAssignments(fn, pc)].Kind == sketch.Return):
			last = pc
		}
	}
	return last
}

// afterAssignments returns where the code goes on once the call at pc has
// handed out its results.
func afterAssignments(fn *sketch.Func, pc int32) int32 {
	for pc++; fn.Code[pc].Kind == sketch.Assign; {
		pc++
	}
	return pc
}

func mayRecurse(fn *sketch.Func, in *sketch.Instr) bool {
	callee := fn.Package().Func(fn.Package().Callees[in.Callee].Name)
	return in.X != nil || callee != nil && callee.Recursive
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
	if e = bare(e); e.Op == sketch.Local && e.Up == 0 && fn.Vars[e.N].First >= 0 {
		if first := &fn.Code[fn.Vars[e.N].First]; first.Kind == sketch.Assign && len(first.Src) == 1 {
			e = bare(first.Src[0])
		}
	}
	return e.Op == sketch.Struct && slices.ContainsFunc(e.Args, func(field *sketch.Expr) bool { return field.X.Op == sketch.Closure })
}

// bare returns what e is a copy or a conversion of. Taking the address of a
// struct is one.
func bare(e *sketch.Expr) *sketch.Expr {
	for e.Op == sketch.Copy || e.Op == sketch.Convert {
		e = e.X
	}
	return e
}

func (c *candidate) isCall() bool { return c.in != nil && c.in.Kind == sketch.Call }

// onlyWrites reports whether the candidate is a call that can at most hand a
// request to a helper of the project.
func (c *candidate) onlyWrites() bool {
	pkg := c.fn.Package()
	return c.isCall() && c.in.X == nil && !passesFunc(c.fn, c.in) && !models.Has(pkg.Callees[c.in.Callee].Path)
}
