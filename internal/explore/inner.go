package explore

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
	"github.com/retrylint/retrylint/internal/walk"
)

// This file runs the loops that are not the site's own.

const mostInnerAttempts = 12

// iterate runs a loop to its end, and on for as long as it repeats the operation.
func (r *runner) iterate(l *interp.Loop, states []*state) *interp.Flow {
	t, mostAttempts := r.trial, 1
	if t.entries != nil {
		states = t.noteEntry(r.Machine, l, states)
	}
	if t.countsInner {
		mostAttempts = mostInnerAttempts
	}
	inner := interp.Event{Kind: trace.Inner, At: l.At()}
	var repeated []*state // those that leave after more than one attempt
	attempts, hits, found := 0, t.hits, t.remoteCount()
	out, widened := r.Iterate(l, states, func(again, left []*state) walk.Verdict {
		attempted, discovered := t.hits > hits, t.remoteCount() > found
		if hits, found = t.hits, t.remoteCount(); attempted {
			attempts++
		}
		if attempts > 1 {
			repeated = append(repeated, left...)
		}
		uncertain := slices.IndexFunc(left, func(st *state) bool { return st.Cause != nil && st.Cause.Value.From.Has(origin.Index) })
		if attempted && uncertain >= 0 && len(again) > 0 && !left[uncertain].Cause.Value.From.Has(origin.Unit) {
			inner.Text = cmp.Or(inner.Text, left[uncertain].Cause.Value.Name)
		}
		return walk.Verdict{
			Watched: attempted, Worthy: attempted && uncertain < 0 && !l.OverItems(),
			Enough: attempts > mostAttempts, Last: discovered && len(left) > 0,
		}
	})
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
