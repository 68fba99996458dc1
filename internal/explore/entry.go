package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file runs a declaration up to its candidates, to learn what was made before
// them: a policy, a request, a deadline.

const entryBudget = 5_000

// An approach is such a run.
type approach struct {
	waiting  map[*sketch.Instr]*candidate
	closures []*candidate // that have been made, to be run in turn
	tried    []string
	last     *state // at the latest way out of the function being run

	// ahead are the candidates that the function being run has yet to lead to.
	// With none left, the rest of it does not matter.
	ahead []*candidate
}

// approach gives each candidate of a declaration the state in which it is reached from st.
func (r *runner) approach(decl *sketch.Func, st *state, candidates []*candidate) {
	a := &approach{waiting: map[*sketch.Instr]*candidate{}}
	for _, c := range candidates {
		a.waiting[c.in] = c
	}
	a.closures = []*candidate{{fn: decl, frame: r.Frame(interp.FrameKey{Fn: decl}), state: st}}
	for i := 0; i < len(a.closures); i++ {
		if start := a.closures[i]; slices.ContainsFunc(candidates, func(c *candidate) bool { return isWithin(c.fn, start.fn) }) {
			r.approachFrom(start, a, candidates)
		}
	}
	for _, c := range candidates {
		if c.state == nil {
			c.frame, c.state = r.Frame(interp.FrameKey{Fn: c.fn}), r.NewState()
		}
	}
}

// approachFrom runs one function or closure.
func (r *runner) approachFrom(start *candidate, a *approach, candidates []*candidate) {
	if start.frame.Fn != start.fn {
		r.detach(start)
	}
	r.seedRequest(start)
	for _, c := range candidates {
		if c.in == nil && c.fn == start.fn {
			c.frame, c.state = start.frame, start.state.Clone()
		}
	}
	for _, depth := range []int{deepestRoutine, 0} {
		a.last = nil
		a.ahead = slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool {
			return !isWithin(c.fn, start.fn) || c.in == nil && c.fn == start.fn
		})
		r.approaching = a
		reason := r.within(entryBudget+4*len(start.fn.Code), depth, func() { r.Body(start.frame, []*state{start.state.Clone()}) })
		r.approaching = nil
		if strings.HasPrefix(reason, internalError) {
			r.giveUp(start.fn, reason)
		}
		if reason != tooComplex {
			break
		}
	}
	for _, c := range candidates {
		if c.fn == start.fn && c.state != nil && a.last != nil {
			r.noteClient(c, a.last)
		}
	}
}

func isWithin(fn, outer *sketch.Func) bool {
	for fn != nil && fn != outer {
		fn = fn.Parent()
	}
	return fn != nil
}

// visitOnTheWay is told of each instruction of the function being run, and reports
// whether it is still of use to run it.
func (r *runner) visitOnTheWay(fr *frame, in *sketch.Instr, states []*state) bool {
	a := r.approaching
	c := a.waiting[in]
	if c != nil && c.state == nil {
		c.frame, c.state, c.tried = fr, r.JoinAll(interp.CloneAll(r.withBody(c, fr, states))), slices.Clip(a.tried)
		c.state.Forget()
	}
	if c != nil && !r.mayMakeClient(c) {
		a.ahead = slices.DeleteFunc(a.ahead, func(other *candidate) bool { return other == c })
	}
	if len(fr.Fn.Closures) > 0 {
		for e := range in.Exprs() {
			if e.Op == sketch.Closure {
				r.noteClosure(fr, in, fr.Fn.Closures[e.N], states[0])
			}
		}
	}
	if in.Kind == sketch.Return || in.Kind == sketch.Exit || in.Kind == sketch.Loop {
		a.last = states[0].Clone()
	}
	return len(a.ahead) > 0
}

// withBody narrows states to one in which a candidate uses a request with a body, if they
// have different requests. Of two that are joined, nothing would be known.
func (r *runner) withBody(c *candidate, fr *frame, states []*state) []*state {
	if len(states) < 2 {
		return states
	}
	code := c.fn.Code[c.pc : c.pc+1]
	if !c.isCall() {
		code = c.fn.Code[c.pc:c.in.Target]
	}
	for _, in := range code {
		for _, arg := range in.Src {
			if in.Kind != sketch.Call || arg.Op != sketch.Local || fr.TypeOf(arg.Type).Name != effect.RequestType.Name {
				continue
			}
			first := r.Eval(states[0], fr, arg)
			differ := slices.ContainsFunc(states, func(st *state) bool { return r.Eval(st, fr, arg).Sym != first.Sym })
			if i := slices.IndexFunc(states, func(st *state) bool { return r.HasBody(st, r.Eval(st, fr, arg)) }); differ && i >= 0 {
				return states[i : i+1]
			}
		}
	}
	return states
}

func (r *runner) noteClosure(fr *frame, in *sketch.Instr, fn *sketch.Func, st *state) {
	a := r.approaching
	a.ahead = slices.DeleteFunc(a.ahead, func(c *candidate) bool { return isWithin(c.fn, fn) })
	if slices.ContainsFunc(a.closures, func(c *candidate) bool { return c.fn == fn }) {
		return
	}
	if st = st.Clone(); in.Kind == sketch.Assign {
		for i, v := range r.EvalAll(st, fr, in.Src) {
			r.Store(st, fr, in.Dst[i], v) // it may call itself through this variable
		}
	}
	a.closures = append(a.closures, &candidate{fn: fn, frame: fr, state: st, pc: fr.PC})
}

// detach gives a closure its frame, and makes unknown the flags and numbers
// that others may set while it runs.
func (r *runner) detach(c *candidate) {
	outer := c.frame
	c.frame = r.Frame(interp.FrameKey{Fn: c.fn, Env: outer})
	forget := func(e *sketch.Expr) {
		if t := outer.TypeOf(e.Type); t.Shape != sketch.FuncShape {
			r.Store(c.state, outer, e, r.UnknownOf(t, c.frame.ID.With(interp.Sym(r.CellOfLocal(outer, e))), origin.Shared))
		}
	}
	for _, in := range outer.Fn.Code[c.pc+1:] {
		for _, dst := range in.Dst {
			if dst.Op == sketch.Local && (dst.Up > 0 || outer.Fn.Vars[dst.N].Shared) {
				forget(dst)
			}
		}
	}
	for _, sibling := range outer.Fn.Closures {
		for _, e := range sibling.Assigns {
			if sibling != c.fn {
				forget(&sketch.Expr{Op: sketch.Local, N: e.N, Up: e.Up - 1, Type: e.Type})
			}
		}
	}
}

// anyRound runs a loop on the way to a site once, as if it were any of its rounds.
func (r *runner) anyRound(f *interp.Flow, l *interp.Loop, states []*state) {
	fr := l.Frame
	r.Spend(len(l.Code()) / 8)
	for _, st := range states {
		for _, in := range l.Code() {
			for _, dst := range in.Dst {
				if in.Kind == sketch.Loop || dst.Op != sketch.Local && dst.Op != sketch.FieldOf {
					continue
				}
				if old := r.Eval(st, fr, dst); old.Kind != interp.Object && old.Kind != interp.Timer && old.Kind != interp.Context {
					r.Store(st, fr, dst, r.UnknownOf(fr.TypeOf(dst.Type), fr.Here().With(old.Sym).With(interp.Sym(dst.N)), origin.Setting))
				}
			}
		}
	}
	_, out := r.Round(l, states)
	f.Include(out)
}

// sampleMethod is what a model calls the method that sends one request.
const sampleMethod = "Sample"

// noteClient turns a call that makes a retrying client into a candidate for
// that client as it is in the end, with all its settings.
func (r *runner) noteClient(c *candidate, last *state) {
	if r.mayMakeClient(c) {
		if made := r.Eval(last, c.frame, c.in.Dst[0]); r.Method(made.Type, sampleMethod) != nil {
			c.client, c.state = made, last.Clone()
		}
	}
}

func (r *runner) mayMakeClient(c *candidate) bool {
	if !c.isCall() || len(c.in.Dst) == 0 || c.in.Dst[0].Op != sketch.Local {
		return false
	}
	callee := &c.fn.Package().Callees[c.in.Callee]
	return !callee.Method && r.Code.ProvenanceOf(callee.Name) == sketch.Model
}

// seedRequest hands a function that other modules can call the request that is the
// least safe to repeat.
func (r *runner) seedRequest(start *candidate) {
	fn := start.fn
	i := slices.IndexFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return fn.Package().Types[v.Type].Name == effect.RequestType.Name })
	var method *value
	switch {
	case i < 0:
		return
	case isRoundTripper(fn) && r.isOffered(fn):
		method = effect.AnyMethod
	case !fn.Outermost().Exported:
		return
	}
	r.Store(start.state, start.frame, &sketch.Expr{Op: sketch.Local, N: int64(i)}, r.SampleRequest(start.state, start.frame, method))
}

func isRoundTripper(fn *sketch.Func) bool {
	return fn.Params == 2 && fn.Parent() == nil && strings.HasSuffix(fn.Name, known.RoundTrip)
}

// isOffered reports whether other code can get at the type of a RoundTrip method. It
// cannot if the type is unexported, and whatever makes one sends its own requests.
func (r *runner) isOffered(roundTrip *sketch.Func) bool {
	makers := r.sight.Makers(strings.TrimSuffix(roundTrip.Name, known.RoundTrip))
	sends := func(fn *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && effect.Sends(fn.Package().Callees[in.Callee].Role)
	}
	return roundTrip.Exported || len(makers) == 0 || slices.ContainsFunc(makers, func(fn *sketch.Func) bool { return !anyInstr(fn, sends) })
}
