package explore

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

// The budgets of a site, in steps, besides an allowance for its own length.
const (
	shortRound      = 2_000
	discoveryBudget = 10_000
	siteBudget      = 300_000
	mostOwnRounds   = 400 // the rounds of its own code that a site may take, however long it is
	fewestRounds    = 20  // that the budget must have room for

	mostOperations = 6
)

// A study is the exploring of one candidate.
type study struct {
	*runner
	*candidate
	site *site
	err  error // why it has not been judged

	loop  *interp.Loop
	entry *state // in which the loop is entered

	// All trials start from these, and so make the same objects.
	firstTick interp.Sym
	firstNow  int32

	screens     bool // it is only to tell whether any failure repeats
	found       bool // the operations have been found
	enteredLoop bool // a callback went to a loop, where nothing seemed to fail
	ranFar      bool // some trial has looked for an overflow

	*walk.Locator
	scratch []trace.Event // in which a log is gathered
}

// explore returns the traces of a candidate, or nil if it is a call that leads to no loop.
func (r *runner) explore(c *candidate) *site {
	defer r.RollBack(r.Checkpoint())
	r.NoDefaults, r.UsedDefaults, r.UsedUnsetHook = false, false, false
	s := r.exploreInDepth(c)
	if hasOperations := len(s.site.Operations) > 0; r.UsedDefaults && hasOperations && !s.site.RepeatsAny() || r.UsedUnsetHook && !hasOperations && !c.IsCall() {
		// The project switches the retries off, or leaves the operation to a hook, and its users can set those.
		r.NoDefaults = true
		s = r.exploreInDepth(c)
	}
	if ops := s.site.Operations; !c.IsCall() && slices.ContainsFunc(ops, isUnreached) && !slices.ContainsFunc(ops, isRetried) {
		// The helper that has it among its steps is then tried as a whole.
		if whole := r.study(c, walk.Shallowest, discoveryBudget, false); slices.ContainsFunc(whole.site.Operations, isRetried) || !s.site.RepeatsAny() && whole.site.RepeatsAny() {
			s = whole
		}
	}
	if !s.site.RepeatsAny() && c.In != nil && c.In.Kind == sketch.Loop && scan.HasXor(c.Fn.Code[c.PC:c.In.Target]) {
		s.findXor()
	}
	// A call that only hands a request on has been judged where the loop is.
	if c.IsCall() && (len(s.site.Operations) == 0 && s.site.Unjudged == "" || s.site.Unjudged != "" && !scan.PassesFunc(c.Fn, c.In)) {
		return nil
	}
	return s.site
}

func isUnreached(op *trace.Operation) bool { return len(op.Success.Real.Attempts) == 0 }

// isRetried reports whether some failure of an operation repeats, while its success may leave.
func isRetried(op *trace.Operation) bool {
	return slices.ContainsFunc(op.Success.Real.Exits, func(e trace.Exit) bool { return e.After > 0 }) &&
		slices.ContainsFunc(op.Failures, func(t *trace.Trial) bool { return t.Real.Repeats() })
}

// exploreInDepth follows calls as far as the budget allows. Most loops with
// long rounds are no sites, which shows without following their helpers far.
func (r *runner) exploreInDepth(c *candidate) *study {
	depths := []int{walk.Deepest, walk.DeepestRoutine, walk.Shallowest}
	if !c.IsCall() {
		switch s := r.study(c, walk.Deepest, shortRound, false); {
		case s.err != walk.ErrTooComplex:
			return s
		case s.found:
			depths = depths[1:]
		case c.In == nil || !scan.IsCounted(c.Fn.Code[c.PC:]):
			if s = r.study(c, walk.Shallowest, discoveryBudget, true); s.site.Unjudged == "" && !s.site.RepeatsAny() {
				s.site.Skipped = "its rounds are long, and no failure repeats as far as its own code and its nearest helpers show"
				return s
			}
		}
	}
	var s *study
	for _, depth := range depths {
		steps := discoveryBudget
		if depth == walk.Shallowest {
			steps *= 5 // there is nothing left to fall back on
		}
		if s = r.study(c, depth, steps, false); s.err != walk.ErrTooComplex {
			break
		}
	}
	return s
}

// study explores a candidate, if its operations can be found in so many steps.
func (r *runner) study(c *candidate, depth, steps int, screens bool) *study {
	clear(r.operations)
	s := &study{runner: r, candidate: c, site: blank(c), screens: screens}
	s.Locator = r.NewLocator(s.isOwn)
	if s.err = r.within(steps+4*sizeOf(c), depth, s.run); s.err != nil {
		s.site = blank(c)
		s.site.Unjudged = s.err.Error()
	}
	return s
}

func (s *study) run() {
	before := s.Steps
	ops := s.discover(false)
	if len(ops) == 0 && s.site.Form == trace.Callback && s.enteredLoop {
		ops = s.discover(true)
	}
	if s.found = true; len(ops) == 0 {
		s.site.Skipped = "it reaches no call that can fail"
		return
	}
	oneRound := before - s.Steps
	if s.Steps = max(siteBudget, mostOwnRounds*sizeOf(s.candidate)); s.Depth > walk.Shallowest {
		s.Spend(fewestRounds * oneRound) // it is better to learn now that there is no room
		s.Steps += fewestRounds * oneRound
	}
	s.site.Start, s.site.Loop = s.Locate(startOf(s.candidate)), s.Locate(s.loop.At())
	if helper := s.helperOf(s.loop); helper != nil && s.site.Form.IsCall() {
		s.site.Helper = helper.Site
	}
	s.tryAll(ops)
	if !s.site.RepeatsAny() && scan.IsRoundTripper(s.Fn.Outermost()) {
		// It may repeat only the safe methods.
		s.Rewrite(s.entry, func(v *value) *value {
			if v == effect.AnyMethod {
				return interp.TextOf(http.MethodGet)
			}
			return v
		})
		s.site.Operations = nil
		s.tryAll(ops)
	}
	if !s.site.RepeatsAny() && s.site.Form == trace.Callback && s.site.Library != "" {
		// The callback may learn of the failure from a helper's verdict alone.
		s.tryAll(slices.DeleteFunc(s.discover(true), func(op *operation) bool { return slices.Contains(ops, op) }))
	}
}

// startOf returns where the candidate stands.
func startOf(c *candidate) point {
	if c.In == nil {
		return point{Frame: c.Frame, At: c.Fn.Code[0].At}
	}
	return point{Frame: c.Frame, At: c.In.At}
}

func (s *study) tryAll(ops []*operation) {
	ops = slices.DeleteFunc(slices.Clone(ops), func(op *operation) bool {
		return s.site.Form == trace.Callback && s.isUnheard(op) || s.isDiscarded(op) || s.plainlyLeaves(op)
	})
	if len(ops) == 0 {
		s.site.Skipped = "each failure plainly leaves it, or goes unheard"
	}
	if more := len(ops) - mostOperations; more > 0 {
		ops, s.site.Skipped = ops[:mostOperations], fmt.Sprintf("the %d nearest operations were tried, and %d more were not", mostOperations, more)
	}
	for i, op := range ops {
		share := s.Steps * 3 / 4 // a trial that has begun goes past it
		if i < len(ops)-1 {
			share = s.Steps / 2
		}
		s.site.Operations = append(s.site.Operations, s.try(op, share))
		if s.screens && s.site.RepeatsAny() {
			return
		}
		if i < len(ops)-1 && s.Steps < siteBudget/8 {
			s.site.Skipped = tooDear
			return
		}
	}
}

const tooDear = "its rounds are long, so that there was no room for every failure"

// plainlyLeaves reports whether the site's own call on the way to op is one for
// which alone the site would not have been run.
func (s *study) plainlyLeaves(op *operation) bool {
	in := op.callIn(s.Frame)
	if s.IsCall() || s.loop.Frame != s.Frame || in == nil || in.Kind != sketch.Call || len(in.Dst) == 0 {
		return false
	}
	pkg, end := s.Frame.Pkg, scan.LastRecursion(s.Fn)
	if s.In != nil {
		if end = s.In.Target; scan.IsPacedCount(s.Fn, s.loop.Code()) {
			return false
		}
	}
	yieldsError := pkg.Types[in.Dst[len(in.Dst)-1].Type].Shape == sketch.ErrorShape
	return yieldsError && !scan.MayRecurse(s.Fn, in) && !scan.MayFailByStatus(pkg, in) && scan.FailureLeaves(s.Fn, scan.IndexOf(s.Fn, in), end)
}

// isDiscarded reports whether a helper on the way to op drops all that comes of it.
func (s *study) isDiscarded(op *operation) bool {
	for fr, in := op.frame, op.in; fr != nil && !s.isOwn(fr); fr, in = fr.Caller, fr.Call {
		if in.Kind == sketch.Call && len(in.Dst) == 0 && (&call{Frame: fr, In: in}).ReturnsError() {
			return true
		}
	}
	return false
}

// isUnheard reports whether the failure of op ends in a helper that returns
// nothing, and leaves no error behind.
func (s *study) isUnheard(op *operation) bool {
	for fr := op.frame; fr != nil && fr.Call != nil && !s.isOwn(fr) && !scan.StoresError(fr.Fn); fr = fr.Caller {
		if fr.Env == nil && fr.Call.Kind == sketch.Call && len(fr.Caller.Pkg.Callees[fr.Call.Callee].Results) == 0 {
			return true
		}
	}
	return false
}

// helperOf returns the outermost site that lies on the way from this one to a loop.
func (s *study) helperOf(l *interp.Loop) *site {
	var helper *site
	in := l.Head
	for fr := l.Frame; fr != s.Frame && fr != nil; in, fr = fr.Call, fr.Caller {
		if fr.InModel() {
			continue
		}
		for _, other := range s.explorer.sitesOf(fr.Fn.Outermost()) {
			if other.fn == fr.Fn && (other.in == in || other.in == nil && l.Head == nil) && other.Form != trace.Through {
				helper = other
			}
		}
	}
	return helper
}

// isOwn reports whether a frame runs the site's own code.
func (s *study) isOwn(fr *frame) bool {
	if s.loop != nil && fr == s.loop.Frame || fr == s.Frame {
		return true
	}
	return fr.Env != nil && fr.Fn.Outermost() == s.Fn.Outermost()
}

// findXor looks for a power written as XOR in the waits of a loop that need
// not be a retry at all.
func (s *study) findXor() {
	if s.entry == nil {
		return
	}
	s.within(discoveryBudget+4*sizeOf(s.candidate), walk.DeepestRelay, func() {
		s.play(&trial{outcome: outcome{succeeds: true}, loop: s.loop, own: s.isOwn})
		states := []*state{s.entry.Clone()}
		for range 2 {
			states, _ = s.Round(s.loop, states)
			for _, st := range states {
				for e := range st.Log.Backward() {
					if e.Kind == trace.Wait && e.Value.Slip() != nil && e.Value.Slip().Kind == trace.Xor {
						s.site.Slips = []trace.Slip{*s.slipOf(e.Value)}
					}
				}
			}
		}
	})
}
