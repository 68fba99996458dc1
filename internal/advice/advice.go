// Package advice follows the seconds of a Retry-After from the function that reads
// them to where they are taken for a duration. It needs no site.
package advice

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

// mostCarriers is through how many results and fields the advice is followed.
const mostCarriers = 12

// Find returns the functions of a scope's package that get the unit of the advice wrong.
func Find(scope *walk.Scope, funcs []*sketch.Func) (found []trace.Misreading) {
	for _, decl := range funcs {
		if !scan.AnyExpr(decl, namesHeader) {
			continue
		}
		r := scope.NewRunner()
		t := &trail{Runner: r, Misreading: trace.Misreading{Func: scan.DeclName(decl)}, funcs: funcs}
		if t.follow(decl); !t.unsure && (t.Unit != 0 || t.rejected && !t.parsed) {
			found = append(found, t.Misreading)
		}
		r.Release()
	}
	return found
}

func namesHeader(e *sketch.Expr) bool { return e.Op == sketch.String && holdsSeconds(e.S) }

func holdsSeconds(header string) bool {
	unit, ok := known.AdviceHeader(header)
	return ok && (unit == known.SecondsOrDate || unit == known.Seconds)
}

// A carrier takes the advice out of a function: a field, or else a result.
type carrier struct {
	field  string // its key
	fn     *sketch.Func
	result int
	value  *interp.Value
}

func (c carrier) isAt(other carrier) bool {
	return c.field == other.field && c.fn == other.fn && c.result == other.result
}

// A trail is all that becomes of the advice which one declaration reads.
type trail struct {
	*walk.Runner
	trace.Misreading
	funcs []*sketch.Func

	carriers []carrier
	rejected bool // time.ParseDuration has been given the bare number
	parsed   bool // something else may have made a number of it
	unsure   bool
}

// follow runs the declaration, and then the code that each carrier takes the advice to.
func (t *trail) follow(decl *sketch.Func) {
	t.run(decl, carrier{})
	for i := 0; i < len(t.carriers) && !t.unsure; i++ {
		c := t.carriers[i]
		t.unsure = i == mostCarriers
		for _, user := range t.usersOf(c) {
			t.run(user, c)
		}
	}
}

// run runs a function, and then each of its closures.
func (t *trail) run(fn *sketch.Func, from carrier) {
	p := &probe{Hooks: walk.Hooks{R: t.Runner}, trail: t, from: from}
	t.Hooks, t.DoubtsErrors = p, true // the header may be read behind any error
	err := t.Try(walk.EntryBudget+4*len(fn.Code), walk.DeepestRoutine, func() {
		t.Body(t.Frame(interp.FrameKey{Fn: fn}), []*interp.State{t.NewState()})
	})
	if t.unsure = t.unsure || err != nil; !p.scaled {
		t.Unit = cmp.Or(t.Unit, p.unit)
	}
	for _, closure := range fn.Closures {
		t.run(closure, from)
	}
}

// carry notes a carrier. A field that gets two values is scaled in place.
func (t *trail) carry(c carrier) {
	if i := slices.IndexFunc(t.carriers, c.isAt); i < 0 {
		t.carriers = append(t.carriers, c)
	} else if t.carriers[i].value.Hi != c.value.Hi {
		t.unsure = true
	}
}

func (t *trail) usersOf(c carrier) []*sketch.Func {
	if c.fn != nil && c.fn.Parent() != nil {
		return nil // a closure is run where it is called
	}
	if c.fn != nil {
		return t.Sight.Users(c.fn)
	}
	mentions := func(e *sketch.Expr) bool { return e.Op == sketch.FieldOf && t.Here.Fields[e.N].Key() == c.field }
	return slices.DeleteFunc(slices.Clone(t.funcs), func(fn *sketch.Func) bool { return !scan.AnyExpr(fn, mentions) })
}
