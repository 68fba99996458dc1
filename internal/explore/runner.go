package explore

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A runner is a machine, with all that its hooks need to know.
type runner struct {
	*explorer
	effect.World

	depth      int // how deep calls are followed
	operations map[operationKey]*operation

	// With noDefaults, a value that callers can set is unknown.
	noDefaults, usedDefaults, usedUnsetHook bool

	approaching *approach // on the way to the candidates
	trial       *trial    // while a candidate is run
	reply       *reply    // while a handler is run
	probe       *probe    // while a delay function, or a caller of one, is run
}

func (x *explorer) newRunner(m *interp.Machine) *runner {
	r := &runner{explorer: x, World: effect.World{Machine: m}, operations: map[operationKey]*operation{}}
	m.Hooks = hooks{r}
	return r
}

// play sets the scene for a trial, or with nil for no trial.
func (r *runner) play(t *trial) {
	r.trial, r.Scene, r.FreeCounters = t, effect.Scene{Serving: r.reply != nil}, false
	if t != nil {
		r.FreeCounters = t.free
		r.Scene = effect.Scene{Trying: true, Fails: !t.succeeds, Status: t.status, Dated: t.dated, Cancelled: t.cancelled, Lasting: t.op == nil}
	}
}

// hooks are the interp.Hooks of a runner.
type hooks struct{ r *runner }

func (h hooks) Visit(fr *frame, in *sketch.Instr, states []*state) bool {
	r := h.r
	r.visitForEnding(fr, in, states)
	switch t := r.trial; {
	case r.approaching != nil && fr.Caller == nil:
		return r.visitOnTheWay(fr, in, states)
	case t == nil:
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

func (h hooks) Test(st *state, at point, test *value) (yes, no *state) {
	r, t, fr := h.r, h.r.trial, at.Frame
	if t == nil {
		if fr.Caller == nil && (r.approaching != nil || r.reply != nil || r.probe != nil) && testsError(fr.Pkg, fr.Instr()) {
			test = r.UnknownOf(interp.BoolType, fr.Here(), origin.Setting) // a site, a refusal or a wait may lie behind any error
		}
		return st.Fork(test, st.Ways(test))
	}
	ways := st.Ways(test)
	aboutFailure := !test.Known && test.From.Has(origin.Failure)
	if ways == trace.BothWays && aboutFailure {
		ways = trace.WayOf(r.meets(test, at) != test.Not)
	}
	yes, no = st.Fork(test, ways)

	e := interp.Event{Kind: trace.Branch, At: at, Value: test}
	varies := ways == trace.BothWays && test.From.Has(origin.Varying)
	if ways == trace.BothWays {
		e.N = effect.Forked
	}
	own := t.own(fr)
	if in := fr.Instr(); own && in.Kind == sketch.Unless && isOrdering(in.X) {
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
	return test.Born != 0 || isOrdering(in.X)
}

// leaves reports whether going on to next ends the loop or the recursion that a frame is in.
func leaves(fr *frame, next int32) bool {
	fn := fr.Fn
	if fn.Recursive {
		return !fn.Reaches(next, 0, int32(len(fn.Code)), func(in *sketch.Instr) bool { return in == fr.Instr() || mayRecurse(fn, in) })
	}
	return fn.LeavesLoop(fr.PC, next)
}

func (h hooks) Loop(f *interp.Flow, l *interp.Loop, states []*state) {
	switch r := h.r; {
	case r.approaching != nil && l.Frame.Caller == nil && !setsOptions(l):
		r.anyRound(f, l, states)
	case r.isVisibleIterator(states[0], l):
		r.RangeOverFunc(f, l, states, func(body *interp.Flow) {
			for _, st := range body.States() {
				r.trial.noteExit(r.Machine, st)
			}
		})
	default:
		f.Include(r.iterate(l, states))
	}
}

// setsOptions reports whether a loop does no more than call each function of a list.
func setsOptions(l *interp.Loop) bool {
	const few = 8 // instructions
	code := l.Code()
	return l.OverItems() && len(code) <= few && code[3].Kind == sketch.Call && code[3].X != nil && len(code[3].Src) == 1
}

func (r *runner) isVisibleIterator(st *state, l *interp.Loop) bool {
	return l.Head != nil && l.Head.X != nil && r.IteratorCall(st, l).Code != nil && len(r.Loops) < deepest
}

func (h hooks) Enter(l *interp.Loop, states []*state) *interp.Flow { return h.r.iterate(l, states) }

func (h hooks) Select(f *interp.Flow, in *sketch.Instr, st *state) { h.r.Select(f, in, st) }

func (h hooks) Send(st *state, at point, ch, v *value) { h.r.Send(st, at, ch, v) }

func (h hooks) Resolve(c *call) []interp.Target { return h.r.resolve(c) }

func (h hooks) Follows(c *call) bool {
	return h.r.Recursion(c) == nil && (h.r.probe.leadsDown(c) || h.r.follows(c))
}

func (h hooks) Leaf(c *call, back []*state) []*state {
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
		if r.trial != nil && r.trial.isOperation(c) {
			return append(back, c.State)
		}
		return r.Interruptible(c, r.AfterFailure(c.State), back)
	}
	back = r.World.Call(c, back)
	r.noteAssumedVerdict(c)
	r.reply.noteCall(c)
	r.probe.noteCall(c)
	return back
}

func (h hooks) Returned(fr *frame, states []*state) []*state {
	h.r.discoverHidden(fr, states)
	states = h.r.withoutUnrelatedErrors(fr, states)
	if t := h.r.trial; t != nil && t.op != nil && t.isWorkings(fr) {
		// How an attempt was put together seldom bears on what follows it.
		return h.r.JoinByResults(states)
	}
	return states
}

func (h hooks) Field(st *state, at point, rest *value, f *sketch.Field, t *sketch.Type) *value {
	if v := h.r.probe.read(at, f); v != nil {
		return v
	}
	return h.r.field(st, at, rest, f, t)
}

func (h hooks) Global(st *state, name string, t *sketch.Type) *value { return h.r.global(st, name, t) }

func (h hooks) Lookup(st *state, at point, m *interp.Record, key *value, t *sketch.Type) (v, found *value) {
	r := h.r
	if v, found = r.LookupHeader(st, at, m, key); v != nil || !key.From.Has(origin.Status|origin.Failure) {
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

func (h hooks) Compare(st *state, at point, op token.Token, x, y *value) *value {
	h.r.probe.noteComparison(x, y)
	return h.r.compare(st, at, op, x, y)
}

func (h hooks) IsType(x *value, t *sketch.Type) *value {
	switch r := h.r; {
	case t.Unwraps && x.From.Has(origin.Failure) && x.Kind != interp.Object:
		return interp.False // the failure stands for all that it may wrap
	case x.Kind != interp.SomeError:
		return effect.IsReaderOf(x, t)
	case r.cannotReturn(t):
		return interp.False
	default:
		test := r.TestOfType(x, t)
		if test.From &^= origin.Unseen; test.Is.Has(interp.Declared) {
			test.Name = "" // what the project calls it says nothing
		}
		return test
	}
}

func (h hooks) Combine(st *state, at point, x, y *value) { noteScale(st, at, x, y) }

func (h hooks) Store(st *state, fr *frame, dst *sketch.Expr, v *value) {
	if dst.Op != sketch.Local && dst.Op != sketch.Unknown {
		h.r.noteStore(st, fr, dst, v)
	}
}
