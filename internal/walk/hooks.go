package walk

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// Hooks are the [interp.Hooks] of a plain run. Nothing in it fails for certain, and a
// helper that may succeed does.
type Hooks struct{ R *Runner }

func (Hooks) Visit(*frame, *sketch.Instr, []*state) bool { return true }

func (h Hooks) Test(st *state, at point, test *value) (yes, no *state) {
	fr := at.Frame
	if !h.R.DoubtsErrors || fr.Caller != nil || !scan.TestsError(fr.Pkg, fr.Instr()) {
		return st.Fork(test, st.Ways(test))
	}
	yes, no = st.Fork(h.R.UnknownOf(interp.BoolType, fr.Here(), origin.Setting), trace.BothWays)
	failed, e := yes, fr.Instr().X
	if e.Operator() == token.EQL {
		failed = no
	}
	if h.R.Eval(failed, fr, e.X).IsNil() {
		h.R.Store(failed, fr, e.X, h.R.UnknownOf(interp.AnyType, fr.Here(), origin.Setting))
	}
	return yes, no
}

func (h Hooks) Loop(f *interp.Flow, l *interp.Loop, states []*state) {
	if h.R.IsVisibleIterator(states[0], l) {
		h.R.RangeOverFunc(f, l, states, func(*interp.Flow) {})
	} else {
		f.Include(h.Enter(l, states))
	}
}

func (h Hooks) Enter(l *interp.Loop, states []*state) *interp.Flow {
	out, _ := h.R.Iterate(l, states, func(_, _ []*state) Verdict { return Verdict{} })
	return out
}

func (h Hooks) Select(f *interp.Flow, in *sketch.Instr, st *state) { h.R.Select(f, in, st) }

func (h Hooks) Send(st *state, at point, ch, v *value) { h.R.Send(st, at, ch, v) }

func (h Hooks) Resolve(c *call) []interp.Target {
	return h.R.FindCode(c, func(*call, *sketch.Func) bool { return false })
}

func (h Hooks) Follows(c *call) bool {
	return c.In.Kind != sketch.Go && h.R.CanFollow(c) && h.R.makesValues(c)
}

func (h Hooks) Leaf(c *call, back []*state) []*state {
	r := h.R
	if l := r.Recursion(c); l != nil && c.In.Kind == sketch.Call {
		l.Recurse(c)
		return back
	}
	if MayOperate(c) && r.RunsRemoteCode(c) {
		r.AnswerEitherWay(c)
		return r.Interruptible(c, false, back)
	}
	return r.World.Call(c, back)
}

func (h Hooks) Returned(_ *frame, states []*state) []*state {
	kept, dropped := Sift(states, h.R.ReturnsError)
	interp.Release(dropped...)
	return kept
}

func (h Hooks) Field(_ *state, at point, rest *value, f *sketch.Field, t *sketch.Type) *value {
	return h.R.field(at, rest, f, t)
}

func (Hooks) Reread(_ *state, _, _ string, _ *sketch.Type, v *value) *value { return v }

func (h Hooks) Global(st *state, name string, t *sketch.Type) *value { return h.R.global(st, name, t) }

func (Hooks) Lookup(*state, point, *interp.Record, *value, *sketch.Type) (v, found *value) {
	return nil, nil
}

func (Hooks) Compare(*state, point, token.Token, *value, *value) *value { return nil }

func (Hooks) IsType(x *value, t *sketch.Type) *value { return effect.IsReaderOf(x, t) }

func (Hooks) Combine(*state, point, *value, *value) {}

func (Hooks) Store(*state, *frame, *sketch.Expr, *value) {}
