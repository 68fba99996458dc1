package effect

import (
	"go/token"
	"math"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

var risingFunctions = map[known.Role]func(float64) float64{
	known.PowerOfTwo: math.Exp2, known.PowerOfE: math.Exp, known.Floor: math.Floor, known.Ceiling: math.Ceil,
	known.PowerOfTen: func(n float64) float64 { return math.Pow(10, n) },
}

func (w *World) numberRole(c *call) bool {
	x, y, t := c.Arg(0), c.Arg(1), c.ResultType(0)
	switch role := c.Callee.Role; role {
	case known.Same:
		c.Returns(x)
	case known.Power:
		c.Returns(w.Computed(t, c.Callee.Sym, math.Pow(x.Lo, y.Lo), math.Pow(x.Hi, y.Hi), x, y))
	case known.PowerOfTwo, known.PowerOfE, known.PowerOfTen, known.Floor, known.Ceiling:
		c.Returns(w.mapped(c, risingFunctions[role]))
	case known.WideProduct:
		// What does not fit the lower half stays there, too large for any limit.
		c.Returns(interp.ZeroOf(t, 0), w.Computed(t, c.Callee.Sym, x.Lo*y.Lo, x.Hi*y.Hi, x, y))
	case known.Least, known.Greatest:
		c.Returns(w.Extreme(c.State, c.At(), role == known.Least, t, c.Args))
	case known.RandomBelow, known.RandomFraction, known.RandomValue:
		w.draw(c)
	case known.RandomSource:
		source := &value{Sym: c.Frame.Here(), Type: t}
		if c.Operand(func(v *value) bool { return !v.Is.Has(interp.Literal | interp.Seeded) }) == nil {
			source.Kind, source.Is = interp.Object, interp.Seeded
		}
		c.Returns(source)
	case known.Contains:
		return w.contains(c)
	case known.SetFlag, known.ReadFlag:
		w.atomicFlag(c)
	case known.AtomicAdd:
		// Other goroutines count too, so each call draws a number of its own.
		c.Note(trace.Log, c.At())
		c.Returns(w.UnknownOf(t, c.Frame.Here().With(w.Tick), origin.Item|origin.Shared))
	default:
		return false
	}
	return true
}

// flagField holds what a failed round has put in an atomic.Bool.
const flagField = interp.Hidden + "flag"

// atomicFlag remembers a flag by which a site allows itself one more try. What was
// stored earlier, other goroutines may have changed.
func (w *World) atomicFlag(c *call) {
	flag := c.Arg(0)
	old := w.Peek(c.State, flag, flagField)
	w.unseen(c)
	if old != nil && old.Known && len(c.Results) > 0 {
		c.Results[0] = w.Hooks.Reread(c.State, "", "", interp.BoolType, old)
		if c.Callee.Short == "CompareAndSwap" {
			c.Results[0] = w.Compare(c.State, c.At(), token.EQL, c.Results[0], c.Arg(1))
		}
	}
	if c.Callee.Role == known.SetFlag && w.AfterFailure(c.State) {
		old = c.Arg(len(c.Args) - 1)
	}
	if old != nil {
		w.Poke(c.State, flag, flagField, old)
	}
}

// mapped applies a rising function to the first operand of a call.
func (w *World) mapped(c *call, f func(float64) float64) *value {
	x := c.Arg(0)
	return w.Computed(c.ResultType(0), c.Callee.Sym, f(x.Lo), f(x.Hi), x)
}

func (w *World) draw(c *call) {
	t, limit := c.ResultType(0), c.Arg(len(c.Args)-1)
	v := w.UnknownOf(t, c.Frame.Here().With(w.Tick), origin.Random)
	v.SetMade(c.At())
	switch {
	case c.Callee.Role == known.RandomFraction:
		v.Known, v.Lo, v.Hi = true, 0, math.Nextafter(1, 0)
	case c.Callee.Role == known.RandomBelow:
		w.drawBelow(c, v, limit)
	case c.Callee.Short == "Read" && len(c.In.Src) > 0:
		buffer := c.In.Src[len(c.In.Src)-1]
		for buffer.Op == sketch.Slice {
			buffer = buffer.X
		}
		w.Store(c.State, c.Frame, buffer, w.Derive(interp.AnyType, v.Sym, v))
	case t.Shape == sketch.PointerShape:
		v.Kind, v.Lo, v.Hi, v.Known = interp.Number, 0, max(limit.Hi-1, 0), limit.Known // a big.Int
	}
	if c.Callee.Method && c.Arg(0).Is.Has(interp.Seeded) {
		v.From &^= origin.Random // every client draws the same numbers
	}
	if c.Returns(v); c.ReturnsError() {
		c.Returns(v, interp.NilValue)
	}
}

func (w *World) drawBelow(c *call, v, limit *value) {
	v.Absorb(limit)
	v.Kind, v.Known, v.Lo, v.Hi = interp.Number, limit.Known, 0, max(limit.Hi-1, 0)
	switch {
	case limit.Known && limit.Hi <= 0 && !limit.From.Has(origin.Overflow):
		if v.Known = false; !w.FreeCounters && !limit.From.Has(origin.Join) {
			v.SetSlip(&interp.Slip{Kind: trace.EmptyRange, At: c.At()})
		}
	case v.Exact() && limit.Is.Has(interp.Literal):
		v.SetSlip(&interp.Slip{Kind: trace.Truncated, At: c.At()})
		v.Settled()
	}
}

// contains looks for a value in a list whose elements are known.
func (w *World) contains(c *call) bool {
	list, wanted := c.Arg(0), c.Arg(1)
	if list.Kind != interp.List && list.Kind != interp.Nil {
		if !wanted.From.Has(origin.Status) {
			return false
		}
		c.Returns(w.Derive(interp.BoolType, c.Callee.Sym, list, wanted).Tagged(origin.Failure | origin.Unseen))
		return true
	}
	found := false
	for _, item := range list.Items() {
		test := w.Compare(c.State, c.At(), token.EQL, wanted, item)
		if !test.Known {
			return false
		}
		found = found || test.IsTrue()
	}
	c.Returns(interp.BoolOf(found))
	return true
}
