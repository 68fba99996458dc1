package explore

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file records the steps by which a round turns to other work or another server,
// or lets its delay grow, where comparing the inputs of two attempts would not show it.

// noteChoice is told of a call in the loop's own function.
func (r *runner) noteChoice(st *state, fr *frame, in *sketch.Instr) {
	t, at := r.trial, point{Frame: fr, At: in.At}
	callee := r.CalleeIn(fr, in.Callee)
	if t.op == nil || r.Code.ProvenanceOf(callee.Path+".") == sketch.Model || callee.Role != known.NoRole {
		return
	}
	if t.op.callIn(fr) == in {
		if !st.Hit && in.X == nil && !t.free && slices.ContainsFunc(r.EvalAll(st, fr, in.Src), func(v *value) bool { return isOffset(v, st) }) {
			st.Note(trace.Take, at)
		}
		return
	}
	if !st.Hit && len(in.Dst) > 0 && slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return r.isListOfTried(st, fr, e) }) {
		st.Note(trace.Take, at)
	}
	// A site that asks a provider for a server, and tells it of the failure, gets another.
	if !callee.Method || len(in.Src) == 0 || known.Standard(callee.Path) {
		return
	}
	provider, shape := r.Eval(st, fr, in.Src[0]).Sym, sketch.OtherShape
	if len(callee.Results) > 0 {
		shape = fr.TypeOf(callee.Results[0]).Shape
	}
	givesThing := shape == sketch.StringShape || shape == sketch.PointerShape
	switch {
	case st.Hit && callee.Traits.Has(sketch.Mutates) && slices.ContainsFunc(in.Src[1:], func(e *sketch.Expr) bool { return r.isIndexFrom(provider, st, fr, e) }):
		st.Note(trace.Take, at)
		st.Note(trace.Pick, at)
	case shape.Numeric(), in.Src[0].Op == sketch.Local && in.Src[0].N == 0: // the site's own receiver serves for much else
	case !st.Hit && givesThing:
		t.asked = append(t.asked, provider)
	case st.Hit && !givesThing && slices.Contains(t.asked, provider) && (callee.Abstract || callee.Traits.Has(sketch.Mutates)):
		st.Note(trace.Take, at)
		st.Note(trace.Pick, at)
	}
}

// isIndexFrom reports whether e is a plain number that each round gets from a method of the provider.
func (r *runner) isIndexFrom(provider interp.Sym, st *state, fr *frame, e *sketch.Expr) bool {
	if e.Op != sketch.Local || e.Up > 0 || fr.TypeOf(e.Type).Shape != sketch.IntShape || fr.Fn.Vars[e.N].First <= r.trial.loop.PC {
		return false
	}
	source := &fr.Fn.Code[fr.Fn.Vars[e.N].First]
	return source.Kind == sketch.Call && len(source.Src) == 1 && source != r.trial.op.callIn(fr) && r.Eval(st, fr, source.Src[0]).Sym == provider
}

// isOffset reports whether a number moves on by more than a count of attempts does.
func isOffset(v *value, st *state) bool {
	return v.Kind == interp.Number && v.From.Has(origin.Counter) && !v.IsDuration() && v.Hi > float64(st.Hits+1)
}

func (r *runner) isListOfTried(st *state, fr *frame, e *sketch.Expr) bool {
	return e.Op == sketch.Local && isListOfThings(fr, e.Type) && r.Eval(st, fr, e).From.Has(origin.Counter)
}

func isListOfThings(fr *frame, id sketch.TypeID) bool {
	t := fr.TypeOf(id)
	elem := fr.TypeOf(t.Elem).Shape
	return t.Shape == sketch.SliceShape && (elem == sketch.StringShape || elem == sketch.PointerShape || elem == sketch.StructShape)
}

// noteAssignment is told of an assignment of one value.
func (r *runner) noteAssignment(st *state, fr *frame, in *sketch.Instr) {
	t, src, dst, at := r.trial, in.Src[0], in.Dst[0], point{Frame: fr, At: in.At}
	switch {
	case in.Mark&sketch.Update != 0, setsFirstDelay(fr, dst):
		r.noteGrowth(st, fr, in)
	case src.Op == sketch.Slice && isListOfThings(fr, src.Type):
		// A worker drops the head of its queue.
		putsBack := dst.Op == sketch.Index || dst.Op == src.X.Op && dst.N == src.X.N
		if putsBack && r.Eval(st, fr, src).From.Has(origin.Item) {
			st.Note(trace.Take, at)
		}
	case !t.isLoopFrame(fr):
	case src.Op == sketch.FieldOf && dst.Op == sketch.Local && src.X.Op == sketch.Local && src.X.N == dst.N && src.X.Up == dst.Up:
		st.Note(trace.Take, at) // a step along a linked list
	case src.Op == sketch.Index && r.picksByCounter(st, fr, src):
		st.Note(trace.Take, at)
	case src.Op == sketch.Append && r.AfterFailure(st):
		wasGiven := func(item *value) bool {
			return item.Kind == interp.Text && slices.ContainsFunc(lastInputs(st), func(input *value) bool { return input.Sym == item.Sym })
		}
		if slices.ContainsFunc(r.Eval(st, fr, src.Y).Items(), wasGiven) {
			st.Note(trace.Take, at) // it lists the name as tried
		}
	}
}

// picksByCounter reports whether an element of a list of things is chosen by the number of the round.
func (r *runner) picksByCounter(st *state, fr *frame, index *sketch.Expr) bool {
	shape := fr.TypeOf(index.Type).Shape
	if shape.Numeric() || shape == sketch.ErrorShape || fr.TypeOf(index.X.Type).Shape != sketch.SliceShape {
		return false
	}
	from := r.Eval(st, fr, index.Y).From
	return from.Has(origin.Counter) && !from.Has(origin.Pick|origin.Random)
}

// noteGrowth records that a variable is multiplied, or that a backoff object moves on
// to its next wait.
func (r *runner) noteGrowth(st *state, fr *frame, in *sketch.Instr) {
	t, dst := r.trial, in.Dst[0]
	if t.free || len(r.Loops) != 1 {
		return
	}
	var via interp.Cell
	switch {
	case dst.Op == sketch.Local && multiplies(in.Src[0]):
		via = r.CellOfLocal(fr, dst)
	case dst.Op != sketch.FieldOf || t.isLoopFrame(fr) || !yieldsDuration(fr):
		return
	}
	old, now := r.Eval(st, fr, dst), r.Eval(st, fr, in.Src[0])
	if via != 0 || old.Known && now.Known && now.Hi > old.Hi {
		st.Record(interp.Event{Kind: trace.Grow, At: point{Frame: fr, At: in.At},
			Value: &value{Kind: interp.Number, Sym: old.Sym, Known: old.Known, From: old.From, Lo: old.Hi, Hi: now.Hi, Via: via}})
	}
}

// setsFirstDelay reports whether dst is a duration in a backoff object, which the same
// function also computes from itself.
func setsFirstDelay(fr *frame, dst *sketch.Expr) bool {
	if dst.Op != sketch.FieldOf || fr.TypeOf(dst.Type).Shape != sketch.DurationShape {
		return false
	}
	return slices.ContainsFunc(fr.Fn.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Assign && in.Mark&sketch.Update != 0 && in.Dst[0].Op == sketch.FieldOf && in.Dst[0].N == dst.N
	})
}

// yieldsDuration reports whether a frame, or the one that has called it, returns a duration.
func yieldsDuration(fr *frame) bool {
	yields := func(fr *frame) bool {
		if fr == nil || fr.Call == nil || fr.Call.Kind != sketch.Call {
			return false
		}
		results := fr.Caller.Pkg.Callees[fr.Call.Callee].Results
		return len(results) > 0 && fr.Caller.TypeOf(results[0]).Shape == sketch.DurationShape
	}
	return yields(fr) || yields(fr.Caller)
}

// multiplies reports whether e multiplies by a small constant.
func multiplies(e *sketch.Expr) bool {
	const largest = 10
	small := func(e *sketch.Expr) bool { return e.Op == sketch.Float || e.Op == sketch.Int && e.N <= largest }
	switch e.Op {
	case sketch.Convert:
		return multiplies(e.X)
	case sketch.Min:
		return slices.ContainsFunc(e.Args, multiplies)
	case sketch.Binary:
		return e.Operator() == token.SHL && small(e.Y) || e.Operator() == token.MUL && (small(e.X) || small(e.Y))
	}
	return false
}

// noteStore is told of a store to anything but a variable.
func (r *runner) noteStore(st *state, fr *frame, dst *sketch.Expr, v *value) {
	at := point{Frame: fr, At: fr.Instr().At}
	switch dst.Op {
	case sketch.FieldOf:
		if x := r.Eval(st, fr, dst.X); x.Kind == interp.Unknown {
			if r.AfterFailure(st) && x.Is.Has(interp.Listed) && v.Kind == interp.Bool && r.trial.op.frame.IsUnder(fr) {
				st.Note(trace.Pick, at) // it marks as bad the server that it has picked from a list
			}
			r.Keep(st, v)
			st.Record(interp.Event{Kind: trace.Write, At: at, Value: v})
		}
	case sketch.Index:
		set := fr.TypeOf(dst.X.Type)
		elem := fr.TypeOf(set.Elem).Shape
		isSet := set.Shape == sketch.MapShape && (elem == sketch.BoolShape || elem == sketch.StructShape)
		if isSet && r.Fails && r.trial.isLoopFrame(fr) && !r.Eval(st, fr, dst.Y).Known {
			st.Note(trace.Take, at) // it marks something as tried
		}
	default:
		st.Record(interp.Event{Kind: trace.Write, At: at, Value: v})
	}
}

// noteScale records what the advice amounts to when it is set against a duration,
// after which it can no longer be told from that.
func noteScale(st *state, at point, x, y *value) {
	if y.From.Has(origin.Advice) {
		x, y = y, x
	}
	if !x.From.Has(origin.Advice) || !x.Exact() || x.Type == nil || x.Type.Shape != sketch.DurationShape || !y.From.Has(origin.Unit|origin.Setting) {
		return
	}
	st.Record(interp.Event{Kind: trace.Scale, At: at, Value: x})
	if y.Is.Has(interp.LibraryDefault) && y.Hi < x.Lo {
		st.Record(interp.Event{Kind: trace.Clip, At: at, Value: y})
	}
}

// tagChange tags what has changed in a round of the site's own loop.
func (t *trial) tagChange(st *state, d interp.Difference) *value {
	old, v := d.Old, d.New
	if walks(old, v) && (t.isLoopFrame(d.Frame) || wasGiven(st, d.Field)) {
		st.Note(trace.Take, t.loop.At())
	}
	switch {
	case old == nil && v.Kind != interp.Number:
		return v
	case old != nil && old.Hi == v.Hi && len(old.Items()) == len(v.Items()) && !v.Is.Has(interp.Grown):
		return v
	case v.Kind == interp.List || v.Is.Has(interp.Grown): // its length is a count
	case v.Kind != interp.Number || v.From.Has(origin.Clock|origin.Status|origin.Failure|origin.Answer):
		return v
	}
	return v.Tagged(origin.Counter)
}

// walks reports whether a text has moved on by itself, as a path does to its parent.
func walks(old, v *value) bool {
	const byOthers = origin.Progress | origin.Status | origin.Advice | origin.Random | origin.Clock | origin.Unseen
	if old == nil || old.Kind != interp.Text || v.Kind != interp.Text {
		return false
	}
	return !old.Known && !v.Known && !v.From.Has(byOthers) && !v.Is.Has(interp.Either)
}

// wasGiven reports whether the text of a field went into the last attempt.
func wasGiven(st *state, field string) bool {
	return field != "" && slices.ContainsFunc(lastInputs(st), func(v *value) bool { return v.Kind == interp.Text && v.Name == field })
}
