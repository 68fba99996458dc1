package explore

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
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

func (c *candidate) isCall() bool { return c.in != nil && c.in.Kind == sketch.Call }

func (c *candidate) size() int {
	if c.in != nil && c.in.Kind == sketch.Loop {
		return int(c.in.Target - c.pc)
	}
	return len(c.fn.Code)
}

// blank returns the candidate as a site with no traces.
func (c *candidate) blank() *site {
	s := &trace.Site{Func: declName(c.fn), Form: trace.Recursion, Exported: c.fn.Outermost().Exported}
	s.Claimed, s.Yields = slices.Contains(c.fn.Package().Claimed, s.Func), isIterator(c.fn)
	extent := c.fn.Extent()
	switch {
	case c.in == nil:
	case c.client != nil:
		s.Form, extent.Pos = trace.ClientSetup, c.in.Extent().Pos
	case c.in.Kind == sketch.Call:
		s.Form, extent = trace.Callback, c.in.Extent()
	case c.in.Mark&sketch.Label != 0:
		s.Form = trace.Goto
	case c.in.X != nil:
		s.Form, extent = trace.Iterator, c.in.Extent()
	default:
		s.Form, extent = trace.ForLoop, c.in.Extent()
	}
	s.Pos, s.End = extent.Pos, extent.End
	return &site{s, c.fn, c.in}
}

func isIterator(fn *sketch.Func) bool {
	return fn.Parent() != nil && fn.Params == 1 && fn.Package().Types[fn.Vars[0].Type].Shape == sketch.FuncShape &&
		!slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return in.Kind == sketch.Return && len(in.Src) > 0 })
}

// candidatesIn appends the candidates of a function and its closures. Loops come
// first, since a call may be of a closure that holds one.
func (x *explorer) candidatesIn(fn *sketch.Func, found []*candidate) []*candidate {
	if fn.Recursive && mayGoOn(fn, 0, lastRecursion(fn)) {
		found = append(found, &candidate{fn: fn})
	}
	for pc := range int32(len(fn.Code)) {
		in := &fn.Code[pc]
		if in.Kind == sketch.Loop && whyNoCandidate(fn, pc) == "" || in.Kind == sketch.Call && x.mayLeadToLoop(fn, in) {
			found = append(found, &candidate{fn: fn, in: in, pc: pc})
		}
	}
	for _, closure := range fn.Closures {
		found = x.candidatesIn(closure, found)
	}
	if fn.Parent() == nil {
		rank := map[bool]int{true: 1}
		slices.SortStableFunc(found, func(a, b *candidate) int { return rank[a.isCall()] - rank[b.isCall()] })
	}
	return found
}

// whyNoCandidate tells why a loop need not be run. Most loops need not.
func whyNoCandidate(fn *sketch.Func, pc int32) string {
	in := &fn.Code[pc]
	code := fn.Code[pc:in.Target]
	switch {
	case in.Mark&sketch.OverItems != 0 && !mayRequeue(fn, code):
		return "each round takes a new item"
	case mayGoOn(fn, pc, in.Target), hasXor(code), isPacedCount(fn, code):
		return ""
	}
	return "it has no call that can fail, or each failure plainly leaves it"
}

// appendPassedOver adds the loops of a function that are no candidates.
func appendPassedOver(sites []*trace.Site, fn *sketch.Func) []*trace.Site {
	for pc := range int32(len(fn.Code)) {
		if in := &fn.Code[pc]; in.Kind == sketch.Loop {
			if reason := whyNoCandidate(fn, pc); reason != "" {
				s := (&candidate{fn: fn, in: in}).blank().Site
				s.Skipped, sites = reason, append(sites, s)
			}
		}
	}
	for _, closure := range fn.Closures {
		sites = appendPassedOver(sites, closure)
	}
	return sites
}

// mayRequeue reports whether a loop over a channel may send to a channel too.
func mayRequeue(fn *sketch.Func, loop []sketch.Instr) bool {
	isChan := func(e *sketch.Expr) bool { return fn.Package().Types[e.Type].Shape == sketch.ChanShape }
	return loop[1].Kind == sketch.Select && slices.ContainsFunc(loop[2:], func(in sketch.Instr) bool {
		for e := range in.Exprs() {
			if isChan(e) || e.Op == sketch.Closure && has(fn.Closures[e.N], sketch.Send) {
				return true
			}
		}
		return false
	})
}

// isPacedCount reports whether a loop counts, waits and reaches a server, as a retry
// does that has its test the wrong way round.
func isPacedCount(fn *sketch.Func, loop []sketch.Instr) bool {
	var traits sketch.Traits
	for _, in := range loop {
		if in.Kind == sketch.Call {
			traits |= fn.Package().Callees[in.Callee].Traits
		}
	}
	return traits.Has(sketch.Remote) && traits.Has(sketch.Waits) && loop[1].Kind == sketch.Unless && isOrdering(loop[1].X)
}

func isOrdering(e *sketch.Expr) bool {
	for e.Op == sketch.Unary {
		e = e.X
	}
	op := e.Operator()
	return e.Op == sketch.Binary && (op == token.LSS || op == token.GTR || op == token.LEQ || op == token.GEQ)
}

// hasXor reports whether the code has a ^ that may be meant for a power.
func hasXor(code []sketch.Instr) bool {
	for i := range code {
		for e := range code[i].Exprs() {
			if e.Op == sketch.Binary && e.Operator() == token.XOR && (e.X.Op == sketch.Int || e.Y.Op == sketch.Int) {
				return true
			}
		}
	}
	return false
}

// mayGoOn reports whether the code from one instruction to another has a call
// whose failure may keep it going.
func mayGoOn(fn *sketch.Func, from, to int32) bool {
	for pc := from; pc < to; pc++ {
		in := &fn.Code[pc]
		if in.Kind == sketch.Call && (mayFailByStatus(fn.Package(), in) || mayFail(fn, in) && !failureLeaves(fn, pc, to)) {
			return true
		}
	}
	return false
}

func mayFail(fn *sketch.Func, in *sketch.Instr) bool {
	pkg := fn.Package()
	callee := &pkg.Callees[in.Callee]
	switch {
	case effect.CanFail(pkg, callee):
		return callee.Traits.Has(sketch.Remote|sketch.Hooks) || len(in.Dst) > 0
	case isLocalFunc(fn, in):
		return true
	}
	return len(callee.Results) > 0 && callee.Traits.Has(sketch.Hooks) && passesFunc(fn, in)
}

// isLocalFunc reports whether a call is of a variable that is no parameter.
func isLocalFunc(fn *sketch.Func, in *sketch.Instr) bool {
	return in.X != nil && in.X.Op == sketch.Local && in.X.Up == 0 && fn.Vars[in.X.N].First >= 0
}

func mayFailByStatus(pkg *sketch.Package, in *sketch.Instr) bool {
	callee := &pkg.Callees[in.Callee]
	if !callee.Traits.Has(sketch.Remote) || !callee.Traits.Has(sketch.HTTP|sketch.Library) || len(callee.Results) < 2 {
		return false
	}
	t := &pkg.Types[callee.Results[0]]
	return t.Shape == sketch.IntShape || t.Shape == sketch.BoolShape || t.Shape == sketch.StringShape ||
		(t.Shape == sketch.PointerShape || t.Shape == sketch.StructShape || t.Shape == sketch.InterfaceShape) && t.Name != ""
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
	if !testsError(fn.Package(), test) || test.X.Operator() != token.NEQ {
		return false
	}
	block := code[pc+1 : test.Target]
	stays := func(in sketch.Instr) bool {
		if in.Kind == sketch.Jump || in.Kind == sketch.Unless {
			return in.Target <= pc || test.Target <= in.Target && in.Target < end
		}
		return in.Kind == sketch.Select || fn.Recursive && mayRecurse(fn, &in)
	}
	if len(block) == 0 || slices.ContainsFunc(block, stays) {
		return false
	}
	last := block[len(block)-1]
	return last.Kind == sketch.Return || last.Kind == sketch.Exit || last.Kind == sketch.Jump && !fn.Recursive
}

// testsError reports whether an instruction compares an error with nil.
func testsError(pkg *sketch.Package, in *sketch.Instr) bool {
	return in.Kind == sketch.Unless && in.X.Op == sketch.Binary && in.X.Y.Op == sketch.Nil && pkg.Types[in.X.X.Type].Shape == sketch.ErrorShape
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
		case mayRecurse(fn, in) && (pc >= endOfItems || fn.Code[afterAssignments(fn, pc)].Kind == sketch.Return):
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

// mayRecurse reports whether an instruction may call fn again, now or later.
func mayRecurse(fn *sketch.Func, in *sketch.Instr) bool {
	if in.Kind != sketch.Call && in.Kind != sketch.Go {
		return false
	}
	callee := fn.Package().Func(fn.Package().Callees[in.Callee].Name)
	return in.X != nil || callee != nil && callee.Recursive || startsLater(fn, in)
}

// pcOf returns where in fn one of its instructions is.
func pcOf(fn *sketch.Func, in *sketch.Instr) (pc int32) {
	for &fn.Code[pc] != in {
		pc++
	}
	return pc
}

func has(fn *sketch.Func, kind sketch.Kind) bool {
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return in.Kind == kind })
}

// anyInstr reports whether fn or a closure in it has an instruction that passes the test.
func anyInstr(fn *sketch.Func, test func(*sketch.Func, *sketch.Instr) bool) bool {
	for i := range fn.Code {
		if test(fn, &fn.Code[i]) {
			return true
		}
	}
	return slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return anyInstr(closure, test) })
}

// anyExpr is anyInstr for expressions.
func anyExpr(fn *sketch.Func, test func(*sketch.Expr) bool) bool {
	return anyInstr(fn, func(_ *sketch.Func, in *sketch.Instr) bool {
		for e := range in.Exprs() {
			if test(e) {
				return true
			}
		}
		return false
	})
}
