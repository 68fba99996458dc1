package walk

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file runs a declaration up to some places in it, to learn what was made before
// them: a policy, a request, a deadline.

// A Goal is such a place.
type Goal struct {
	Fn *sketch.Func
	In *sketch.Instr // a loop or a call; nil for the start of the function
	PC int32

	// What holds when it is reached.
	Frame *frame
	State *state
	Tried []string // the remote operations that come before it

	Client *value // for the making of a retrying client
}

// IsCall reports whether the goal is a call.
func (g *Goal) IsCall() bool { return g.In != nil && g.In.Kind == sketch.Call }

// An approach is such a run.
type approach struct {
	Hooks
	waiting  map[*sketch.Instr]*Goal
	closures []*Goal // that have been made, to be run in turn
	tried    []string
	last     *state // at the latest way out of the function being run

	// ahead are the goals that the function being run has yet to lead to.
	// With none left, the rest of it does not matter.
	ahead []*Goal
}

func (a *approach) Loop(f *interp.Flow, l *interp.Loop, states []*state) {
	if l.Frame.Caller == nil && !setsOptions(l) {
		a.R.anyRound(f, l, states)
	} else {
		a.Hooks.Loop(f, l, states)
	}
}

func (a *approach) Leaf(c *call, back []*state) []*state {
	if c.Frame.Caller != nil || !MayOperate(c) {
		return a.Hooks.Leaf(c, back)
	}
	mayBeAttempt := c.Hook != nil && c.Hook.Is.Has(interp.Parameter) && c.ReturnsError()
	if a.R.Recursion(c) != nil || !mayBeAttempt && !a.R.RunsRemoteCode(c) {
		return a.Hooks.Leaf(c, back)
	}
	a.tried = append(a.tried, c.Callee.Name)
	a.R.AnswerEitherWay(c)
	return append(back, c.State)
}

// Approach gives each goal in a declaration the state in which it is reached from st.
// Its only error is ErrInternal: of a goal that is too far off, less is known.
func (r *Runner) Approach(decl *sketch.Func, st *state, goals []*Goal) (err error) {
	a := &approach{Hooks: Hooks{r}, waiting: map[*sketch.Instr]*Goal{}}
	r.Hooks, r.DoubtsErrors = a, true // a site may lie behind any error
	defer func() { r.Hooks, r.DoubtsErrors = a.Hooks, false }()
	for _, c := range goals {
		a.waiting[c.In] = c
	}
	a.closures = []*Goal{{Fn: decl, Frame: r.Frame(interp.FrameKey{Fn: decl}), State: st}}
	for i := 0; i < len(a.closures); i++ {
		if start := a.closures[i]; slices.ContainsFunc(goals, func(c *Goal) bool { return scan.IsWithin(c.Fn, start.Fn) }) {
			err = cmp.Or(err, r.approachFrom(start, a, goals))
		}
	}
	for _, c := range goals {
		if c.State == nil {
			err = cmp.Or(err, r.approachOperands(c, a))
		}
	}
	return err
}

// approachOperands gives a goal that no run has reached a state in which only the
// calls among its operands have been made. Those may be the options of a retry.
func (r *Runner) approachOperands(c *Goal, a *approach) (err error) {
	fr, from := r.Frame(interp.FrameKey{Fn: c.Fn}), c.PC
	for c.IsCall() && from > 0 && makesTemporary(c.Fn, &c.Fn.Code[from-1]) {
		from--
	}
	if from < c.PC {
		a.ahead = []*Goal{c}
		err = r.Try(EntryBudget, DeepestRoutine, func() {
			f := r.NewFlow(fr)
			f.Send(from, r.NewState())
			r.Run(f, from, c.PC+1)
		})
	}
	if c.State == nil {
		c.Frame, c.State = fr, r.NewState()
	}
	if err == ErrTooComplex {
		return nil
	}
	return err
}

func makesTemporary(fn *sketch.Func, in *sketch.Instr) bool {
	return in.Kind == sketch.Call && len(in.Dst) == 1 && in.Dst[0].Op == sketch.Local && in.Dst[0].Up == 0 && fn.Vars[in.Dst[0].N].Name == ""
}

// approachFrom runs one function or closure.
func (r *Runner) approachFrom(start *Goal, a *approach, goals []*Goal) (err error) {
	if start.Frame.Fn != start.Fn {
		r.detach(start)
	}
	r.seedRequest(start)
	r.seedCounts(start)
	for _, c := range goals {
		if c.In == nil && c.Fn == start.Fn {
			c.Frame, c.State = start.Frame, start.State.Clone()
		}
	}
	for _, depth := range []int{DeepestRoutine, 0} {
		a.last = nil
		a.ahead = slices.DeleteFunc(slices.Clone(goals), func(c *Goal) bool {
			return !scan.IsWithin(c.Fn, start.Fn) || c.In == nil && c.Fn == start.Fn
		})
		err = r.Try(EntryBudget+4*len(start.Fn.Code), depth, func() { r.Body(start.Frame, []*state{start.State.Clone()}) })
		if err != ErrTooComplex {
			break
		}
		err = nil
	}
	for _, c := range goals {
		if c.Fn == start.Fn && c.State != nil && a.last != nil {
			r.noteClient(c, a.last)
		}
	}
	return err
}

// Visit notes the goals and the closures of the function being run, and reports
// whether it is still of use to run it.
func (a *approach) Visit(fr *frame, in *sketch.Instr, states []*state) bool {
	if fr.Caller != nil {
		return true
	}
	r, c := a.R, a.waiting[in]
	if c != nil && c.State == nil {
		c.Frame, c.State, c.Tried = fr, r.JoinAll(interp.CloneAll(r.withBody(c, fr, states))), slices.Clip(a.tried)
		c.State.Forget()
	}
	if c != nil && !r.mayMakeClient(c) {
		a.ahead = slices.DeleteFunc(a.ahead, func(other *Goal) bool { return other == c })
	}
	if len(fr.Fn.Closures) > 0 {
		for e := range in.Exprs() {
			if e.Op == sketch.Closure {
				a.noteClosure(fr, in, fr.Fn.Closures[e.N], states[0])
			}
		}
	}
	if in.Kind == sketch.Return || in.Kind == sketch.Exit || in.Kind == sketch.Loop {
		a.last = states[0].Clone()
	}
	return len(a.ahead) > 0
}

// withBody narrows states to one in which a goal uses a POST or a request with a body, if
// they have different requests. Of two that are joined, nothing would be known.
func (r *Runner) withBody(c *Goal, fr *frame, states []*state) []*state {
	if len(states) < 2 {
		return states
	}
	code := c.Fn.Code[c.PC : c.PC+1]
	if !c.IsCall() {
		code = c.Fn.Code[c.PC:c.In.Target]
	}
	for _, in := range code {
		for _, arg := range in.Src {
			if in.Kind != sketch.Call || arg.Op != sketch.Local || fr.TypeOf(arg.Type).Name != effect.RequestType.Name {
				continue
			}
			first := r.Eval(states[0], fr, arg)
			differ := slices.ContainsFunc(states, func(st *state) bool { return r.Eval(st, fr, arg).Sym != first.Sym })
			for _, isRisky := range []func(*state, *value) bool{r.Creates, r.HasBody} {
				if i := slices.IndexFunc(states, func(st *state) bool { return isRisky(st, r.Eval(st, fr, arg)) }); differ && i >= 0 {
					return states[i : i+1]
				}
			}
		}
	}
	return states
}

func (a *approach) noteClosure(fr *frame, in *sketch.Instr, fn *sketch.Func, st *state) {
	r := a.R
	a.ahead = slices.DeleteFunc(a.ahead, func(c *Goal) bool { return scan.IsWithin(c.Fn, fn) })
	if slices.ContainsFunc(a.closures, func(c *Goal) bool { return c.Fn == fn }) {
		return
	}
	if st = st.Clone(); in.Kind == sketch.Assign {
		for i, v := range r.EvalAll(st, fr, in.Src) {
			r.Store(st, fr, in.Dst[i], v) // it may call itself through this variable
		}
	}
	a.closures = append(a.closures, &Goal{Fn: fn, Frame: fr, State: st, PC: fr.PC})
}

// detach gives a closure its frame, and makes unknown the flags and numbers
// that others may set while it runs.
func (r *Runner) detach(c *Goal) {
	outer := c.Frame
	c.Frame = r.Frame(interp.FrameKey{Fn: c.Fn, Env: outer})
	forget := func(e *sketch.Expr) {
		if t := outer.TypeOf(e.Type); t.Shape != sketch.FuncShape {
			r.Store(c.State, outer, e, r.UnknownOf(t, c.Frame.ID.With(interp.Sym(r.CellOfLocal(outer, e))), origin.Shared))
		}
	}
	for _, in := range outer.Fn.Code[c.PC+1:] {
		for _, dst := range in.Dst {
			if dst.Op == sketch.Local && (dst.Up > 0 || outer.Fn.Vars[dst.N].Shared) {
				forget(dst)
			}
		}
		for e := range in.Exprs() {
			if e.Op == sketch.Address && e.X.Op == sketch.Local {
				forget(e.X) // as a flag's variable is handed to its parser
			}
		}
	}
	for _, sibling := range outer.Fn.Closures {
		for _, e := range sibling.Assigns {
			if sibling != c.Fn {
				forget(&sketch.Expr{Op: sketch.Local, N: e.N, Up: e.Up - 1, Type: e.Type})
			}
		}
	}
}

// anyRound runs a loop on the way to a site once, as if it were any of its rounds.
func (r *Runner) anyRound(f *interp.Flow, l *interp.Loop, states []*state) {
	fr := l.Frame
	r.Spend(len(l.Code()) / 8)
	for _, st := range states {
		r.fillMaps(st)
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

// fillMaps makes the project's empty maps unknown, as earlier rounds of a loop may have filled them.
func (r *Runner) fillMaps(st *state) {
	r.Rewrite(st, func(v *value) *value {
		isMap := v.Kind == interp.Object && v.Type != nil && v.Type.Shape == sketch.MapShape && (v.Type.Name == "" || r.Code.ProvenanceOf(v.Type.Name) == sketch.Project)
		if !isMap || len(r.RecordOf(st, v).Entries) > 0 {
			return v
		}
		return r.UnknownOf(v.Type, v.Sym.With(r.Tick), origin.Setting)
	})
}

// SampleMethod is what a model calls the method that sends one request.
const SampleMethod = "Sample"

// noteClient turns a call that makes a retrying client into a goal for
// that client as it is in the end, with all its settings.
func (r *Runner) noteClient(c *Goal, last *state) {
	if r.mayMakeClient(c) {
		if made := r.Eval(last, c.Frame, c.In.Dst[0]); r.Method(made.Type, SampleMethod) != nil {
			c.Client, c.State = made, last.Clone()
		}
	}
}

func (r *Runner) mayMakeClient(c *Goal) bool {
	if !c.IsCall() || len(c.In.Dst) == 0 || c.In.Dst[0].Op != sketch.Local {
		return false
	}
	callee := &c.Fn.Package().Callees[c.In.Callee]
	return !callee.Method && r.Code.ProvenanceOf(callee.Name) == sketch.Model
}

// seedRequest hands a function that other modules can call the request that is the
// least safe to repeat.
func (r *Runner) seedRequest(start *Goal) {
	fn := start.Fn
	i := slices.IndexFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return fn.Package().Types[v.Type].Name == effect.RequestType.Name })
	var method *value
	switch {
	case i < 0:
		return
	case r.HandsPosts, scan.IsRoundTripper(fn) && r.IsOffered(fn):
		method = effect.AnyMethod
	case !scan.IsPublic(fn.Outermost()):
		if fn.Parent() == nil && !fn.Exported && r.getsPlainRequests(fn) {
			r.DropContext(start.State, r.Eval(start.State, start.Frame, &sketch.Expr{Op: sketch.Local, N: int64(i), Type: fn.Vars[i].Type}))
		}
		return
	}
	r.Store(start.State, start.Frame, &sketch.Expr{Op: sketch.Local, N: int64(i)}, r.SampleRequest(start.State, start.Frame, method))
}

// seedCounts gives a function that only its own package can call the whole numbers that all its calls pass.
func (r *Runner) seedCounts(start *Goal) {
	fn := start.Fn
	if fn.Parent() != nil || fn.Recursive || token.IsExported(fn.Name[strings.LastIndexByte(fn.Name, '.')+1:]) {
		return
	}
	for i, v := range fn.Vars[:fn.Params] {
		if start.Frame.TypeOf(v.Type).Shape != sketch.IntShape {
			continue
		}
		if n := scan.CommonConstant(fn, i, r.Sight.Users(fn)); n != nil && n.N > 1 {
			count := r.Eval(start.State, start.Frame, n).Edit()
			count.Name = v.Name
			r.Store(start.State, start.Frame, &sketch.Expr{Op: sketch.Local, N: int64(i)}, count)
		}
	}
}

// getsPlainRequests reports whether each caller of fn makes its own requests, and gives them no context.
func (r *Runner) getsPlainRequests(fn *sketch.Func) bool {
	users := r.Sight.Users(fn)
	return len(users) > 0 && !slices.ContainsFunc(users, func(user *sketch.Func) bool {
		makes := scan.AnyInstr(user, func(user *sketch.Func, in *sketch.Instr) bool {
			return in.Kind == sketch.Call && user.Package().Callees[in.Callee].Role == known.NewRequest
		})
		return !makes || scan.AnyExpr(user, func(e *sketch.Expr) bool { return user.Package().Types[e.Type].Shape == sketch.ContextShape })
	})
}

// IsOffered reports whether other code can get at the type of a RoundTrip method. It
// cannot if the type is unexported, and whatever makes one sends its own requests.
func (r *Runner) IsOffered(roundTrip *sketch.Func) bool {
	makers := r.Sight.Makers(strings.TrimSuffix(roundTrip.Name, known.RoundTrip))
	sends := func(fn *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && effect.Sends(fn.Package().Callees[in.Callee].Role)
	}
	return roundTrip.Exported || len(makers) == 0 || slices.ContainsFunc(makers, func(fn *sketch.Func) bool { return !scan.AnyInstr(fn, sends) })
}

// setsOptions reports whether a loop does no more than call each function of a list.
func setsOptions(l *interp.Loop) bool {
	const few = 8 // instructions
	code := l.Code()
	return l.OverItems() && 3 < len(code) && len(code) <= few && code[3].Kind == sketch.Call && code[3].X != nil && len(code[3].Src) == 1
}
