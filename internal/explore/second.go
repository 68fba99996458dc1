package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
)

// takeSecondTry takes a call by which a helper repeats its way to the operation, written
// out and with the same operands, for that first call. So it has the outcome on trial too.
func (r *runner) takeSecondTry(c *call) {
	t, fr := r.trial, c.Frame
	if t.op == nil || t.past || !c.Hit || len(r.Loops) > 1 || c.In.Kind != sketch.Call || c.In.X != nil {
		return
	}
	// One that is made with the failed response open is left to noteResend.
	if t.own(fr) || fr.InModel() || !t.op.frame.IsUnder(fr) || r.Leaks(c.State) {
		return
	}
	first := t.op.callIn(fr)
	isSame := func(a, b *value) bool { return a.Essence() == b.Essence() }
	if first == c.In || first.Callee != c.In.Callee || !slices.EqualFunc(r.EvalAll(c.State, fr, first.Src), c.Args, isSame) {
		return
	}
	c.In = first
	inner := interp.Event{Kind: trace.Inner, At: c.At(), N: 2}
	for e := range c.Log.Backward() {
		if e.Kind == trace.Inner && e.At == inner.At {
			inner.N++
		}
	}
	c.Record(inner)
}
