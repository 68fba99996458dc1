package delay

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// A probe is one run of a function with a counter at n.
type probe struct {
	walk.Hooks
	counter
	n int

	// For a caller: the functions that lead down to the delay function, nearest last,
	// and where the nearest takes the number from.
	chain    []*sketch.Func
	passedAs counter

	waits    []*interp.Value // that the function starts or returns, on any path
	passed   bool
	doubtful bool // a test against an unknown limit may have kept the wait in range
}

// run reports whether the probe could be run to its end.
func (p *probe) run(r *walk.Runner, fn *sketch.Func) bool {
	p.R, r.Hooks, r.DoubtsErrors = r, p, true // a wait may lie behind any error
	return r.Try(walk.EntryBudget, walk.DeepestRoutine, func() {
		args := make([]*interp.Value, fn.Params)
		if p.field == "" {
			args[p.param] = p.number()
		}
		st := r.NewState()
		st.Returns(args...)
		for _, end := range r.Activate(r.Frame(interp.FrameKey{Fn: fn}), []*interp.State{st}) {
			if end.ReturnedAt != nil && returnsDuration(fn, end.ReturnedAt) {
				p.waits = append(p.waits, end.Results[0])
			}
		}
	}) == nil
}

func (p *probe) number() *interp.Value { return interp.NumberOf(float64(p.n)).Tagged(origin.Counter) }

// overflowed returns a wait that has wrapped round, if all have but for those that are switched off.
func (p *probe) overflowed() (wrapped *interp.Value) {
	for _, wait := range p.waits {
		switch slip := wait.Slip(); {
		case p.doubtful, !wait.Known, wait.Hi > 0:
			return nil
		case slip != nil && slip.Kind == trace.Overflow:
			wrapped = wait
		}
	}
	return wrapped
}

// Field gives the counter its value, if it is a field.
func (p *probe) Field(st *interp.State, at interp.Point, rest *interp.Value, f *sketch.Field, t *sketch.Type) *interp.Value {
	if p.field == "" || p.field != f.Key() {
		return p.Hooks.Field(st, at, rest, f, t)
	}
	p.passed = p.passed || p.passedAs.field != "" && at.Frame.Fn == p.chain[0]
	return p.number()
}

// Follows follows the chain too, and notes what is passed down it.
func (p *probe) Follows(c *interp.Call) bool {
	if !slices.Contains(p.chain, c.Code) || p.R.Recursion(c) != nil {
		return p.Hooks.Follows(c)
	}
	if arg := c.Arg(p.passedAs.param); p.passedAs.field == "" && c.Code == p.chain[len(p.chain)-1] {
		// A caller may count from 1 where the delay function counts from 0.
		p.passed = p.passed || arg.Exact() && arg.From.Has(origin.Counter) && arg.Lo >= float64(p.n-1) && arg.Lo <= float64(p.n+1)
	}
	return true
}

func (p *probe) Leaf(c *interp.Call, back []*interp.State) []*interp.State {
	if startsWait(c.Callee.Role) {
		p.waits = append(p.waits, c.Arg(0))
	}
	return p.Hooks.Leaf(c, back)
}

// Compare decides nothing, and notes a power that is tested against an unknown limit.
func (p *probe) Compare(_ *interp.State, _ interp.Point, _ token.Token, x, y *interp.Value) *interp.Value {
	isPower := func(v *interp.Value) bool {
		return v.From.Has(origin.Counter) && !v.From.Has(origin.Overflow) && v.Hi > 2*OverflowsBy
	}
	p.doubtful = p.doubtful || !(x.Known && y.Known) && (isPower(x) || isPower(y))
	return nil
}
