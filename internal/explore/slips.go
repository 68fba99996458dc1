package explore

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// findSlips adds the arithmetic mistakes on a path to the site.
func (q *inquiry) findSlips(p *retry.Path, t *trial) {
	note := func(s retry.Slip) {
		if !slices.ContainsFunc(q.d.Slips, func(old retry.Slip) bool { return old.Kind == s.Kind }) {
			q.d.Slips = append(q.d.Slips, s)
		}
	}
	for i := range t.attempts {
		for _, w := range t.attempts[i].ownWaits() {
			length := w.length
			if s := length.slip(); s != nil {
				note(retry.Slip{Kind: s.kind, Place: q.place(s.at), Value: s.value})
			} else if i > 0 && length.from.has(fromOverflow) && length.known && (p.Schedule.Capped || p.Attempts.N > 0) && !p.Bounded(retry.Deadline) &&
				length.hi < totalOf(t.attempts[i-1].waits).lo {
				aheadOfLoop := len(p.Schedule.Gaps) + 1 - len(t.attempts)
				note(retry.Slip{Kind: retry.Overflow, Place: q.place(w.at), Attempt: aheadOfLoop + i, Value: duration(length.hi)})
			}
			if kind, ok := stuck(t.updates[length.via]); ok && p.Schedule.Growth == retry.Constant {
				note(retry.Slip{Kind: kind, Place: q.place(w.at)})
			}
		}
	}
}

// hasXor reports whether the code has a ^ that may be meant for a power.
func hasXor(code []sketch.Instr) bool {
	for i := range code {
		for e := range code[i].Exprs() {
			if e.Op == sketch.Binary && tokenOf(e) == token.XOR && (e.X.Op == sketch.Int || e.Y.Op == sketch.Int) {
				return true
			}
		}
	}
	return false
}

func (c *candidate) hasXor() bool {
	return c.in != nil && c.in.Kind == sketch.Loop && c.in.X == nil && hasXor(c.fn.Code[c.pc:c.in.Target])
}

// findXor looks for a power written as XOR in the waits of a loop that need
// not be a retry at all.
func (s *study) findXor() {
	s.d.Kind, s.trial = retry.Other, &trial{scenario: scenario{succeeds: true}, loop: s.loop}
	states := []*state{s.entry.clone()}
	for range 2 {
		states, _ = s.round(s.loop, states)
		for _, st := range states {
			for _, w := range st.trail.waits {
				if slip := w.length.slip(); slip != nil && slip.kind == retry.Xor {
					s.d.Slips = []retry.Slip{{Kind: retry.Xor, Place: s.place(slip.at)}}
				}
			}
		}
	}
}

// stuck tells why a variable that is multiplied in each round does not grow.
func stuck(updates []update) (retry.SlipKind, bool) {
	if len(updates) < 2 {
		return 0, false
	}
	first := updates[0]
	for i, u := range updates[1:] {
		if u.old.sym != first.old.sym || u.attempts != updates[i].attempts+1 {
			return 0, false
		}
	}
	if first.old.exact() && first.old.lo == 0 && first.new.hi == 0 {
		return retry.StuckAtZero, true
	}
	return retry.Reset, first.new.hi > first.old.hi && !first.old.from.has(fromCounter)
}

// An update is an assignment that multiplies a variable.
type update struct {
	attempts int
	old, new *value
}

func (m *machine) noteUpdate(st *state, fr *frame, in *sketch.Instr, v *value) {
	t, dst, src := m.trial, in.Dst[0], in.Src[0]
	if dst.Op != sketch.Local || t.free || len(m.loops) != 1 || !multiplies(src) {
		return
	}
	t.addUpdate(m.slotOf(fr, dst), update{st.attempts, m.eval(st, fr, dst), v})
}

// noteFieldUpdate notes that a backoff object moves on to its next wait.
func (m *machine) noteFieldUpdate(st *state, fr *frame, dst *sketch.Expr, v *value) {
	if t := m.trial; t != nil && !t.free && len(m.loops) == 1 && v.kind == number && !t.isSubject(fr) {
		if old := m.eval(st, fr, dst); old.known && v.known && v.hi > old.hi {
			m.advanced = m.cellOf(fr.here())
			t.addUpdate(m.advanced, update{st.attempts, old, v})
		}
	}
}

func (t *trial) addUpdate(c cell, u update) {
	if t.updates == nil {
		t.updates = map[cell][]update{}
	}
	t.updates[c] = append(t.updates[c], u)
}

// multiplies reports whether e multiplies by a small constant.
func multiplies(e *sketch.Expr) bool {
	const largest = 10
	small := func(e *sketch.Expr) bool { return e.Op == sketch.Float || e.Op == sketch.Int && e.N <= largest }
	switch e.Op {
	case sketch.Convert:
		return multiplies(e.X)
	case sketch.Min:
		return slices.ContainsFunc(e.Args, multiplies)
	case sketch.Binary:
		return tokenOf(e) == token.SHL && small(e.Y) || tokenOf(e) == token.MUL && (small(e.X) || small(e.Y))
	}
	return false
}
