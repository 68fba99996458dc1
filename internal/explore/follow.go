package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file decides which calls are worth running the code of.

// How deep calls are followed: at most, for a helper that only passes a remote
// call on, for one that does nothing of note, and as a last resort.
const (
	deepest        = 9
	deepestRelay   = 3
	deepestRoutine = 4
	shallowest     = 1
)

// follows decides between running a function's code and going by its traits.
func (m *machine) follows(c *call) bool {
	const (
		essential = sketch.HTTP | sketch.Waits | sketch.Library | sketch.Random | sketch.Stoppable | sketch.Repeats
		short     = 120 // instructions
	)
	fn, depth := c.code, c.frame.depth+1
	if m.isRunning(c) {
		return false
	}
	givenCode := c.operand(func(v *value) bool { return v.kind == callable }) != nil
	if m.trial == nil && m.reply == nil {
		// On the way to a site only the making of values matters.
		acts := (fn.Traits | c.callee.Traits).Has(sketch.Remote) || givenCode && fn.Traits.Has(sketch.Repeats)
		return !c.onlyRewritesText() && !(acts && (c.returnsError() || len(c.resultTypes()) == 0)) &&
			(fn.Package().Model() || depth <= min(m.depth, deepestRoutine) && len(fn.Code) <= short)
	}
	switch {
	case fn.Package().Model(), m.trial.leadsTo(c):
		return true
	case m.trial.isOperation(c), m.trial.takesForVerdict(c), m.trial.isSubject(c.frame) && tries(c.frame.pkg, &c.frame.pkg.Callees[c.in.Callee]):
		return false
	case c.env != nil:
		return fn.Traits&^sketch.Logs != 0 || c.frame == c.env || !c.returnsError() || c.isGiven(fromFailure) || c.operand(isNil) != nil || callsFallible(fn)
	case depth > deepest, depth > m.depth && !givenCode, m.costly[fn] && !c.isGivenAnswer(), c.resultType(0).Shape == sketch.ChanShape && has(fn, sketch.Escape):
		return false
	case fn.Traits.Has(sketch.Remote) && c.yieldsLogText():
		return false
	case m.reply != nil:
		return fn.Traits.Has(sketch.Answers|sketch.HTTP) && !fn.Traits.Has(sketch.Remote)
	case fn.Traits.Has(sketch.Hooks) && len(c.args) == 1 && c.args[0].from.has(fromFailure) && c.resultType(0).Shape == sketch.BoolShape:
		return false // it walks the error, and its name tells as much
	case fn.Traits.Has(sketch.Remote) && !givenCode && m.trial.hasEnough() && !c.mayPace() && !c.judgesError() && !c.isGiven(fromFailure) && (c.resultType(0).Name != requestType.Name || m.depth < deepest):
		return false
	case fn.Traits.Has(essential), givenCode && fn.Traits.Has(sketch.Hooks):
		return true
	case c.isGiven(fromFailure | fromStatus | fromAdvice), c.operand(isMessage) != nil,
		c.resultType(0).Shape == sketch.BoolShape && c.operand(isNil) != nil:
		return true
	case fn.Traits.Has(sketch.Remote):
		return depth <= deepestRelay
	}
	return depth <= deepestRoutine && len(fn.Code) <= short && c.mayDecide() && !c.onlyRewritesText() && !(c.returnsError() && callsFallible(fn))
}

// isRunning reports whether a call is of a function that has led to it. A wrapper
// may be applied a few times, but a closure that is made anew at each level of a
// tree would never end.
func (m *machine) isRunning(c *call) bool {
	const mostLayers = 3
	layers, model := 0, c.code.Package().Model()
	for fr := c.frame; fr != nil; fr = fr.caller {
		switch {
		case fr.fn != c.code:
		case fr.env != c.env && !model:
			layers++
		// A model's method may call itself on the policy that it wraps.
		case fr.env == c.env && (fr.caller != nil || m.trial == nil) && (!model || fr.call == c.in):
			return true
		}
	}
	return layers >= mostLayers
}

// mayPace reports whether a helper that reaches remote code may be there to
// space the attempts: it is named for that, or it calls hooks to say yes or no.
func (c *call) mayPace() bool {
	return c.callee.pauses || c.code.Traits.Has(sketch.Hooks) && len(c.resultTypes()) == 1 && c.resultType(0).Shape == sketch.BoolShape
}

// judgesError reports whether a helper says yes or no to an error. The remote
// code that it reaches is a cure, such as signing in again, and runs only if there is one.
func (c *call) judgesError() bool {
	return c.resultType(0).Shape == sketch.BoolShape && slices.ContainsFunc(c.code.Vars[:c.code.Params], func(v sketch.Var) bool {
		return c.code.Package().Types[v.Type].Shape == sketch.ErrorShape
	})
}

// onlyRewritesText reports whether a helper loops over a text to make others.
// Nothing of those would be visible.
func (c *call) onlyRewritesText() bool {
	isOther := func(id sketch.TypeID) bool { return c.frame.typeOf(id).Shape != sketch.StringShape }
	return c.code.Traits == 0 && len(c.resultTypes()) > 0 && !slices.ContainsFunc(c.resultTypes(), isOther) &&
		c.operand(func(v *value) bool { return v.kind == text && v.text == gap }) != nil && has(c.code, sketch.Loop)
}

// yieldsLogText reports whether a call returns just a text that no instruction
// reads, as the operand of a logging call does.
func (c *call) yieldsLogText() bool {
	return len(c.in.Dst) == 1 && c.resultType(0).Shape == sketch.StringShape && !c.isRead(0)
}

// mayDecide reports whether a function with no traits of note may compute a
// wait, a verdict or a request, or is too short to be worth leaving out.
func (c *call) mayDecide() bool {
	const tiny = 16 // instructions
	t := c.resultType(0)
	return len(c.code.Code) <= tiny || t.Shape == sketch.DurationShape || t.Shape == sketch.FloatShape ||
		c.frame.depth < 2 && (t.Shape != sketch.ErrorShape || c.isGiven(fromCounter))
}

func (c *call) isGivenAnswer() bool {
	return c.operand(func(v *value) bool {
		return v.from.has(fromStatus) || isResponse(v) || v.typeName() == responseType.Name
	}) != nil
}

func has(fn *sketch.Func, kind sketch.Kind) bool {
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return in.Kind == kind })
}

// callsFallible reports whether fn calls something that can fail.
func callsFallible(fn *sketch.Func) bool {
	pkg := fn.Package()
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Call && canFail(pkg, &pkg.Callees[in.Callee])
	})
}

// canFail reports whether a callee may be an operation.
func canFail(pkg *sketch.Package, callee *sketch.Callee) bool {
	n := len(callee.Results)
	switch {
	case callee.Traits.Has(sketch.Remote), tries(pkg, callee):
		return true
	case n == 0 || pkg.Types[callee.Results[n-1]].Shape != sketch.ErrorShape:
		return false
	}
	return callee.Role == known.NoRole && !known.Pure(callee.Path) && callee.Short != "Close" && !known.Serializes(callee.Short) &&
		!known.Pauses(callee.Short) && !known.Logs(callee.Short) && !(n == 1 && known.MakesError(callee.Short))
}

// tries reports whether a callee is like TryLock, which fails with no error.
func tries(pkg *sketch.Package, callee *sketch.Callee) bool {
	if len(callee.Results) != 1 || callee.Traits.Has(sketch.Remote) || !known.Tries(callee.Short) {
		return false
	}
	shape := pkg.Types[callee.Results[0]].Shape
	return shape == sketch.BoolShape || shape == sketch.PointerShape
}

// account marks a function as costly if running it took many steps, besides
// those of functions that are marked already. It is deferred, so that a site
// that has run out of steps gets further the next time.
func (m *machine) account(fn *sketch.Func, executed, charged, operated int) {
	const much = 200
	if fn.Traits.Has(sketch.Remote|sketch.Library|sketch.Waits) || fn.Parent() != nil || fn.Package().Model() || m.operated != operated {
		return
	}
	if own := m.executed - executed - (m.charged - charged); own > much {
		m.costly[fn] = true
		m.charged += own
	}
}
