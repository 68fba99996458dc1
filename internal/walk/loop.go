package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file runs a loop to its end.

const mostRounds = 40

// A Verdict is what a caller of Iterate makes of a round.
type Verdict struct {
	Watched bool // it has made the call that is being watched
	Worthy  bool // it earns the loop another round, although it has a way out too
	Enough  bool // one more round is to stand for all the rest
	Last    bool // no further round is of use
}

// Iterate runs a loop to its end. It is unrolled as long as its way is certain, or
// as judge asks. One more round then stands for all the rest, and it is widened.
func (r *Runner) Iterate(l *interp.Loop, states []*state, judge func(again, left []*state) Verdict) (out *interp.Flow, widened bool) {
	out = r.NewFlow(l.Frame)
	patience := patienceWith(l)
	for n := 1; len(states) > 0; n++ {
		before := states[0].Clone()
		again, exits := r.Round(l, states)
		left := exits.States()
		out.Include(exits)
		verdict := judge(again, left)
		if widened || verdict.Last {
			interp.Release(append(again, before)...)
			break
		}
		if len(left) > 0 && !verdict.Worthy {
			patience--
		}
		states = r.Turn(l, before, again, func(_ *state, d interp.Difference) *value {
			if d.Old != nil && d.Old.Hi != d.New.Hi && d.New.Kind == interp.Number && (d.Frame == l.Frame || d.Frame == nil && verdict.Watched) {
				return d.New.Tagged(origin.Index)
			}
			return d.New
		})
		if widened = len(states) > 0 && (patience <= 0 || n >= mostRounds || verdict.Enough); widened {
			for _, st := range states {
				r.Widen(before, st)
			}
		}
		interp.Release(before)
	}
	return out, widened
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

// IsVisibleIterator reports whether a loop ranges over a function whose code can be run.
func (r *Runner) IsVisibleIterator(st *state, l *interp.Loop) bool {
	return l.Head != nil && l.Head.X != nil && r.IteratorCall(st, l).Code != nil && len(r.Loops) < Deepest
}
