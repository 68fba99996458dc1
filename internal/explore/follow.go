package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file decides which code a call runs, and whether to run it or to go by its
// traits, which sum up all that it may do.

// How deep calls are followed: at most, for a helper that only passes a remote
// call on, for one that does nothing of note, and as a last resort.
const (
	deepest        = 9
	deepestRelay   = 3
	deepestRoutine = 4
	shallowest     = 1
)

const (
	shortRoutine = 120 // instructions
	tinyRoutine  = 16

	// mostTargets is how many implementations a call of an interface is run with.
	mostTargets = 4
)

// resolve finds the code of a call whose operands alone do not tell.
func (r *runner) resolve(c *call) (others []interp.Target) {
	switch callee := c.Callee; {
	case c.Hook != nil:
		r.passThrough(c)
	case c.Code != nil:
	case effect.Sends(callee.Role):
		r.resolveTransport(c)
	case callee.Abstract && callee.Method && len(c.Args) > 0:
		return r.resolveInterface(c)
	case callee.Traits.Has(sketch.Retries):
		r.resolveUnlisted(c)
	}
	return nil
}

// resolveInterface takes an interface for its implementations in sight.
func (r *runner) resolveInterface(c *call) (targets []interp.Target) {
	recv := c.Args[0]
	if recv.Type != nil || recv.From.Has(origin.Failure|origin.Answer) || c.In.X != nil && c.Callee.Path != c.Frame.Pkg.Path || int(c.Callee.Interface) >= len(c.Frame.Pkg.Types) {
		return nil
	}
	// What a wrapper wraps is taken to be no other wrapper, unless the wiring shows it.
	isWrapping := strings.HasSuffix(c.Frame.Fn.Outermost().Name, "."+c.Callee.Short)
	for _, t := range r.sight.Implementations(c.Frame.TypeOf(c.Callee.Interface)) {
		fn := r.Method(t, c.Callee.Short)
		if fn == nil || isWrapperOf(c.Frame, t) || isWrapping && callsItsLike(fn, c.Callee.Name) {
			continue
		}
		if len(targets) == mostTargets {
			return nil
		}
		typed := recv.Edit()
		typed.Type, typed.Sym = t, recv.Sym.With(interp.SymOf(t.Name))
		targets = append(targets, interp.Target{Code: fn, Recv: typed})
	}
	if len(targets) == 0 {
		return nil
	}
	// The trial of an operation is about the implementation that leads to it.
	if i := slices.IndexFunc(targets, func(t interp.Target) bool { return r.trial.runs(c, t.Code) }); i >= 0 {
		targets = targets[i : i+1]
	}
	if r.Trying {
		c.Record(interp.Event{Kind: trace.Assume, At: c.At(), Text: effect.NameOf(c) + " runs an implementation in sight"})
	}
	c.Code, c.Args[0] = targets[0].Code, targets[0].Recv
	return targets[1:]
}

// callsItsLike reports whether a method calls the method of an interface that it implements.
func callsItsLike(method *sketch.Func, abstract string) bool {
	return anyInstr(method, func(fn *sketch.Func, in *sketch.Instr) bool {
		return in.Kind == sketch.Call && fn.Package().Callees[in.Callee].Name == abstract
	})
}

// isWrapperOf reports whether a method of t is running. What it calls through
// the interface is then something that it wraps.
func isWrapperOf(fr *frame, t *sketch.Type) bool {
	for ; fr != nil; fr = fr.Caller {
		if fn := fr.Fn.Outermost(); fn.Params > 0 && fn.Package().Types[fn.Vars[0].Type].Name == t.Name {
			return true
		}
	}
	return false
}

// resolveTransport makes a send on a client a call of the client's own
// RoundTripper, if it has one that can be seen.
func (r *runner) resolveTransport(c *call) {
	if !c.Callee.Method || !r.Trying || c.Args[0].Kind != interp.Object {
		return
	}
	transport := r.Peek(c.State, c.Args[0], "Transport")
	if transport == nil {
		return
	}
	if fn, recv := r.Dispatch(c.State, transport, "RoundTrip", 1); fn != nil && !r.isRunning(&call{Frame: c.Frame, In: c.In, Code: fn}) {
		if req := r.RequestOf(c); req != nil {
			c.Code, c.Args = fn, []*value{recv, req}
		}
	}
}

// passThrough takes a hook in a field that is handed one function, and fails as
// that does, for a wrapper that calls it.
func (r *runner) passThrough(c *call) {
	if c.In.Kind != sketch.Call || c.In.X == nil || c.In.X.Op != sketch.FieldOf || len(c.Args) != len(c.In.Src) {
		return
	}
	isFunc := func(e *sketch.Expr) bool { return c.Frame.TypeOf(e.Type).Shape == sketch.FuncShape }
	i := slices.IndexFunc(c.In.Src, isFunc)
	if i < 0 || slices.ContainsFunc(c.In.Src[i+1:], isFunc) || !c.ReturnsError() || c.Callee.Traits.Has(sketch.Remote) {
		return
	}
	f := c.Args[i]
	c.Args = nil
	r.Through(c, f)
	r.Resolve(c)
}

// resolveUnlisted lets a model stand in for a function that is known only to
// retry its callback.
func (r *runner) resolveUnlisted(c *call) {
	for i, arg := range c.Args {
		if arg.Kind == interp.Func || i < len(c.In.Src) && c.Frame.TypeOf(c.In.Src[i].Type).Shape == sketch.FuncShape {
			hook := &value{Sym: c.Frame.Here(), From: origin.Unseen}
			c.Code, c.Args = r.Code.Func(models.Unlisted, models.Unlisted+".Retry"), []*value{arg, hook, hook}
			return
		}
	}
}

func (r *runner) follows(c *call) bool {
	fn, t := c.Code, r.trial
	switch {
	case r.isRunning(c):
		return false
	case c.In.Kind == sketch.Go:
		return r.AfterFailure(c.State) && requeues(fn)
	case c.In.Kind == sketch.Defer && fn.Traits.Has(sketch.Remote):
		return false // it cleans up, whatever comes of that
	case t == nil && r.reply == nil:
		return r.followsOnTheWay(c)
	case fn.Package().Provenance == sketch.Model, t.leadsTo(c):
		return true
	case t.isOperation(c), t.takesForVerdict(c):
		return false
	case c.Env != nil:
		return closureMatters(c)
	case c.Frame.Depth >= deepest, c.Frame.Depth >= r.depth && !isGivenCode(c):
		return false
	case c.ResultType(0).Shape == sketch.ChanShape && has(fn, sketch.Go):
		return false
	case r.reply != nil:
		return fn.Traits.Has(sketch.Answers|sketch.HTTP) && !fn.Traits.Has(sketch.Remote)
	case onlyLogs(c):
		return false
	case fn.Traits.Has(sketch.Remote|sketch.Delegates) && t.hasOperations() && !bearsOnRetry(c):
		return false
	}
	return r.helperMatters(c)
}

// followsOnTheWay is follows on the way to a site, where only the making of values matters.
func (r *runner) followsOnTheWay(c *call) bool {
	fn := c.Code
	acts := effect.TraitsOf(c).Has(sketch.Remote) || isGivenCode(c) && fn.Traits.Has(sketch.Repeats)
	switch {
	case acts && (c.ReturnsError() || len(c.ResultTypes()) == 0) && !makesRequest(c), onlyLogs(c), onlyRewritesText(c):
		return false
	case fn.Package().Provenance == sketch.Model:
		return true
	}
	return c.Frame.Depth < min(r.depth, deepestRoutine) && len(fn.Code) <= shortRoutine
}

func makesRequest(c *call) bool { return c.ResultType(0).Name == effect.RequestType.Name }

func isGivenCode(c *call) bool {
	return c.Operand(func(v *value) bool { return v.Kind == interp.Func }) != nil
}

// onlyLogs reports whether a call gives nothing, and its code can do nothing but log.
func onlyLogs(c *call) bool {
	return len(c.ResultTypes()) == 0 && c.Env == nil && c.Code.Traits&^sketch.Logs == 0 && !anyInstr(c.Code, callsAbstract)
}

func callsAbstract(fn *sketch.Func, in *sketch.Instr) bool {
	return in.Calls() && fn.Package().Callees[in.Callee].Abstract
}

// closureMatters reports whether a closure does more than local work that may fail.
func closureMatters(c *call) bool {
	if c.Code.Traits&^(sketch.Logs|sketch.Mutates) != 0 || c.Frame == c.Env || !c.ReturnsError() {
		return true
	}
	return c.IsGiven(origin.Failure) || c.Operand((*value).IsNil) != nil || callsFallible(c.Code)
}

// bearsOnRetry reports whether a helper that reaches remote code is more than another
// operation: it may space the attempts, judge the failure or build the request.
func bearsOnRetry(c *call) bool {
	judges := c.ResultType(0).Shape == sketch.BoolShape && (c.Code.Traits.Has(sketch.Hooks) || takesError(c.Code))
	paces := c.Code.Traits.Has(sketch.Waits) && !c.Code.Traits.Has(sketch.HTTP) && len(c.Code.Code) <= shortRoutine/2
	return judges || paces || len(c.Code.Code) <= tinyRoutine/2 || isGivenCode(c) || c.IsGiven(origin.Failure) || makesRequest(c)
}

func takesError(fn *sketch.Func) bool {
	return slices.ContainsFunc(fn.Vars[:fn.Params], func(v sketch.Var) bool { return fn.Package().Types[v.Type].Shape == sketch.ErrorShape })
}

func (r *runner) helperMatters(c *call) bool {
	const essential = sketch.HTTP | sketch.Waits | sketch.Library | sketch.Random | sketch.Stoppable | sketch.Repeats
	fn, depth := c.Code, c.Frame.Depth+1
	isMessage := func(v *value) bool {
		return v.TypeName() == effect.RequestType.Name || v.TypeName() == effect.ResponseType.Name
	}
	switch {
	case fn.Traits.Has(essential), fn.Traits.Has(sketch.Hooks) && isGivenCode(c):
		return true
	case c.IsGiven(origin.Failure | origin.Status | origin.Advice), c.Operand(isMessage) != nil:
		return true
	case c.ResultType(0).Shape == sketch.BoolShape && c.Operand((*value).IsNil) != nil:
		return true
	case fn.Traits.Has(sketch.Remote | sketch.Delegates):
		return depth <= deepestRelay
	case depth > deepestRoutine, len(fn.Code) > shortRoutine, onlyRewritesText(c):
		return false
	case c.ReturnsError() && callsFallible(fn) && !fn.Traits.Has(sketch.Hooks):
		return false // it is a local operation
	}
	// It may compute a wait, a verdict or a request, or is too short to be worth leaving out.
	shape := c.ResultType(0).Shape
	if len(fn.Code) <= tinyRoutine || shape == sketch.DurationShape || shape == sketch.FloatShape || fn.Traits.Has(sketch.Hooks) {
		return true
	}
	return depth <= 2 && (shape != sketch.ErrorShape || c.IsGiven(origin.Counter))
}

// isRunning reports whether a call is of a function that has led to it. A helper
// that is handed code, or a wrapper, may be applied a few times, but a closure that is
// made anew at each level of a tree would never end.
func (r *runner) isRunning(c *call) bool {
	const mostLayers = 3
	layers, model := 0, c.Code.Package().Provenance == sketch.Model
	for fr := c.Frame; fr != nil; fr = fr.Caller {
		switch {
		case fr.Fn != c.Code, fr.Caller == nil && r.Trying:
		case model:
			// A model's method may call itself on the policy that it wraps.
			if fr.Env == c.Env && fr.Call == c.In {
				return true
			}
		case fr.Env != c.Env, fr.Call != c.In && !c.Code.Recursive && isGivenCode(c):
			layers++
		default:
			return true
		}
	}
	return layers >= mostLayers
}

// onlyRewritesText reports whether a helper loops over a text to make others.
// Nothing of those would be visible.
func onlyRewritesText(c *call) bool {
	isOther := func(id sketch.TypeID) bool { return c.Frame.TypeOf(id).Shape != sketch.StringShape }
	if c.Code.Traits&^sketch.Mutates != 0 || len(c.ResultTypes()) == 0 || slices.ContainsFunc(c.ResultTypes(), isOther) {
		return false
	}
	return c.Operand(func(v *value) bool { return v.Kind == interp.Text && v.Text == interp.Gap }) != nil && has(c.Code, sketch.Loop)
}

// callsFallible reports whether fn calls something that can fail.
func callsFallible(fn *sketch.Func) bool {
	pkg := fn.Package()
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Call && effect.CanFail(pkg, &pkg.Callees[in.Callee])
	})
}

// requeues reports whether a function that is started on the side may put work back.
func requeues(fn *sketch.Func) bool {
	return fn.Outermost().Recursive || fn.Recursive || has(fn, sketch.Send)
}

func (r *runner) requeuesLater(c *call) bool {
	f := c.Arg(1)
	return c.Callee.Role == known.AfterFunc && r.AfterFailure(c.State) && f.Kind == interp.Func && f.Target().Code != nil && requeues(f.Target().Code)
}

// runLater takes time.AfterFunc for a wait and a call.
func (r *runner) runLater(c *call, back []*state) []*state {
	c.Waits(trace.Timer, c.At(), c.Arg(0))
	later := call{State: c.State, Frame: c.Frame, In: c.In, Callee: c.Callee}
	r.Through(&later, c.Arg(1))
	for _, st := range r.Perform([]call{later}, nil) {
		st.Returns(r.UnknownOf(c.ResultType(0), c.Frame.Here(), 0))
		back = append(back, st)
	}
	return back
}

// withoutUnrelatedErrors drops the returns of errors that have to do neither
// with the failure nor with giving up, as long as another return is left.
func (r *runner) withoutUnrelatedErrors(fr *frame, returned []*state) []*state {
	if len(returned) < 2 {
		return returned
	}
	passed := slices.ContainsFunc(returned, func(st *state) bool { return st.Hit && len(st.Results) > 0 && st.Results[len(st.Results)-1].IsNil() })
	if !slices.ContainsFunc(returned, func(st *state) bool { return !r.failsOtherwise(fr, st, passed) }) {
		return returned
	}
	return slices.DeleteFunc(returned, func(st *state) bool {
		drop := r.failsOtherwise(fr, st, passed)
		if drop {
			r.trial.noteRejection(fr, st)
			interp.Release(st)
		}
		return drop
	})
}

// failsOtherwise reports whether a state returns an unrelated error. If passed, some
// other state has got over the failure.
func (r *runner) failsOtherwise(fr *frame, st *state, passed bool) bool {
	if len(st.Results) == 0 {
		return false
	}
	t, err := r.trial, st.Results[len(st.Results)-1]
	mayBeError := err.Kind == interp.Unknown && t != nil && fr.ReturnsError() && (!err.From.Has(origin.Item) || err.Is.Has(interp.Either)) && (st.Hit || t.succeeds)
	switch {
	case err.Kind != interp.Error && !r.IsErrorObject(err) && !mayBeError:
		return false
	case t == nil || t.op == nil, st.Hit && t.succeeds:
		return true
	case st.Hit && (!passed || err.From.Has(origin.Failure|origin.Status) && err.Kind != interp.Unknown):
		return false
	case st.Cause == nil || !st.Cause.At.Frame.IsUnder(fr):
		return true
	case st.Hit || t.isWorkings(fr):
		return !st.Cause.Value.From.Has(origin.Counter | origin.Clock | origin.Cancel)
	}
	return !st.Cause.Value.From.Has(origin.Varying &^ (origin.Answer | origin.Index | origin.Item))
}
