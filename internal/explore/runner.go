package explore

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// A runner makes the trials of one declaration's candidates.
type runner struct {
	*walk.Runner
	explorer *explorer

	operations map[operationKey]*operation
	trial      *trial // the one being played
}

func (x *explorer) newRunner() *runner {
	return &runner{explorer: x, Runner: x.NewRunner(), operations: map[operationKey]*operation{}}
}

// approach gives each candidate of a declaration the state in which it is reached from st.
func (r *runner) approach(decl *sketch.Func, st *state, candidates []*candidate) {
	if err := r.Approach(decl, st, candidates); err != nil {
		r.explorer.giveUp(decl, err.Error())
	}
}

// play sets the scene for a trial.
func (r *runner) play(t *trial) {
	r.trial, r.Hooks, r.FreeCounters = t, &hooks{walk.Hooks{R: r.Runner}, r}, t.free
	r.Scene = effect.Scene{Trying: true, Fails: !t.succeeds, Status: t.status, Dated: t.dated, Cancelled: t.cancelled, Lasting: t.op == nil}
}

// rest ends the scene of a trial.
func (r *runner) rest() {
	r.trial, r.Hooks, r.FreeCounters, r.Scene = nil, walk.Hooks{R: r.Runner}, false, effect.Scene{}
}

// within is Try, for code that plays trials.
func (r *runner) within(steps, depth int, f func()) error {
	defer r.rest()
	return r.Try(steps, depth, f)
}

// hooks are the interp.Hooks of a trial.
type hooks struct {
	walk.Hooks
	r *runner
}

func (h *hooks) Visit(fr *frame, in *sketch.Instr, states []*state) bool {
	r := h.r
	r.visitForEnding(fr, in, states)
	switch t := r.trial; {
	case in.Kind == sketch.Assign && len(in.Src) == 1:
		for _, st := range states {
			r.noteAssignment(st, fr, in)
		}
	case !t.isLoopFrame(fr):
	case in.Kind == sketch.Call:
		for _, st := range states {
			r.noteChoice(st, fr, in)
		}
	case in.Kind == sketch.Jump && in.Mark&sketch.Turn != 0:
		for _, st := range states {
			st.Note(trace.Turn, point{Frame: fr, At: in.At})
		}
	case in.Kind == sketch.Exit:
		for _, st := range states {
			t.noteExit(r.Machine, st).fatal = true
		}
	}
	return true
}

// Bits of the N of a Branch event, besides effect.Forked.
const ordering = 2

// negated marks a Branch event that tests the opposite of what the source says.
const negated = 4

func (h *hooks) Test(st *state, at point, test *value) (yes, no *state) {
	r, t, fr := h.r, h.r.trial, at.Frame
	ways := st.Ways(test)
	aboutFailure := !test.Known && test.From.Has(origin.Failure)
	if ways == trace.BothWays && aboutFailure {
		holds := r.meets(test, at)
		if t.status != 0 && test.From.Has(origin.Length) && test.From.Has(origin.Unseen) {
			holds = !holds // the test is that a header is empty, and the condition that it is there
		}
		ways = trace.WayOf(holds != test.Not)
	}
	yes, no = st.Fork(test, ways)

	e := interp.Event{Kind: trace.Branch, At: at, Value: test}
	varies := ways == trace.BothWays && test.From.Has(origin.Varying)
	if ways == trace.BothWays {
		e.N = effect.Forked
	}
	own := t.own(fr)
	if in := fr.Instr(); own && in.Kind == sketch.Unless && scan.IsOrdering(in.X) {
		e.N |= ordering
	}
	if in := fr.Instr(); in.Kind == sketch.Unless && in.X.Op == sketch.Unary && in.X.Operator() == token.NOT {
		e.N |= negated
	}
	if own && len(r.Loops) <= 1 && mayBeLimit(fr.Instr(), test) && (leaves(fr, fr.PC+1) || leaves(fr, fr.Instr().Target)) {
		e.N |= effect.Guards
	}
	recorded := own || aboutFailure || test.Inner != nil || test.From.Has(origin.Content) || varies && t.mayEndBy(test, fr)
	for _, next := range [...]*state{no, yes} {
		if e.Ways = trace.WayOf(next == yes); next == nil || !recorded && !varies {
			continue
		}
		log := next.Log
		if event := next.Record(e); varies {
			next.Cause = event
		}
		if !recorded {
			next.Log = log
		}
	}
	return yes, no
}

// mayBeLimit reports whether an instruction orders two numbers, or tests
// something that is made in each round.
func mayBeLimit(in *sketch.Instr, test *value) bool {
	if in.Kind != sketch.Unless {
		return false
	}
	return test.Born != 0 || scan.IsOrdering(in.X)
}

// leaves reports whether going on to next ends the loop or the recursion that a frame is in.
func leaves(fr *frame, next int32) bool {
	fn := fr.Fn
	if fn.Recursive {
		return !fn.Reaches(next, 0, int32(len(fn.Code)), func(in *sketch.Instr) bool { return in == fr.Instr() || scan.MayRecurse(fn, in) })
	}
	return fn.LeavesLoop(fr.PC, next)
}

func (h *hooks) Loop(f *interp.Flow, l *interp.Loop, states []*state) {
	r := h.r
	if !r.IsVisibleIterator(states[0], l) {
		f.Include(r.iterate(l, states))
		return
	}
	r.RangeOverFunc(f, l, states, func(body *interp.Flow) {
		for _, st := range body.States() {
			r.trial.noteExit(r.Machine, st)
		}
	})
}

func (h *hooks) Enter(l *interp.Loop, states []*state) *interp.Flow { return h.r.iterate(l, states) }

// Resolve takes, of an interface's implementations, the one that leads to the operation.
func (h *hooks) Resolve(c *call) []interp.Target {
	h.r.takeSecondTry(c)
	return h.r.FindCode(c, h.r.trial.runs)
}

func (h *hooks) Follows(c *call) bool { return h.r.follows(c) }

func (h *hooks) Leaf(c *call, back []*state) []*state {
	r := h.r
	if l := r.Recursion(c); l != nil && (c.In.Kind == sketch.Call || r.AfterFailure(c.State)) {
		r.recurse(l, c)
		return back
	}
	switch {
	case r.requeuesLater(c):
		return r.runLater(c, back)
	case r.isOperation(c):
		r.operate(c)
		if r.trial.isOperation(c) {
			return append(back, c.State)
		}
		return r.Interruptible(c, r.AfterFailure(c.State), back)
	}
	back = r.World.Call(c, back)
	r.noteAssumedVerdict(c)
	return back
}

func (h *hooks) Returned(fr *frame, states []*state) []*state {
	h.r.discoverHidden(fr, states)
	for _, st := range states {
		h.r.tagFailure(fr, st)
	}
	states = h.r.withFailedSeek(fr, h.r.withoutUnrelatedErrors(fr, states))
	if t := h.r.trial; t.op != nil && t.isWorkings(fr) {
		for _, st := range states {
			h.r.describeFailure(st)
		}
		// How an attempt was put together seldom bears on what follows it.
		return h.r.JoinByResults(states)
	}
	return states
}

func (h *hooks) Field(st *state, at point, rest *value, f *sketch.Field, t *sketch.Type) *value {
	h.r.noteNilUse(st, at, rest, f)
	return h.Hooks.Field(st, at, rest, f, t)
}

func (h *hooks) Lookup(st *state, at point, m *interp.Record, key *value, t *sketch.Type) (v, found *value) {
	r := h.r
	if v, found = r.LookupHeader(st, at, m, key, t); v != nil || !key.From.Has(origin.Status|origin.Failure) {
		return v, found
	}
	// A table of statuses is a test of each.
	for _, e := range m.Entries {
		if e.Key != nil && e.Key.Kind == interp.Number && r.Compare(st, at, token.EQL, key, e.Key.Flagged(interp.Listed)).IsTrue() {
			return e.Value, interp.True
		}
	}
	if m.Rest == nil || !key.From.Has(origin.Status) {
		return nil, nil
	}
	const unseenVerdict = origin.Failure | origin.Unseen
	return r.Derive(t, 0, m.Rest, key).Tagged(unseenVerdict), r.Derive(interp.BoolType, 1, m.Rest, key).Tagged(unseenVerdict)
}

func (h *hooks) Compare(st *state, at point, op token.Token, x, y *value) *value {
	return h.r.compare(st, at, op, x, y)
}

func (h *hooks) IsType(x *value, t *sketch.Type) *value {
	switch r := h.r; {
	case t.Unwraps && x.From.Has(origin.Failure) && x.Kind != interp.Object:
		return interp.False // the failure stands for all that it may wrap
	case x.Kind != interp.SomeError:
		return h.Hooks.IsType(x, t)
	case r.cannotReturn(t), x == effect.WrappedFailure && !t.Shape.Abstract() && t.Name != "net/url.Error":
		return interp.False
	default:
		test := r.TestOfType(x, t)
		if test.From &^= origin.Unseen; test.Is.Has(interp.Declared) {
			test.Name = "" // what the project calls it says nothing
		}
		return test
	}
}

// Reread lets the free run find that another goroutine has lowered a flag.
func (h *hooks) Reread(st *state, key, owner string, t *sketch.Type, v *value) *value {
	r := h.r
	if !r.Fails || st.Hits == 0 || r.trial.past || v.From.Has(origin.Counter) || key != "" && !r.Sight.HasSeveralWriters(key, owner) {
		return v
	}
	if r.trial.usesCount = true; !r.trial.free {
		return v
	}
	return r.UnknownOf(t, interp.SymOf(key).With(r.Tick), origin.Shared)
}

func (h *hooks) Combine(st *state, at point, x, y *value) { noteScale(st, at, x, y) }

func (h *hooks) Store(st *state, fr *frame, dst *sketch.Expr, v *value) {
	if dst.Op != sketch.Local && dst.Op != sketch.Unknown {
		h.r.noteStore(st, fr, dst, v)
	}
}
