package explore

import (
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A rhythm tells when a trial has shown all that it will: its last round decided
// the same tests as the one before, on the same numbers, and made the same
// waits. Further attempts are then copies, and need not be run.
type rhythm struct {
	beats, lastBeats []sym // what was certain in this round, and in the one before
	carried          int   // the waits that the round before made after its attempt
	repeats          bool

	// usesCount means that a counter has decided a test or gone into a wait.
	// Until then a trial that runs free would take the same course.
	usesCount bool
}

func (m *machine) newRhythm() rhythm {
	const usual = 64
	return rhythm{beats: m.syms.take(usual)[:0], lastBeats: m.syms.take(usual)[:0]}
}

func (t *trial) noteDecided(fr *frame, test *value) {
	if t != nil && t.op != nil && test.known {
		t.beats = append(t.beats, fr.here().with(test.sym))
	}
}

// noteNumber notes a number that decides a test, or is the length of a wait.
func (t *trial) noteNumber(at sketch.Position, v *value) {
	if t != nil {
		t.beats = append(t.beats, sym(at.Line).with(sym(math.Float64bits(v.hi))))
		t.usesCount = t.usesCount || v.from.has(fromCounter)
	}
}

// endRound is given the states that go round, and whether they have made an attempt.
func (t *trial) endRound(again []*state, attempted bool) {
	if !attempted || len(again) == 0 {
		t.beats, t.lastBeats = t.beats[:0], t.lastBeats[:0]
		return
	}
	// A round's first waits are recorded with its attempt, after those of the round before.
	last := &t.attempts[len(t.attempts)-1]
	t.noteWaits(last.waits[min(t.carried, len(last.waits)):])
	for _, st := range again {
		t.noteWaits(st.trail.waits)
		for _, k := range st.trail.marks {
			t.beats = append(t.beats, sym(k.at.at.Line).with(sym(k.test.from)).with(sym(k.ways)))
		}
	}
	// A variable whose first value is unknown is seen to change only in the second round.
	t.repeats = len(t.attempts) >= glance && !t.usesCount && !last.change.some && isSameSet(t.beats, t.lastBeats)
	t.beats, t.lastBeats, t.carried = t.lastBeats[:0], t.beats, 0
	if len(again) == 1 {
		t.carried = len(again[0].trail.waits)
	}
}

func (t *trial) noteWaits(waits []wait) {
	for _, w := range waits {
		t.noteNumber(w.at.at, w.length)
	}
}

// isSameSet may reorder its operands.
func isSameSet(a, b []sym) bool {
	if slices.Equal(a, b) {
		return true
	}
	slices.Sort(a)
	slices.Sort(b)
	return slices.Equal(slices.Compact(slices.Clone(a)), slices.Compact(b))
}
