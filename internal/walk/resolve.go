package walk

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file finds the code of a call whose operands alone do not tell.

// mostTargets is how many implementations a call of an interface is run with.
const mostTargets = 4

// FindCode gives a call its code, and returns the other targets that it may have. Of an
// interface's implementations, one that is wanted is the only one.
func (r *Runner) FindCode(c *call, wanted func(*call, *sketch.Func) bool) (others []interp.Target) {
	switch callee := c.Callee; {
	case c.Hook != nil:
		r.passThrough(c)
	case c.Code != nil:
	case effect.Sends(callee.Role):
		r.resolveTransport(c)
	case callee.Abstract && callee.Method && len(c.Args) > 0:
		return r.resolveInterface(c, wanted)
	case callee.Traits.Has(sketch.Retries):
		r.resolveUnlisted(c)
	}
	return nil
}

// resolveInterface takes an interface for its implementations in sight.
func (r *Runner) resolveInterface(c *call, wanted func(*call, *sketch.Func) bool) (targets []interp.Target) {
	recv := c.Args[0]
	if recv.Type != nil || recv.From.Has(origin.Failure|origin.Answer) || c.In.X != nil && c.Callee.Path != c.Frame.Pkg.Path || int(c.Callee.Interface) >= len(c.Frame.Pkg.Types) {
		return nil
	}
	// What a wrapper wraps is taken to be no other wrapper, unless the wiring shows it.
	isWrapping := strings.HasSuffix(c.Frame.Fn.Outermost().Name, "."+c.Callee.Short)
	for _, t := range r.Sight.Implementations(c.Frame.TypeOf(c.Callee.Interface)) {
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
	if i := slices.IndexFunc(targets, func(t interp.Target) bool { return wanted(c, t.Code) }); i >= 0 {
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
	return scan.AnyInstr(method, func(fn *sketch.Func, in *sketch.Instr) bool {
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
func (r *Runner) resolveTransport(c *call) {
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
func (r *Runner) passThrough(c *call) {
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
func (r *Runner) resolveUnlisted(c *call) {
	for i, arg := range c.Args {
		if arg.Kind == interp.Func || i < len(c.In.Src) && c.Frame.TypeOf(c.In.Src[i].Type).Shape == sketch.FuncShape {
			hook := &value{Sym: c.Frame.Here(), From: origin.Unseen}
			c.Code, c.Args = r.Code.Func(models.Unlisted, models.Unlisted+".Retry"), []*value{arg, hook, hook}
			return
		}
	}
}
