package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A trial is one run of a site, with one outcome for one operation.
type trial struct {
	outcome
	loop *interp.Loop // the site's own
	op   *operation   // nil while the operations are being discovered
	own  func(*frame) bool

	free        bool // tests of counters go both ways
	countsInner bool // loops further down run to their ends
	followsExit bool // the function is run on after the site

	// Where it stands between two rounds.
	states []*state
	tick   interp.Sym
	now    int32
	past   bool // the site has been left

	attempts []attempt
	exits    []*exit
	idle     *interp.Event
	hits     int

	// What it has come across.
	questions
	asked        []interp.Sym // the providers that it has taken something from
	context      *value       // the end of the operation's context, or nil if it has none
	hasContext   bool
	usesCount    bool // a counter or a shared flag has decided a test, so a free run would differ
	rejects      bool
	unset        []interp.Sym // the results that an operation out of sight gives beside its error
	sdkResponse  *value       // the one of them that is a response
	responseType *sketch.Type
	panicked     []*state // past the site, on a nil response

	// While the operations are being discovered.
	lenient  bool // a call that is out of sight and yields a boolean is an operation
	doubting bool // an operation ahead of all loops may fail
	found    []*operation
	entries  map[*interp.Loop]*state
}

// An exit is a trace.Exit as the machine keeps it.
type exit struct {
	after      int
	log, cause *interp.Event
	fatal      bool
	returns    []*state
}

// advance runs the site's loop until it has ended or made so many attempts.
func (r *runner) advance(t *trial, attempts int) {
	const mostIdleRounds = 3
	r.play(t)
	r.Loops, r.Tick, r.Now = nil, t.tick, t.now
	for idle := 0; len(t.states) > 0 && len(t.attempts) < attempts && idle < mostIdleRounds; {
		r.Now++
		before, hits := t.states[0].Clone(), t.hits
		again, out := r.Round(t.loop, t.states)
		r.leave(t, out, len(again) == 0)
		if idle++; t.hits > hits {
			again, idle = t.withoutIdlers(r.Machine, again), 0
		}
		for _, st := range again {
			st.Hit = false
		}
		t.states = r.Turn(t.loop, before, again, t.tagChange)
		interp.Release(before)
	}
	t.tick, t.now, t.seeksAdvice = r.Tick, r.Now, t.seeksAdvice || r.SeeksAdvice
	r.rest()
}

func (t *trial) repeats() bool { return len(t.attempts) > 1 }

// withoutIdlers drops the states that repeat without an attempt. What they
// tested is no bound, and a wait for the clock is one before the attempt.
func (t *trial) withoutIdlers(m *interp.Machine, again []*state) []*state {
	var wait *interp.Event
	again = slices.DeleteFunc(again, func(st *state) bool {
		if st.Hit {
			return false
		}
		t.idle = m.JoinLogs(t.idle, st.Log)
		if st.Cause != nil && st.Cause.Value.Kind == interp.Bool && st.Cause.Value.From.Has(origin.Clock) {
			for e := range st.Log.Backward() {
				if e.Kind == trace.Wait && wait == nil {
					wait = e
				}
			}
		}
		return true
	})
	for _, st := range again {
		if wait != nil && !st.Log.Has(trace.Wait) {
			st.Record(*wait)
		}
	}
	return again
}

// leave records the states that leave the site in a round, which may be the last.
func (r *runner) leave(t *trial, out *interp.Flow, last bool) {
	left := out.States()
	for _, st := range left {
		e := t.noteExit(r.Machine, st)
		if t.followsExit && st.Hits > 0 && (last || st.Hits <= 2) {
			e.returns = append(e.returns, r.runToReturn(t, out.Only(st))...)
		}
	}
	interp.Release(left...)
	out.Release()
}

func (t *trial) noteExit(m *interp.Machine, st *state) *exit {
	if t.past {
		return new(exit)
	}
	isAlike := func(e *exit) bool {
		if e.cause == nil || st.Cause == nil {
			return e.after == st.Hits && e.cause == st.Cause
		}
		return e.after == st.Hits && e.cause.At == st.Cause.At && e.cause.Ways == st.Cause.Ways
	}
	if i := slices.IndexFunc(t.exits, isAlike); i >= 0 {
		t.exits[i].log = m.JoinLogs(t.exits[i].log, st.Log)
		return t.exits[i]
	}
	t.exits = append(t.exits, &exit{after: st.Hits, log: st.Log, cause: st.Cause})
	return t.exits[len(t.exits)-1]
}

// noteRejection is told of a state that returns an error although nothing has failed.
// An empty answer is a bad one, and no "not yet".
func (t *trial) noteRejection(fr *frame, st *state) {
	if t.op == nil || !t.succeeds || !st.Hit || !t.own(fr) || st.Cause == nil {
		return
	}
	isMade := st.Results[len(st.Results)-1].Kind == interp.Error
	t.rejects = t.rejects || isMade && st.Cause.At.Frame == fr && st.Cause.Value.From&(origin.Answer|origin.Length) == origin.Answer
}

func (t *trial) discover(op *operation, loops []*interp.Loop) {
	if !slices.ContainsFunc(t.found, func(old *operation) bool { return old.operationKey == op.operationKey && old.code == op.code }) {
		op.loops = slices.Clone(loops)
		t.found = append(t.found, op)
	}
}

// mayEndBy reports whether an undecided test in a frame may be what ends the retrying.
func (t *trial) mayEndBy(test *value, fr *frame) bool {
	isNear := t.loop != nil && fr.Depth <= t.loop.Frame.Depth+2
	return test.From.Has(origin.Counter|origin.Clock|origin.Cancel) || isNear && !test.From.Has(origin.Index)
}

// leadsTo reports whether a call is on the way to the operation on trial.
func (t *trial) leadsTo(c *call) bool { return !t.isOperation(c) && t.runs(c, c.Code) }

// runs reports whether a call, if it runs the given code, is the operation or leads to it.
func (t *trial) runs(c *call, code *sketch.Func) bool {
	if t.op == nil {
		return false
	}
	if t.op.operationKey == (operationKey{c.Frame, c.In}) {
		return t.op.code == code
	}
	for fr := t.op.frame; fr != nil; fr = fr.Caller {
		if fr.Call == c.In && fr.Caller == c.Frame && fr.Fn == code {
			return true
		}
	}
	return false
}

// isWorkings reports whether a frame lies between the site's own code and the operation.
func (t *trial) isWorkings(fr *frame) bool {
	if !t.op.frame.IsUnder(fr) {
		return false
	}
	for between := t.op.frame; between != fr; between = between.Caller {
		if t.own(between) {
			return false
		}
	}
	return !t.own(fr)
}

func (t *trial) isOperation(c *call) bool {
	return t.op != nil && !t.past && t.op.operationKey == operationKey{c.Frame, c.In}
}

// hasOperations reports whether the trial has no use for more remote operations,
// so that a helper which leads to some need not be run.
func (t *trial) hasOperations() bool {
	const enough = 3
	return t.op != nil || t.remoteCount() >= enough
}

func (t *trial) remoteCount() (n int) {
	for _, op := range t.found {
		if op.remote {
			n++
		}
	}
	return n
}

func (t *trial) isLoopFrame(fr *frame) bool { return t.loop != nil && t.loop.Frame == fr }
