package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file decides whether to run the code of a call, or to go by its traits, which
// sum up all that it may do.

// How deep calls are followed: at most, for a helper that only passes a remote
// call on, for one that does nothing of note, and as a last resort.
const (
	Deepest        = 9
	DeepestRelay   = 3
	DeepestRoutine = 4
	Shallowest     = 1
)

// The instructions of a short function, and of a tiny one.
const (
	ShortRoutine = 120
	TinyRoutine  = 16
)

// CanFollow reports whether any run may go into the code of a call.
func (r *Runner) CanFollow(c *call) bool {
	cleansUp := c.In.Kind == sketch.Defer && c.Code.Traits.Has(sketch.Remote) // whatever comes of that
	return r.Recursion(c) == nil && !r.isRunning(c) && !cleansUp
}

// IsWithinReach reports whether a helper is near enough to follow, and does its work itself.
func (r *Runner) IsWithinReach(c *call) bool {
	onlyPacks := c.Code.Traits == 0 && c.ReturnsOnly(sketch.StructShape) && scan.IsThinWrapper(c.Code)
	if depth := c.Frame.Depth; depth >= Deepest || depth >= r.Depth && !IsGivenCode(c) && !onlyPacks {
		return false
	}
	return c.ResultType(0).Shape != sketch.ChanShape || !scan.Has(c.Code, sketch.Go)
}

// makesValues reports whether a plain run has a use for the code of a call.
func (r *Runner) makesValues(c *call) bool {
	fn := c.Code
	acts := effect.TraitsOf(c).Has(sketch.Remote) || IsGivenCode(c) && fn.Traits.Has(sketch.Repeats)
	switch {
	case acts && (c.ReturnsError() || len(c.ResultTypes()) == 0) && !MakesRequest(c), OnlyLogs(c), OnlyRewritesText(c):
		return false
	case fn.Package().Provenance == sketch.Model:
		return true
	}
	return c.Frame.Depth < min(r.Depth, DeepestRoutine) && len(fn.Code) <= ShortRoutine
}

// MakesRequest reports whether a call yields an HTTP request.
func MakesRequest(c *call) bool { return c.ResultType(0).Name == effect.RequestType.Name }

// IsGivenCode reports whether a call is handed a function whose code is known.
func IsGivenCode(c *call) bool {
	return c.Operand(func(v *value) bool { return v.Kind == interp.Func }) != nil
}

// OnlyLogs reports whether a call gives nothing, and its code can do nothing but log.
func OnlyLogs(c *call) bool {
	return len(c.ResultTypes()) == 0 && c.Env == nil && c.Code.Traits&^sketch.Logs == 0 && !scan.AnyInstr(c.Code, callsAbstract)
}

func callsAbstract(fn *sketch.Func, in *sketch.Instr) bool {
	return in.Calls() && fn.Package().Callees[in.Callee].Abstract
}

// ClosureMatters reports whether a closure does more than local work that may fail.
func ClosureMatters(c *call) bool {
	if c.Code.Traits&^(sketch.Logs|sketch.Mutates) != 0 || c.Frame == c.Env || !c.ReturnsError() {
		return true
	}
	return c.IsGiven(origin.Failure) || c.Operand((*value).IsNil) != nil || scan.CallsFallible(c.Code)
}

// isRunning reports whether a call is of a function that has led to it. A helper
// that is handed code, or a wrapper, may be applied a few times, but a closure that is
// made anew at each level of a tree would never end.
func (r *Runner) isRunning(c *call) bool {
	const mostLayers = 3
	layers, model := 0, c.Code.Package().Provenance == sketch.Model
	for fr := c.Frame; fr != nil; fr = fr.Caller {
		switch {
		case fr.Fn != c.Code, fr.Caller == nil && r.Trying:
		case model:
			// A model's method may call itself on the policy that it wraps.
			if fr.Env == c.Env && fr.Call == c.In {
				return true
			}
		case fr.Env != c.Env, !c.Code.Recursive && IsGivenCode(c):
			layers++
		default:
			return true
		}
	}
	return layers >= mostLayers
}

// OnlyRewritesText reports whether a helper loops over a text to make others.
// Nothing of those would be visible.
func OnlyRewritesText(c *call) bool {
	isOther := func(id sketch.TypeID) bool { return c.Frame.TypeOf(id).Shape != sketch.StringShape }
	if c.Code.Traits&^sketch.Mutates != 0 || len(c.ResultTypes()) == 0 || slices.ContainsFunc(c.ResultTypes(), isOther) {
		return false
	}
	return c.Operand(func(v *value) bool { return v.Kind == interp.Text && v.Text == interp.Gap }) != nil && scan.Has(c.Code, sketch.Loop)
}
