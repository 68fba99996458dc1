package explore

import (
	"cmp"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// An extra holds what few values have. Values share it, so it never changes.
type extra struct {
	items []*value // of a list
	fn    *function

	// These pass to whatever is derived from the value.
	parts []part // the named fields that went into a document
	made  *spot  // where a random value was drawn
	slip  *slip
}

// A function is a value that can be called.
type function struct {
	code   *sketch.Func // a closure, or nil
	env    *frame
	callee *callee // a declared function, or nil
	recv   *value
	yield  func([]*state) []*state // the body of a range over a function
}

// A part is a named field of a request.
type part struct {
	name  string
	value *value // nil if only the name is known
}

// A slip is an arithmetic mistake, which counts once it reaches a wait.
type slip struct {
	kind  retry.SlipKind
	at    spot
	value time.Duration
}

var noExtra extra

func (v *value) extras() *extra {
	if v.extra == nil {
		return &noExtra
	}
	return v.extra
}

func (v *value) items() []*value { return v.extras().items }
func (v *value) fn() *function   { return v.extras().fn }
func (v *value) parts() []part   { return v.extras().parts }
func (v *value) made() *spot     { return v.extras().made }
func (v *value) slip() *slip     { return v.extras().slip }

// ownExtra gives a value that is under construction an extra to change.
func (v *value) ownExtra() *extra {
	own := *v.extras()
	v.extra = &own
	return &own
}

func (v *value) setItems(items []*value) { v.ownExtra().items = items }

func (v *value) setMade(at *spot) { v.ownExtra().made = at }

func (v *value) setSlip(s *slip) {
	if s != v.slip() {
		v.ownExtra().slip = s
	}
}

func (v *value) addParts(more []part) {
	if all := addParts(v.parts(), more); len(all) > len(v.parts()) {
		v.ownExtra().parts = all
	}
}

// inherit adds to v what passes from an operand with that extra.
func (v *value) inherit(x *extra) {
	if v.extra == x || v.extra == nil && x.items == nil && x.fn == nil {
		v.extra = x
		return
	}
	if x.made != nil && v.made() == nil {
		v.setMade(x.made)
	}
	v.setSlip(cmp.Or(v.slip(), x.slip))
	v.addParts(x.parts)
}

func addParts(a, b []part) []part {
	const most = 128
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || len(b) <= len(a) && &a[0] == &b[0] {
		return a
	}
	a = slices.Clip(a)
	for _, p := range b {
		if len(a) < most && !slices.ContainsFunc(a, func(q part) bool { return q.name == p.name }) {
			a = append(a, p)
		}
	}
	return a
}
