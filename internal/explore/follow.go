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
	"github.com/retrylint/retrylint/internal/walk"
)

// This file decides which calls a trial follows, and which of their returns.

func (r *runner) follows(c *call) bool {
	fn, t := c.Code, r.trial
	switch {
	case !r.CanFollow(c):
		return false
	case c.In.Kind == sketch.Go:
		return r.AfterFailure(c.State) && scan.Requeues(fn)
	case fn.Package().Provenance == sketch.Model, t.leadsTo(c):
		return true
	case t.isOperation(c), t.takesForVerdict(c):
		return false
	case c.Env != nil:
		return walk.ClosureMatters(c)
	case !r.IsWithinReach(c), walk.OnlyLogs(c):
		return false
	case r.mayResend(c):
		return true
	case fn.Traits.Has(sketch.Remote|sketch.Delegates) && t.hasOperations() && !bearsOnRetry(c):
		return false
	}
	return r.helperMatters(c)
}

// bearsOnRetry reports whether a helper that reaches remote code is more than another
// operation: it may space the attempts, judge the failure or build the request.
func bearsOnRetry(c *call) bool {
	judges := c.ResultType(0).Shape == sketch.BoolShape && (c.Code.Traits.Has(sketch.Hooks) || scan.TakesError(c.Code))
	paces := c.Code.Traits.Has(sketch.Waits) && !c.Code.Traits.Has(sketch.HTTP) && len(c.Code.Code) <= walk.ShortRoutine/2
	return judges || paces || scan.IsThinWrapper(c.Code) || walk.IsGivenCode(c) || c.IsGiven(origin.Failure) || walk.MakesRequest(c)
}

func (r *runner) helperMatters(c *call) bool {
	const essential = sketch.HTTP | sketch.Waits | sketch.Library | sketch.Random | sketch.Stoppable | sketch.Repeats
	fn, depth := c.Code, c.Frame.Depth+1
	isMessage := func(v *value) bool {
		return v.TypeName() == effect.RequestType.Name || v.TypeName() == effect.ResponseType.Name
	}
	switch {
	case fn.Traits.Has(essential), fn.Traits.Has(sketch.Hooks) && walk.IsGivenCode(c):
		return true
	case c.IsGiven(origin.Failure | origin.Status | origin.Advice), c.Operand(isMessage) != nil:
		return true
	case c.ResultType(0).Shape == sketch.BoolShape && c.Operand((*value).IsNil) != nil:
		return true
	case fn.Traits.Has(sketch.Remote | sketch.Delegates):
		return depth <= walk.DeepestRelay
	case depth > walk.DeepestRoutine, len(fn.Code) > walk.ShortRoutine, walk.OnlyRewritesText(c):
		return false
	case c.ReturnsError() && scan.CallsFallible(fn) && !fn.Traits.Has(sketch.Hooks):
		return false // it is a local operation
	}
	// It may compute a wait, a verdict or a request, or is too short to be worth leaving out.
	shape := c.ResultType(0).Shape
	if len(fn.Code) <= walk.TinyRoutine || shape == sketch.DurationShape || shape == sketch.FloatShape || fn.Traits.Has(sketch.Hooks) {
		return true
	}
	return depth <= 2 && (shape != sketch.ErrorShape || c.IsGiven(origin.Counter))
}

func (r *runner) requeuesLater(c *call) bool {
	f := c.Arg(1)
	return c.Callee.Role == known.AfterFunc && r.AfterFailure(c.State) && f.Kind == interp.Func && f.Target().Code != nil && scan.Requeues(f.Target().Code)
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
	kept, dropped := walk.Sift(returned, func(st *state) bool { return r.failsOtherwise(fr, st, passed) })
	for _, st := range dropped {
		r.trial.noteRejection(fr, st)
	}
	interp.Release(dropped...)
	return kept
}

// failsOtherwise reports whether a state returns an unrelated error. If passed, some
// other state has got over the failure.
func (r *runner) failsOtherwise(fr *frame, st *state, passed bool) bool {
	if len(st.Results) == 0 {
		return false
	}
	t, err := r.trial, st.Results[len(st.Results)-1]
	mayBeError := err.Kind == interp.Unknown && fr.ReturnsError() && (!err.From.Has(origin.Item) || err.Is.Has(interp.Either)) && (st.Hit || t.succeeds)
	isCode := (err.Kind == interp.Number || err.Kind == interp.Text) && fr.ReturnsError() // as a syscall.Errno is
	switch {
	case !r.ReturnsError(st) && !mayBeError && !isCode:
		return false
	case t.op == nil, st.Hit && t.succeeds:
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

// describeFailure takes the unknown fields of an error that a failed attempt returns
// for details of the failure, wherever they come from.
func (r *runner) describeFailure(st *state) {
	if !r.AfterFailure(st) || len(st.Results) == 0 || !r.IsErrorObject(st.Results[len(st.Results)-1]) {
		return
	}
	err := st.Results[len(st.Results)-1]
	for _, e := range r.RecordOf(st, err).Entries {
		if v := e.Value; v.Kind == interp.Text && !v.Known && !v.From.Has(origin.Failure) {
			detail := r.UnknownOf(interp.StringType, effect.Failure.Sym.With(interp.SymOf(e.Name)), origin.Failure)
			r.Poke(st, err, e.Name, detail)
		}
	}
}

// tagFailure marks what a helper makes of the failure: an error that holds some of it,
// or the text of an error. Tests of those are about the failure, as they are out of sight.
func (r *runner) tagFailure(fr *frame, st *state) {
	if !r.AfterFailure(st) || len(st.Results) == 0 {
		return
	}
	holdsFailure := func(e interp.Entry) bool { return e.Value.From.Has(origin.Failure | origin.Status) }
	switch last := &st.Results[len(st.Results)-1]; {
	case (*last).Kind == interp.Text && !(*last).Known && strings.HasSuffix(fr.Fn.Name, ".Error"):
		*last = (*last).Tagged(origin.Failure | origin.Content)
	case r.IsErrorObject(*last) && slices.ContainsFunc(r.RecordOf(st, *last).Entries, holdsFailure):
		*last = (*last).Tagged(origin.Failure)
	}
}

// withFailedSeek narrows the returns of a wrapper's Seek to those that report success and
// have rewound nothing, if there are any. A caller may hand it a reader that cannot seek.
// A Seek that moves a position of its own does rewind.
func (r *runner) withFailedSeek(fr *frame, returned []*state) []*state {
	if fr.Fn.Params != 3 || !strings.HasSuffix(fr.Fn.Name, known.SeekMethod) || r.trial.op == nil || len(fr.Call.Src) != 3 {
		return returned
	}
	if scan.StoresNumber(fr.Fn) {
		for _, st := range returned {
			r.Rewind(st, r.Eval(st, fr.Caller, fr.Call.Src[0]))
		}
	}
	kept, _ := walk.Sift(returned, func(st *state) bool {
		return len(st.Results) != 2 || !st.Results[1].IsNil() || !r.IsSpentStream(st, r.Eval(st, fr.Caller, fr.Call.Src[0]))
	})
	return kept
}
