package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file runs the loops that are not the site's own.

const (
	mostInnerRounds   = 40
	mostInnerAttempts = 12
)

// iterate runs a loop to its end. It is unrolled as long as its way is certain, or
// while it repeats the operation. One more round then stands for all the rest.
func (r *runner) iterate(l *interp.Loop, states []*state) *interp.Flow {
	t := r.trial
	if t != nil && t.entries != nil {
		states = t.noteEntry(r.Machine, l, states)
	}
	out := r.NewFlow(l.Frame)
	patience, mostAttempts := patienceWith(l), 1
	if t != nil && t.countsInner {
		mostAttempts = mostInnerAttempts
	}
	inner := interp.Event{Kind: trace.Inner, At: l.At()}
	var repeated []*state // those that leave after more than one attempt
	widened, attempts := false, 0
	for n := 1; len(states) > 0; n++ {
		before, hits, found := states[0].Clone(), t.hitCount(), t.remoteCount()
		again, exits := r.Round(l, states)
		left := exits.States()
		out.Include(exits)
		attempted := t.hitCount() > hits
		if attempted {
			attempts++
		}
		if attempts > 1 {
			repeated = append(repeated, left...)
		}
		if widened || len(left) > 0 && t.remoteCount() > found {
			interp.Release(append(again, before)...)
			break
		}
		uncertain := slices.IndexFunc(left, func(st *state) bool { return st.Cause != nil && st.Cause.Value.From.Has(origin.Index) })
		if attempted && uncertain >= 0 && len(again) > 0 && !left[uncertain].Cause.Value.From.Has(origin.Unit) {
			inner.Text = left[uncertain].Cause.Value.Name
		}
		if len(left) > 0 && (!attempted || uncertain >= 0 || l.OverItems()) {
			patience--
		}
		states = r.Turn(l, before, again, func(_ *state, d interp.Difference) *value {
			if d.Old != nil && d.Old.Hi != d.New.Hi && d.New.Kind == interp.Number && (d.Frame == l.Frame || d.Frame == nil && attempted) {
				return d.New.Tagged(origin.Index)
			}
			return d.New
		})
		if widened = len(states) > 0 && (patience <= 0 || n >= mostInnerRounds || attempts > mostAttempts); widened {
			for _, st := range states {
				r.Widen(before, st)
			}
		}
		interp.Release(before)
	}
	if !widened {
		inner.N = attempts
	}
	if len(repeated) > 0 && !l.OverItems() && !t.mayNotRetry(l, repeated) {
		for _, st := range repeated {
			st.Record(inner)
		}
	}
	return out
}

// patienceWith returns how many rounds of uncertain outcome a loop is given. A
// tiny one that sets a number may be computing a wait.
func patienceWith(l *interp.Loop) int {
	const tiny = 10 // instructions
	isNumber := func(dst *sketch.Expr) bool { return l.Frame.TypeOf(dst.Type).Shape.Numeric() }
	setsNumber := func(in sketch.Instr) bool { return slices.ContainsFunc(in.Dst, isNumber) }
	if l.Head != nil && len(l.Code()) <= tiny && !l.OverItems() && slices.ContainsFunc(l.Code(), setsNumber) {
		return 8
	}
	return 1
}

// mayNotRetry reports whether a loop is that of a library's client which was made
// out of sight, and so may have its retries switched off.
func (t *trial) mayNotRetry(l *interp.Loop, left []*state) bool {
	return l.Frame.InModel() && t.op.frame.InModel() && slices.ContainsFunc(left, func(st *state) bool {
		return st.Cause != nil && st.Cause.Value.Kind == interp.Bool && st.Cause.Value.From.Has(origin.Unseen)
	})
}

// noteEntry keeps the state that enters a loop, which may turn out to be the site's.
func (t *trial) noteEntry(m *interp.Machine, l *interp.Loop, states []*state) []*state {
	if len(m.Loops) == 0 {
		states = []*state{m.JoinAll(states)} // as its trials would start
	}
	if t.entries[l] == nil {
		t.entries[l] = m.JoinAll(interp.CloneAll(states))
	}
	return states
}

// recurse takes a recursive call for the next round of a loop.
func (r *runner) recurse(l *interp.Loop, c *call) {
	if r.trial.isLoopFrame(l.Frame) {
		if r.passesOther(l.Frame, c) {
			c.Note(trace.Take, c.At())
		}
		c.Note(trace.Turn, c.At())
	}
	l.Recurse(c)
}

// passesOther reports whether a recursive call is about something else than
// the running one, and not because of the failure.
func (r *runner) passesOther(fr *frame, c *call) bool {
	for i, arg := range c.Args[:min(len(c.Args), fr.Fn.Params)] {
		own := r.Var(c.State, fr, i)
		switch {
		case own == nil, own.IsNil(), own.Sym == arg.Sym:
		case arg.Known, arg.Kind != interp.Text && arg.Kind != interp.Unknown:
		case arg.From.Has(origin.Failure | origin.Answer | origin.Random), arg.Is.Has(interp.Grown):
		case fr.TypeOf(fr.Fn.Vars[i].Type).Shape <= sketch.SliceShape:
			return true
		}
	}
	return false
}
