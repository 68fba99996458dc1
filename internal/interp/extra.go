package interp

import (
	"cmp"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/trace"
)

// An extra holds what few values have. Values share it, so it never changes.
type extra struct {
	items []*Value // of a list
	fn    *Target

	// These pass to whatever is derived from the value.
	parts []Part
	made  *Point
	slip  *Slip
}

// A Part is a named field that has gone into a document.
type Part struct {
	Name  string
	Value *Value // nil if only the name is known
}

// A Slip is a mistake in arithmetic.
type Slip struct {
	Kind  trace.SlipKind
	At    Point
	Value time.Duration
}

var noExtra extra

func (v *Value) extras() *extra {
	if v.extra == nil {
		return &noExtra
	}
	return v.extra
}

// Items returns the elements of a list.
func (v *Value) Items() []*Value { return v.extras().items }

// Target returns what calling a Func runs.
func (v *Value) Target() *Target { return v.extras().fn }

// Parts returns the named fields that went into v.
func (v *Value) Parts() []Part { return v.extras().parts }

// Made returns where a random value in v was drawn, or nil.
func (v *Value) Made() *Point { return v.extras().made }

// Slip returns a mistake in computing v, or nil.
func (v *Value) Slip() *Slip { return v.extras().slip }

// The methods below are for a value that is under construction.

func (v *Value) ownExtra() *extra {
	own := *v.extras()
	v.extra = &own
	return &own
}

// SetItems sets what Items returns.
func (v *Value) SetItems(items []*Value) { v.ownExtra().items = items }

// SetMade sets what Made returns.
func (v *Value) SetMade(at Point) { v.ownExtra().made = &at }

// SetSlip sets what Slip returns.
func (v *Value) SetSlip(s *Slip) {
	if s != v.Slip() {
		v.ownExtra().slip = s
	}
}

// AddParts adds to what Parts returns.
func (v *Value) AddParts(more []Part) {
	if all := AddParts(v.Parts(), more); len(all) > len(v.Parts()) {
		v.ownExtra().parts = all
	}
}

// inherit adds to v what passes from an operand with that extra.
func (v *Value) inherit(x *extra) {
	if v.extra == x || v.extra == nil && x.items == nil && x.fn == nil {
		v.extra = x
		return
	}
	if x.made != nil && v.Made() == nil {
		v.SetMade(*x.made)
	}
	v.SetSlip(cmp.Or(v.Slip(), x.slip))
	v.AddParts(x.parts)
}

// AddParts returns a with those of b whose names it lacks.
func AddParts(a, b []Part) []Part {
	const most = 128
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || len(b) <= len(a) && &a[0] == &b[0] {
		return a
	}
	a = slices.Clip(a)
	for _, p := range b {
		if len(a) < most && !slices.ContainsFunc(a, func(q Part) bool { return q.Name == p.Name }) {
			a = append(a, p)
		}
	}
	return a
}
