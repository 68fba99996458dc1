package advice

import (
	"cmp"
	"go/token"
	"net/http"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// A probe is one run of a function that gets the advice from a carrier, or with none from the header.
type probe struct {
	walk.Hooks
	trail *trail
	from  carrier

	unit   time.Duration // the wrong one in which it is taken for a duration
	scaled bool          // some path makes seconds of it
}

// unitOf returns the wrong unit in which a duration holds the advice, or zero.
func unitOf(v *interp.Value) time.Duration {
	for _, unit := range []time.Duration{time.Nanosecond, time.Millisecond} {
		// The guess of a number that has met a fallback is still the advice.
		if isAdvice(v) && v.Hi == trace.AdvisedWait.Seconds()*float64(unit) {
			return unit
		}
	}
	return 0
}

func isAdvice(v *interp.Value) bool { return v.From.Has(origin.Advice) }

// use is told of a value that is taken for a length of time.
func (p *probe) use(v *interp.Value) {
	p.see(v)
	p.unit = cmp.Or(p.unit, unitOf(v))
}

func (p *probe) see(v *interp.Value) {
	p.scaled = p.scaled || isAdvice(v) && v.Hi >= float64(trace.AdvisedWait)
}

// hand is told of a value that outlasts the function.
func (p *probe) hand(c carrier, t *sketch.Type) {
	v := c.value
	if p.see(v); t.Shape == sketch.DurationShape && unitOf(v) == time.Millisecond {
		p.use(v) // it has been given a unit, and gets no second one
	}
	// What is right already matters only in a field, where it may replace what is not.
	isBare := v.Kind == interp.Text && v.Known || v.Kind == interp.Number && (c.field != "" || unitOf(v) != 0)
	if isAdvice(v) && isBare {
		p.trail.carry(c)
	}
}

func (p *probe) Visit(fr *interp.Frame, in *sketch.Instr, states []*interp.State) bool {
	for _, st := range states {
		for e := range in.Exprs() {
			if e.Op != sketch.Struct {
				continue
			}
			for _, field := range e.Args {
				p.hand(carrier{field: fr.Pkg.Fields[field.N].Key(), value: p.R.Eval(st, fr, field.X)}, fr.TypeOf(field.X.Type))
			}
		}
		if in.Kind == sketch.Return && fr.Caller == nil {
			for i, e := range in.Src {
				p.hand(carrier{fn: fr.Fn, result: i, value: p.R.Eval(st, fr, e)}, fr.TypeOf(e.Type))
			}
		}
	}
	return true
}

func (p *probe) Store(_ *interp.State, fr *interp.Frame, dst *sketch.Expr, v *interp.Value) {
	if p.see(v); dst.Op == sketch.FieldOf {
		p.hand(carrier{field: fr.Pkg.Fields[dst.N].Key(), value: v}, fr.TypeOf(dst.Type))
	}
}

// Field gives a carrier its value, and so does Leaf.
func (p *probe) Field(st *interp.State, at interp.Point, rest *interp.Value, f *sketch.Field, t *sketch.Type) *interp.Value {
	if p.from.field != "" && p.from.field == f.Key() {
		return p.from.value
	}
	return p.Hooks.Field(st, at, rest, f, t)
}

func (p *probe) Follows(c *interp.Call) bool {
	switch {
	case c.Code == p.from.fn:
		return false
	case c.IsGiven(origin.Advice):
		return p.R.CanFollow(c) && p.R.IsWithinReach(c) && !walk.OnlyLogs(c)
	}
	return p.Hooks.Follows(c)
}

func (p *probe) Leaf(c *interp.Call, back []*interp.State) []*interp.State {
	role, advised := c.Callee.Role, c.Operand(isAdvice)
	if role == known.GetEntry || role == known.GetEntries {
		// No other header may pass for the one that is being followed.
		t := c.ResultType(0)
		c.Returns(cmp.Or(p.read(c.At(), c.Arg(1), t), p.R.UnknownOf(t, c.Frame.Here(), origin.Setting)))
		return append(back, c.State)
	}
	for i, arg := range c.Args {
		if p.see(arg); waitsFor(c, i) {
			p.use(arg)
		}
	}
	log := c.Log
	back = p.Hooks.Leaf(c, back)
	switch {
	case c.Code != nil && c.Code == p.from.fn && p.from.result < len(c.Results):
		c.Results[p.from.result] = p.from.value
	case c.Log != log && c.Log.Kind == trace.Unparsed:
		p.trail.rejected = true
	case advised != nil && len(c.In.Dst) > 0 && role != known.ParseDate && c.ResultType(0).Shape.Numeric():
		p.trail.parsed = true
	}
	return back
}

// waitsFor reports whether a call is sure to take operand i for a length of time.
func waitsFor(c *interp.Call, i int) bool {
	if c.Code != nil || i >= len(c.In.Src) || c.Frame.TypeOf(c.In.Src[i].Type).Shape != sketch.DurationShape {
		return false
	}
	switch c.Callee.Role {
	case known.Sleep, known.After, known.NewTimer, known.ResetTimer, known.AfterFunc, known.Tick, known.NewTicker, known.Sum, known.WithDeadline:
		return true
	}
	return false
}

func (p *probe) Lookup(_ *interp.State, at interp.Point, _ *interp.Record, key *interp.Value, t *sketch.Type) (v, found *interp.Value) {
	if t.Shape == sketch.SliceShape && key.Text == http.CanonicalHeaderKey(key.Text) {
		if v := p.read(at, key, t); v != nil {
			return v, interp.True
		}
	}
	return nil, nil
}

// read returns the advice as a value of type t if the declaration itself asks for it, and otherwise nil.
func (p *probe) read(at interp.Point, key *interp.Value, t *sketch.Type) *interp.Value {
	if p.from != (carrier{}) || !key.Known || !holdsSeconds(key.Text) {
		return nil
	}
	for at.Frame.Caller != nil && !slices.ContainsFunc(at.Frame.Fn.Code, hasHeaderName) {
		at = interp.Point{Frame: at.Frame.Caller, At: at.Frame.Call.At}
	}
	if at.Frame.Caller != nil {
		return nil // that function has a trail of its own
	}
	p.trail.Pos, p.trail.Header = at.At.Pos(), key.Text
	if t.Shape == sketch.SliceShape {
		return p.R.ListOf(effect.AdvisedSeconds)
	}
	return effect.AdvisedSeconds
}

func hasHeaderName(in sketch.Instr) bool {
	return slices.ContainsFunc(slices.Collect(in.Exprs()), namesHeader)
}

// Combine takes the advice for a length of time if it is set against one, and so does Compare.
func (p *probe) Combine(_ *interp.State, _ interp.Point, x, y *interp.Value) {
	if isAdvice(y) {
		x, y = y, x
	}
	if x.Type != nil && x.Type.Shape == sketch.DurationShape && y.From.Has(origin.Unit) && !isAdvice(y) {
		p.use(x)
	}
}

func (p *probe) Compare(st *interp.State, at interp.Point, _ token.Token, x, y *interp.Value) *interp.Value {
	p.Combine(st, at, x, y)
	return nil
}
