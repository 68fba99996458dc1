package explore

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file spots the steps by which a round turns to other work or another
// server, where comparing the inputs of two attempts would not show it.

// noteChoice notes a call in the site's own code by which the next attempt goes
// elsewhere: one that picks a server or a key, or one that tells the provider of
// this attempt's server that it has failed.
func (m *machine) noteChoice(c *call) {
	callee, t := c.callee, c.resultType(0)
	if c.inRound == 0 && (m.takesItem(c) || m.takesStep(c) || c.fetchesItem()) {
		c.trail.movedOn = true
	}
	if callee.Method && len(c.args) > 0 && callee.yields && t.Shape == sketch.BoolShape {
		c.trail.cursor = c.args[0].sym
	}
	if (callee.picks && callee.Short != "Get" || callee.lends) && len(c.in.Dst) > 0 && !callee.Traits.Has(sketch.HTTP) {
		c.trail.picked = true
	}
	if !callee.Method || len(c.args) == 0 || callee.standard || c.onlyLogs() ||
		callee.pauses || callee.measures || m.isModelled(callee.Name) || t.Shape.Numeric() ||
		c.in.X == nil && c.in.Src[0].Op == sketch.Local && c.in.Src[0].N == 0 || m.trial.leadsToCall(c) {
		return
	}
	provider := c.args[0].sym
	switch {
	case c.inRound == 0 && (t.Shape == sketch.StringShape || t.Shape == sketch.PointerShape || callee.Abstract && len(c.args) > 1):
		if !slices.Contains(c.trail.asked, provider) {
			c.trail.asked = add(c.trail.asked, provider)
		}
	case c.inRound > 0 && t.Shape != sketch.StringShape && t.Shape != sketch.PointerShape && slices.Contains(c.trail.asked, provider):
		c.trail.movedOn, c.trail.picked = true, true
	}
}

func (c *call) onlyLogs() bool {
	return c.callee.Traits.Has(sketch.Logs) && len(c.resultTypes()) == 0 && !known.Drops(c.callee.Short)
}

// takesItem reports whether a call ahead of the operation finds the round
// something new to work on.
func (m *machine) takesItem(c *call) bool {
	callee := c.callee
	if m.trial.op == nil || m.isModelled(callee.Name) || callee.logs || m.trial.leadsToCall(c) {
		return false
	}
	switch shape := c.resultType(0).Shape; {
	case slices.Contains(itemShapes, shape):
		if (callee.Method || callee.Path == "container/heap") && callee.yields {
			return true
		}
	case shape == sketch.IntShape:
		if callee.Method && callee.yields && c.resultType(1).Shape == sketch.SliceShape {
			return true // the kind of a message comes ahead of its content
		}
		return callee.Method && callee.draws && len(c.in.Src) == 2 && c.frame.typeOf(c.in.Src[1].Type).Shape == sketch.SliceShape
	case shape == sketch.ErrorShape, shape == sketch.OtherShape:
		return false
	}
	// It consults the list of what has been tried.
	return slices.ContainsFunc(c.in.Src, func(e *sketch.Expr) bool {
		return e.Op == sketch.Local && isListOfThings(c.frame, e.Type) && m.local(c.state, c.frame, e).from.has(fromCounter)
	})
}

// readsCursor reports whether a call is a method of the cursor that this round has moved.
func (c *call) readsCursor() bool { return c.callee.Method && c.arg(0).sym == c.trail.cursor }

// fetchesItem reports whether a call asks that cursor for its item. An iterator
// over attempts has nothing to fetch but numbers.
func (c *call) fetchesItem() bool {
	return len(c.args) == 1 && c.readsCursor() && slices.Contains(itemShapes, c.resultType(0).Shape)
}

var itemShapes = []sketch.Shape{sketch.StringShape, sketch.StructShape, sketch.PointerShape, sketch.InterfaceShape, sketch.SliceShape}

// drawsTicket reports whether the site's own code takes the next number off a
// counter that workers share.
func (m *machine) drawsTicket(c *call) bool {
	return c.callee.Path == "sync/atomic" && strings.HasPrefix(c.callee.Short, "Add") && m.trial.isSubject(c.frame)
}

// takesStep reports whether the call that leads to the operation is handed a
// number that moves on in each round by more than a count of attempts does,
// such as an offset.
func (m *machine) takesStep(c *call) bool {
	if m.trial.op == nil || m.trial.free || c.hook != nil || !m.trial.leadsToCall(c) || m.isModelled(c.callee.Name) {
		return false
	}
	return slices.ContainsFunc(c.args, func(v *value) bool {
		return v.kind == number && v.from.has(fromCounter) && !isDurationLike(v) && v.hi > float64(c.attempts+1)
	})
}

func isListOfThings(fr *frame, id sketch.TypeID) bool {
	t := fr.typeOf(id)
	elem := fr.typeOf(t.Elem).Shape
	return t.Shape == sketch.SliceShape && (elem == sketch.StringShape || elem == sketch.PointerShape || elem == sketch.StructShape)
}

// marksAsTried reports whether a store puts something in a set, in the site's
// own code, that is not known beforehand.
func (m *machine) marksAsTried(fr *frame, set *sketch.Type, key *value) bool {
	elem := fr.typeOf(set.Elem).Shape
	return m.trial.isSubject(fr) && !key.known && (elem == sketch.BoolShape || elem == sketch.StructShape) && !m.trial.willSucceed()
}

// listsAsTried reports whether an assignment in the site's own code appends to a
// list a name that the failed attempt was given.
func (m *machine) listsAsTried(st *state, fr *frame, e *sketch.Expr) bool {
	if e.Op != sketch.Append || st.inRound == 0 || !m.trial.isSubject(fr) || m.trial.succeeds {
		return false
	}
	return slices.ContainsFunc(m.eval(st, fr, e.Y).items(), func(item *value) bool {
		return item.kind == text && slices.ContainsFunc(st.inputs, func(input *value) bool { return input.sym == item.sym })
	})
}

// popsQueue reports whether an assignment in the site's own code drops the head
// of a list of things, as a worker does with its queue.
func (m *machine) popsQueue(fr *frame, in *sketch.Instr, rest *value) bool {
	src, dst := in.Src[0], in.Dst[0]
	if src.Op != sketch.Slice || !rest.from.has(fromItem) || !m.trial.isSubject(fr) {
		return false
	}
	putsBack := dst.Op == sketch.Index || dst.Op == src.X.Op && dst.N == src.X.N
	return putsBack && isListOfThings(fr, src.Type)
}

// followsLink reports whether an assignment in the site's own code is a step
// along a linked list, as x = x.next.
func (m *machine) followsLink(fr *frame, in *sketch.Instr) bool {
	src, dst := in.Src[0], in.Dst[0]
	return src.Op == sketch.FieldOf && dst.Op == sketch.Local && src.X.Op == sketch.Local && src.X.N == dst.N && src.X.Up == dst.Up &&
		m.trial.isSubject(fr)
}
