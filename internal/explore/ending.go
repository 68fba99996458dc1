package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file gathers the evidence on how a site ends: what its function returns, and
// what becomes of the failure, the answer and the response.

// hasEnding reports whether it matters what the site's function does after the site.
func (q *inquiry) hasEnding() bool {
	switch {
	case q.screens:
		return false
	case q.site.Form == trace.ClientSetup:
		return q.op.HTTP // the client hands its last response to the project's handlers
	case q.site.Form.IsCall(), q.loop.Frame != q.Frame:
		return false
	case q.site.Form == trace.Recursion && !scan.EndsInRecursion(q.Fn):
		return false // what the last round returns goes only to the round before
	}
	return q.op.HTTP || q.Fn.Fallible()
}

// runToReturn runs the rest of the site's function, and returns the states at its
// returns. One with no ReturnedAt stands for a way that could not be followed.
func (r *runner) runToReturn(t *trial, f *interp.Flow) []*state {
	const budget = 1_500
	for _, st := range f.States() {
		st.Log = nil
	}
	steps, tick := r.Steps, r.Tick
	t.past, t.panicked = true, nil
	enough := r.Within(budget, func() {
		r.Resume(f.Frame)
		r.Run(f, t.loop.PC+1, int32(len(f.Frame.Fn.Code)))
	})
	r.Resume(f.Frame)
	t.past, r.Steps, r.Tick, r.FreeCounters = false, steps-(budget-r.Steps), tick, t.free
	if !enough || len(f.States()) > len(f.Returned) {
		return slices.Concat(f.Returned, t.panicked, []*state{r.NewState()})
	}
	return f.Returned
}

func (s *study) returnOf(t *trial, st *state) trace.Return {
	r := trace.Return{Events: s.eventsOf(t, st.Log, true)}
	if st.ReturnedAt == nil {
		return r
	}
	r.At, r.Fallible = s.Locate(point{Frame: t.loop.Frame, At: st.ReturnedAt.At}), t.loop.Frame.Fn.Fallible()
	for i, v := range st.Results {
		result := trace.Result{Value: s.valueOf(v), Zero: s.isZero(st, v), Object: v.Kind == interp.Object}
		if slices.Contains(t.unset, v.Sym) {
			result.Zero, result.From = true, 0
		}
		switch st.ReturnedAt.Src[i].Bare().Op {
		case sketch.Nil, sketch.Bool, sketch.Int, sketch.Float, sketch.String, sketch.Struct, sketch.Zero:
			result.Literal = true
		}
		r.Results = append(r.Results, result)
	}
	return r
}

func (r *runner) isZero(st *state, v *value) bool {
	switch v.Kind {
	case interp.Number:
		return v.Equals(0)
	case interp.Text:
		return v.Known && v.Text == ""
	case interp.Object:
		fields := r.RecordOf(st, v)
		return len(fields.Entries) == 0 && fields.Rest == nil
	}
	return v.IsNil()
}

// visitForEnding is told of each instruction.
func (r *runner) visitForEnding(fr *frame, in *sketch.Instr, states []*state) {
	t := r.trial
	if t.op == nil {
		return
	}
	at := point{Frame: fr, At: in.At}
	for _, st := range states {
		switch {
		case st.Hits == 0:
		case t.succeeds:
			if t.isLoopFrame(fr) && !t.past && r.keeps(st, fr, in) {
				st.Note(trace.Keep, at)
			}
		case in.Kind == sketch.Send && len(in.Src) > 0:
			st.Record(interp.Event{Kind: trace.Outlet, At: at, Value: r.Eval(st, fr, in.Src[0])})
		case r.startsGoroutine(fr, in):
			st.Note(trace.Outlet, at)
			r.MayClose(st)
		case t.isLoopFrame(fr) && r.isOutlet(fr, in):
			st.Note(trace.Outlet, at)
		}
	}
}

func (r *runner) startsGoroutine(fr *frame, in *sketch.Instr) bool {
	return in.Kind == sketch.Go || in.Kind == sketch.Call && r.CalleeIn(fr, in.Callee).Role == known.AfterFunc
}

// isOutlet reports whether an instruction may offer something on a channel, calls a
// function value, or does other work whose error counts.
func (r *runner) isOutlet(fr *frame, in *sketch.Instr) bool {
	switch {
	case in.Kind == sketch.Select:
		return slices.ContainsFunc(in.Cases, func(c sketch.Case) bool { return c.Sent != nil })
	case in.Kind != sketch.Call:
		return false
	case in.X != nil && len(in.Src) > 0:
		return true
	case len(in.Dst) == 0, r.CalleeIn(fr, in.Callee).Role == known.ContextErr:
		return false
	}
	last := in.Dst[len(in.Dst)-1]
	return last.Op != sketch.Unknown && (&call{Frame: fr, In: in}).ReturnsError()
}

// noteAssumedVerdict is told of a call whose code has not been run. One that is
// handed the failure and was taken to return nil may well make an error of it.
func (r *runner) noteAssumedVerdict(c *call) {
	if !r.AfterFailure(c.State) || len(c.In.Dst) == 0 || !c.ReturnsError() || known.Standard(c.Callee.Path) {
		return
	}
	if len(c.Results) > 0 && c.Results[len(c.Results)-1].IsNil() && c.IsGiven(origin.Failure|origin.Status) {
		c.Record(interp.Event{Kind: trace.Outlet, At: c.At(), Value: effect.Failure})
	}
}

// keeps reports whether an instruction of the site's loop gives a successful round
// a purpose of its own.
func (r *runner) keeps(st *state, fr *frame, in *sketch.Instr) bool {
	isGiven := func(from origin.Set) bool {
		return slices.ContainsFunc(r.EvalAll(st, fr, in.Src), func(v *value) bool {
			return v.From.Has(from) || slices.ContainsFunc(v.Items(), func(item *value) bool { return item.From.Has(from) })
		})
	}
	switch in.Kind {
	case sketch.Send, sketch.Go:
		return true
	case sketch.Assign:
		dst := in.Dst[0]
		isTally := in.Mark&sketch.Update != 0 && fr.TypeOf(dst.Type).Shape != sketch.DurationShape && !isCompared(r.trial.loop, dst)
		return isTally || dst.Op == sketch.Index || in.Src[0].Op == sketch.Append || in.Mark&sketch.Update != 0 && isGiven(origin.Answer|origin.Clock)
	case sketch.Call:
		if r.trial.op.callIn(fr) == in {
			return isGiven(origin.Counter)
		}
		callee := r.CalleeIn(fr, in.Callee)
		onlyComputes := known.Standard(callee.Path) && len(in.Dst) > 0
		return callee.Role != known.Close && !onlyComputes && isGiven(origin.Answer|origin.Clock)
	}
	return false
}

// isCompared reports whether a loop orders a variable against something, as it does its counter.
func isCompared(l *interp.Loop, v *sketch.Expr) bool {
	return slices.ContainsFunc(l.Code(), func(in sketch.Instr) bool {
		if in.Kind != sketch.Unless || !scan.IsOrdering(in.X) {
			return false
		}
		for e := range in.Exprs() {
			if e.Op == v.Op && e.N == v.N && e.Up == v.Up {
				return true
			}
		}
		return false
	})
}

// noteBesideError is told of result i of an operation that fails. An SDK may give a
// response there, which it lacks after an error of the transport.
func (t *trial) noteBesideError(c *call, i int) {
	if c.Code != nil || !c.ReturnsError() {
		return
	}
	switch v, typ := c.Results[i], c.ResultType(i); {
	case i == 0 && !slices.Contains(t.unset, v.Sym):
		t.unset = append(t.unset, v.Sym)
	case i > 0 && typ.Shape == sketch.PointerShape && strings.HasSuffix(typ.Name, ".Response"):
		if !comparesWithNil(c.Frame, typ) {
			t.sdkResponse, t.responseType = v, typ
		}
	}
}

// comparesWithNil reports whether a frame, or one that leads to it, asks if a value of some type is nil.
func comparesWithNil(fr *frame, t *sketch.Type) bool {
	for ; fr != nil; fr = fr.Caller {
		isTest := func(e *sketch.Expr) bool {
			return e.Op == sketch.Binary && e.Y.Op == sketch.Nil && fr.TypeOf(e.X.Type).Name == t.Name
		}
		if scan.AnyExpr(fr.Fn, isTest) {
			return true
		}
	}
	return false
}

// noteNilUse is told that a field is read of a struct which was made out of sight as rest.
func (r *runner) noteNilUse(st *state, at point, rest *value, f *sketch.Field) {
	t := r.trial
	if t.op == nil {
		return
	}
	switch {
	case rest.IsNil() && rest.Type == effect.ResponseType:
	case t.sdkResponse == nil || rest.Sym != t.sdkResponse.Sym:
		return
	case comparesWithNil(at.Frame, t.responseType):
		return
	}
	// Only net/http never gives a response with an error. With any other operation, a
	// test of the failure may have been for one that has a response, and code that is
	// out of sight may have looked for it.
	neverBoth := t.op.OpensBody && known.Standard(t.op.callee.Path)
	if slices.ContainsFunc(slices.Concat(t.conditions, t.offered), func(c condition) bool { return c.Hook || !neverBoth }) {
		return
	}
	st.Record(interp.Event{Kind: trace.UseNil, At: at, Text: f.Name})
	if t.past {
		panicked := r.NewState()
		panicked.Log = st.Log
		t.panicked = append(t.panicked, panicked)
	}
}

// mayResend reports whether a helper that has led to the failed response is called
// again while that is open. Only running it shows whether the request is the same.
func (r *runner) mayResend(c *call) bool {
	if !c.Hit || r.trial.past || !r.Leaks(c.State) {
		return false
	}
	for fr := r.trial.op.frame; fr != nil; fr = fr.Caller {
		if fr.Fn == c.Code {
			return true
		}
	}
	return false
}

// noteResend is told of what an operation sends that is not the one on trial. The same
// request again is an attempt too, as when it is written out after a new sign-in.
func (r *runner) noteResend(c *call, sent *effect.Sending) {
	if sent == nil || !c.Hit || !r.Leaks(c.State) {
		return
	}
	inputs := lastInputs(c.State)
	wasSent := func(v *value) bool {
		return slices.ContainsFunc(inputs, func(input *value) bool { return input.Sym == v.Sym })
	}
	if wasSent(sent.Method) && wasSent(sent.URL) && wasSent(sent.Body) {
		c.Note(trace.Resend, c.At())
	}
}

// callerTimesOut reports whether a context's end is that of a parameter of the site's
// function, for which a caller in the package passes one with a timeout.
func (s *study) callerTimesOut(end *value) bool {
	if s.Fn.Parent() != nil {
		return false
	}
	for i, v := range s.Fn.Vars[:s.Fn.Params] {
		if s.Frame.TypeOf(v.Type).Shape != sketch.ContextShape {
			continue
		}
		param := s.Eval(s.entry.Clone(), s.Frame, &sketch.Expr{Op: sketch.Local, N: int64(i), Type: v.Type})
		if own := s.Ending(param); own == nil || own.Sym != end.Sym {
			continue
		}
		return slices.ContainsFunc(s.Sight.Users(s.Fn), func(user *sketch.Func) bool {
			return scan.AnyInstr(user, func(fn *sketch.Func, in *sketch.Instr) bool {
				return in.Kind == sketch.Call && fn.Package().Callees[in.Callee].Name == s.Fn.Name && i < len(in.Src) && hasTimeout(fn, in, in.Src[i].Bare())
			})
		})
	}
	return false
}

// hasTimeout reports whether what last sets a variable ahead of its use is a call
// that makes a context with a deadline.
func hasTimeout(fn *sketch.Func, use *sketch.Instr, v *sketch.Expr) bool {
	isVariable := func(dst *sketch.Expr) bool { return dst.Op == sketch.Local && dst.N == v.N && dst.Up == v.Up }
	for _, in := range slices.Backward(fn.Code[:scan.IndexOf(fn, use)]) {
		if v.Op == sketch.Local && slices.ContainsFunc(in.Dst, isVariable) {
			return in.Kind == sketch.Call && fn.Package().Callees[in.Callee].Role == known.WithDeadline
		}
	}
	return false
}
