// Package effect tells what the code that is not run does: the standard library
// by its roles, and any other call by its types and traits.
//
// A call out of sight can do only what its operands allow. Whatever is taken from
// its name beyond that is in guess.go, and leaves an assumption in the trace.
package effect

import (
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

type (
	value = interp.Value
	call  = interp.Call
	state = interp.State
	point = interp.Point
)

// A World is all that lies outside the code which a machine runs.
type World struct {
	*interp.Machine
	Scene
}

// A Scene is the situation that a run plays out.
type Scene struct {
	// Trying means that a site is being run. It is false on the way to one.
	Trying bool

	// Fails means that the operation on trial does: with Status, or else with an error.
	Fails  bool
	Status int

	Dated     bool // Retry-After holds a date
	Cancelled bool // every context ends once the first attempt has begun
	Lasting   bool // no context ends

	// Serving means that a handler is being run, for the reply that it writes.
	Serving bool

	// SeeksAdvice is set once the code asks for a header that only some statuses have.
	SeeksAdvice bool
}

// AfterFailure reports whether the round's attempt has been made, and has failed.
func (w *World) AfterFailure(st *state) bool { return w.Fails && st.Hit }

// Call makes a call whose code is not run, and appends the states after it.
func (w *World) Call(c *call, back []*state) []*state {
	switch {
	case c.In.Kind == sketch.Go:
		c.Note(trace.Log, c.At())
		w.shareOperands(c)
	case c.Callee.Role == known.Exit, c.Code == nil && exits.about(c):
		return back
	case c.Callee.Role == known.ContextErr:
		c.Returns(interp.NilValue)
		return w.untilEnded(c, c.Arg(0), back)
	case !w.byRole(c):
		w.unseen(c)
		return w.Interruptible(c, len(c.Results) == 1 || c.Hit, back)
	}
	return append(back, c.State)
}

// byRole makes a call of a well-known function, and reports whether it was one.
func (w *World) byRole(c *call) bool {
	if c.Callee.Role == known.NoRole {
		return false
	}
	return w.timeRole(c) || w.numberRole(c) || w.textRole(c) || w.errorRole(c) || w.httpRole(c) || w.streamRole(c) || w.contextRole(c)
}

func (w *World) shareOperands(c *call) {
	if c.Code != nil && c.Env != nil {
		w.Share(c.State, w.FuncOf(&interp.Target{Code: c.Code, Env: c.Env}, c.Frame.Here()))
	}
	for _, v := range c.Args {
		w.Share(c.State, v)
	}
}

// Interruptible appends the states after a call that has been made. One that waits
// may end with its context, if watched is set, and one that reads may meet the end
// of its stream.
func (w *World) Interruptible(c *call, watched bool, back []*state) []*state {
	if !c.ReturnsError() {
		return append(back, c.State)
	}
	ctx := c.Operand(IsContext)
	if ctx != nil && watched && (TraitsOf(c).Has(sketch.Waits|sketch.Stoppable) || c.Code == nil && waits.about(c)) {
		return w.untilEnded(c, ctx, back)
	}
	if w.Trying && len(w.Loops) > 1 && w.isReadInLoop(c) {
		ended := c.Clone()
		ended.Results[len(c.Results)-1] = endOfStream
		return append(back, c.State, ended)
	}
	return append(back, c.State)
}

func (w *World) isReadInLoop(c *call) bool {
	l := w.Loops[len(w.Loops)-1]
	return l.Frame == c.Frame && !l.OverItems() && (TakesNext(c) || c.Callee.Role == known.Decode && c.Callee.Method)
}

var endOfStream = &value{Kind: interp.Error, Sym: interp.SymOf("io.EOF"), Name: "io.EOF"}

// TraitsOf returns the traits of whatever a call turns out to run.
func TraitsOf(c *call) sketch.Traits {
	if c.Code != nil && c.Callee.Abstract {
		return c.Code.Traits
	}
	if c.Code != nil {
		return c.Code.Traits | c.Callee.Traits
	}
	return c.Callee.Traits
}

// MayBeOperation reports whether a call that is not run does work that can fail,
// as opposed to waiting, logging, closing or making an error.
func MayBeOperation(c *call) bool {
	if c.Code != nil {
		return true
	}
	return !waits.about(c) && !isLog(c) && !closes(c) && !makesError(c)
}

// The methods of the standard library's interfaces are taken to keep their contracts.

// describes reports whether a call is of the method of error, or of fmt.Stringer's with its code out of sight.
func describes(c *call) bool {
	return len(c.Args) == 1 && c.Callee.Method && c.ReturnsOnly(sketch.StringShape) && (c.Callee.Short == "Error" || c.Code == nil && c.Callee.Short == "String")
}

// measures reports whether a call is of sort.Interface's Len.
func measures(c *call) bool {
	return c.Callee.Short == "Len" && len(c.Args) == 1 && c.ReturnsOnly(sketch.IntShape)
}

// closes reports whether a call is of io.Closer's method, with its code out of sight.
func closes(c *call) bool {
	return c.Code == nil && c.Callee.Method && c.Callee.Short == "Close" && len(c.Args) == 1 && c.ReturnsOnly(sketch.ErrorShape)
}

// The Syms of the values that effects make.
var (
	symClock    = interp.SymOf("clock")
	symContent  = interp.SymOf("content")
	symHeader   = interp.SymOf("header")
	symResponse = interp.SymOf("response")
	symEnd      = interp.SymOf("end")
)

// Indefinite is the length of a wait for something other than a clock.
var Indefinite = &value{Sym: interp.SymOf("indefinite")}

// Failure is the error of the operation that is made to fail.
var Failure = &value{Kind: interp.SomeError, Sym: interp.SymOf("failure"), From: origin.Failure}

// WrappedFailure is that error as an http.Client returns it, which equals no sentinel.
var WrappedFailure = Failure.Flagged(interp.Wrapper)
