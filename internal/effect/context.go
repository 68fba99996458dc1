package effect

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

var (
	background = &value{Kind: interp.Context, Sym: interp.SymOf("background")}
	cancelFunc = interp.NewCallee(&sketch.Callee{Path: "context", Name: "cancel", Role: known.Cancel})
)

// IsContext reports whether v is a context.
func IsContext(v *value) bool { return v.Kind == interp.Context }

func (w *World) contextRole(c *call) bool {
	parent := c.Arg(0)
	if parent.Kind != interp.Context {
		parent = &value{Kind: interp.Context, Sym: parent.Sym, From: origin.Cancel}
	}
	switch c.Callee.Role {
	case known.Background:
		c.Returns(background)
	case known.DeriveContext:
		c.Returns(parent)
	case known.WithCancel:
		if len(c.In.Dst) == 2 && c.Callee.Path == "context" && isOnlyDeferred(c.Frame.Fn, c.In.Dst[1]) {
			c.Returns(parent, w.cancelOf(background))
			break
		}
		ctx := parent.Tagged(origin.Cancel)
		if !w.Trying {
			ctx = ctx.Edit()
			ctx.Sym = ctx.Sym.With(c.Frame.Here()) // it can end ahead of its parent
		}
		c.Returns(ctx, w.cancelOf(ctx))
	case known.WithDeadline:
		ctx := parent
		if !parent.From.Has(origin.Clock) {
			ctx = &value{Kind: interp.Context, Sym: c.Frame.Here(), From: parent.From | origin.Clock, Inner: c.Arg(1), Born: w.Now}
		}
		c.Returns(ctx, w.cancelOf(ctx))
	case known.Cancel:
		w.MayClose(c.State)
		if parent != background && w.Trying {
			c.Learn(endOf(parent), true, true)
		}
	case known.Deadline:
		if parent.From != 0 {
			return false
		}
		c.Returns(interp.ZeroNumber, interp.False)
	case known.Done:
		c.Returns(&value{Kind: interp.Done, Sym: endOf(parent), Inner: parent})
	default:
		return false
	}
	return true
}

// isOnlyDeferred reports whether nothing is done with a function but to defer it.
func isOnlyDeferred(fn *sketch.Func, v *sketch.Expr) bool {
	if v.Op != sketch.Local || v.Up > 0 || fn.Vars[v.N].Shared {
		return v.Op == sketch.Unknown
	}
	for i := range fn.Code {
		in := &fn.Code[i]
		for e := range in.Exprs() {
			if e.Op == sketch.Local && e.Up == 0 && e.N == v.N && in.Kind != sketch.Defer && !slices.Contains(in.Dst, e) {
				return false
			}
		}
	}
	return true
}

// endOf names the test of whether a context has ended, however it is asked.
func endOf(ctx *value) interp.Sym { return ctx.Sym.With(symEnd) }

// cancelOf returns the function that ends a context. One that is made within an
// attempt shares its parent's Sym, and is of no account to later attempts.
func (w *World) cancelOf(ctx *value) *value {
	if w.Trying {
		ctx = background
	}
	return w.FuncOf(&interp.Target{Callee: cancelFunc, Recv: ctx}, cancelFunc.Sym)
}

// Ending returns a test for the end of a context, or nil if it never ends.
// A timeout that starts anew in each round is no end to the rounds.
func (w *World) Ending(ctx *value) *value {
	end := w.NewValue(interp.Done, endOf(ctx), ctx.From&origin.Cancel)
	if ctx.Kind != interp.Context {
		end.From = origin.Cancel
	} else if ctx.From.Has(origin.Clock) && (w.IsOld(ctx) || !w.Trying) {
		end.From, end.Inner = end.From|origin.Clock, ctx.Inner
	}
	if end.From == 0 {
		return nil
	}
	return end
}

// hasEnded reports whether the scene has every context ended by now.
func (w *World) hasEnded(st *state) bool { return w.Cancelled && st.Hits > 0 }

// untilEnded lets a call that has been made return a context's error instead,
// once that context ends.
func (w *World) untilEnded(c *call, ctx *value, back []*state) []*state {
	end := w.Ending(ctx)
	c.Results[len(c.Results)-1] = interp.NilValue
	if end == nil || w.Lasting {
		return append(back, c.State)
	}
	if w.hasEnded(c.State) {
		c.Learn(end.Sym, true, true)
	}
	ended, goesOn := w.Hooks.Test(c.State, c.At(), end)
	if goesOn != nil {
		back = append(back, goesOn)
	}
	if ended != nil {
		err := interp.Canceled
		if end.From.Has(origin.Clock) || !ctx.From.Has(origin.Clock) { // an attempt's own timeout is no end
			err = err.Flagged(interp.Either)
		}
		ended.Results[len(ended.Results)-1] = err
		back = append(back, ended)
	}
	return back
}

// ContextIn returns the context that a call is given, or that its request has.
func (w *World) ContextIn(c *call) *value {
	for _, arg := range c.Args {
		if arg.Kind == interp.Context {
			return arg
		}
		if ctx := w.Peek(c.State, arg, contextField); ctx != nil && ctx.Kind == interp.Context {
			return ctx
		}
	}
	return nil
}
