package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file looks at the other end: a server that answers 429.

// A reply gathers the refusals that one handler writes. The Hits of a state that has
// written one is its number, counted from 1.
type reply struct {
	*study
	refusals []*refusal
	sets     trace.Refusal // the headers that it sets anywhere
}

type refusal struct {
	trace.Refusal
	in       *sketch.Instr
	deferred bool // its status is written once the handler is done
}

func (x *explorer) refusals(funcs []*sketch.Func) (refusals []trace.Refusal) {
	for _, decl := range funcs {
		if !anyInstr(decl, func(_ *sketch.Func, in *sketch.Instr) bool { return in.Mark&sketch.Refusal != 0 }) || x.isLimitersCallback(decl) {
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
func (x *explorer) runHandlers(decl *sketch.Func) *reply {
	r := x.newRunner(x.program.New())
	defer r.Release()
	r.reply = &reply{study: &study{runner: r, candidate: &candidate{fn: decl}, locations: map[point]*trace.Location{}}}
	var run func(fn *sketch.Func)
	run = func(fn *sketch.Func) {
		before := len(r.reply.refusals)
		if reason := r.within(discoveryBudget+4*len(fn.Code), deepestRoutine, func() {
			r.play(nil)
			r.Body(r.Frame(interp.FrameKey{Fn: fn}), []*state{r.NewState()})
		}); reason != "" {
			r.reply.refusals = r.reply.refusals[:before]
			x.giveUp(fn, reason)
		}
		for i, closure := range fn.Closures {
			isClosure := func(e *sketch.Expr) bool { return e.Op == sketch.Closure && int(e.N) == i }
			if !slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return x.handsToLimiter(fn, &in, isClosure) }) {
				run(closure)
			}
		}
	}
	run(decl)
	return r.reply
}

// handsToLimiter reports whether an instruction gives a callback to the rate limiter of another package.
func (x *explorer) handsToLimiter(fn *sketch.Func, in *sketch.Instr, isCallback func(*sketch.Expr) bool) bool {
	if in.Kind != sketch.Call || !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return isCallback(e.Bare()) }) {
		return false
	}
	callee := &fn.Package().Callees[in.Callee]
	if callee.Path == fn.Package().Path {
		return false
	}
	if targets := x.sight.Targets(fn.Package(), callee); len(targets) > 0 {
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
	return slices.ContainsFunc(pkg.Funcs, func(fn *sketch.Func) bool { return anyExpr(fn, isAdvice) })
}

// refersTo returns a test for the uses of decl as a value.
func refersTo(decl *sketch.Func) func(*sketch.Expr) bool {
	return func(e *sketch.Expr) bool {
		return e.Op == sketch.FuncRef && decl.Package().Callees[e.N].Name == decl.Name
	}
}

func (x *explorer) isLimitersCallback(decl *sketch.Func) bool {
	return slices.ContainsFunc(x.sight.Users(decl), func(user *sketch.Func) bool {
		return anyInstr(user, func(fn *sketch.Func, in *sketch.Instr) bool { return x.handsToLimiter(fn, in, refersTo(decl)) })
	})
}

// addHeadersOfCallers adds the headers that the package's other functions may
// set before they call decl, by name or through a field.
func (x *explorer) addHeadersOfCallers(refusal *trace.Refusal, decl *sketch.Func, funcs []*sketch.Func) {
	stored := slices.ContainsFunc(x.sight.Users(decl), func(fn *sketch.Func) bool { return anyExpr(fn, refersTo(decl)) })
	calls := func(fn *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && (fn.Package().Callees[in.Callee].Name == decl.Name || stored && in.X != nil && in.X.Op == sketch.FieldOf)
	}
	for _, caller := range funcs {
		if caller != decl && caller.Traits.Has(sketch.HTTP) && anyInstr(caller, calls) {
			sets := x.runHandlers(caller).sets
			refusal.Headers = append(refusal.Headers, sets.Headers...)
			refusal.OpenHeaders = refusal.OpenHeaders || sets.OpenHeaders
		}
	}
}

// noteCall is told of each call that is not followed.
func (r *reply) noteCall(c *call) {
	if r == nil {
		return
	}
	for e := range c.Log.Backward() {
		if e.At != c.At() {
			return
		}
		if e.Kind == trace.Refuse {
			r.refuse(c, e.Value.IsTrue())
			return
		}
		if e.Kind == trace.SetHeader {
			r.noteHeader(c.State)
			return
		}
	}
}

func (r *reply) refuse(c *call, busy bool) {
	in, fr := c.In, c.Frame
	for fr != nil && (fr.Fn.Outermost() != r.fn || in.Mark&sketch.Refusal == 0) {
		in, fr = fr.Call, fr.Caller
	}
	if fr == nil {
		return
	}
	i := slices.IndexFunc(r.refusals, func(old *refusal) bool { return old.in == in })
	if i < 0 {
		i = len(r.refusals)
		r.refusals = append(r.refusals, &refusal{trace.Refusal{Pos: in.Extent().Pos, End: in.Extent().End, Busy: busy}, in, known.DefersStatus(c.Callee.Name)})
	}
	for e := range c.Log.Backward() {
		if e.Kind == trace.SetHeader {
			addHeader(&r.refusals[i].Refusal, e.Text)
		}
	}
	// A framework that returns the answer writes it later.
	if c.ResultType(0).Shape != sketch.PointerShape || c.Callee.Method {
		c.Hits = i + 1
	}
}

func addHeader(refusal *trace.Refusal, name string) {
	if name == "" {
		refusal.OpenHeaders = true
	} else if !slices.Contains(refusal.Headers, name) {
		refusal.Headers = append(refusal.Headers, name)
	}
}

// noteHeader is told of a state whose latest event may be the setting of a header.
func (r *reply) noteHeader(st *state) {
	e := st.Log
	if e == nil || e.Kind != trace.SetHeader {
		return
	}
	addHeader(&r.sets, e.Text)
	if st.Hits == 0 || st.Hits > len(r.refusals) || e.Text == "" {
		return
	}
	refusal, at := r.refusals[st.Hits-1], r.locate(e.At)
	if refusal.deferred {
		addHeader(&refusal.Refusal, e.Text)
	} else if !slices.ContainsFunc(refusal.Late, func(old trace.Event) bool { return old.At == at }) {
		refusal.Late = append(refusal.Late, trace.Event{Kind: trace.SetHeader, At: at, Text: e.Text})
	}
}
