// Package walk runs a package's code with what the project sets up: the values of its
// settings, and the implementations of its interfaces.
//
// Its [Hooks] make a plain run, in which only the making of values matters. A package
// that is after something else embeds them, and overrides a few.
package walk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/link"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

type (
	value = interp.Value
	call  = interp.Call
	state = interp.State
	frame = interp.Frame
	point = interp.Point
)

// A Scope is what the runs of one package's code share.
type Scope struct {
	Sight *link.Sight
	Here  *sketch.Package // the package under analysis, which may be one above

	program   *interp.Program
	made      map[*sketch.Func]*made
	settings  map[sketch.Field]*value
	constants map[string]*value // see soleConstant
	making    bool              // a maker is being run for the value of a field
}

// NewScope returns the scope of pkg, in the analysis of here.
func NewScope(prog *sketch.Program, pkg, here *sketch.Package) *Scope {
	return &Scope{
		Sight: link.New(prog, pkg), Here: here, program: interp.NewProgram(prog),
		made: map[*sketch.Func]*made{}, settings: map[sketch.Field]*value{}, constants: map[string]*value{},
	}
}

// A Runner is a machine, with all that its hooks need to know.
type Runner struct {
	*Scope
	effect.World

	Depth int // how deep calls are followed

	// DoubtsErrors makes any test of an error in the outermost function go both ways.
	DoubtsErrors bool

	// HandsPosts makes Approach hand a POST with a body to any function that takes a request.
	HandsPosts bool

	// With NoDefaults, a value that callers can set is unknown.
	NoDefaults, UsedDefaults, UsedUnsetHook bool
}

// NewRunner returns a runner that makes plain runs until it gets other hooks.
func (s *Scope) NewRunner() *Runner { return s.runnerOn(s.program.New()) }

func (s *Scope) runnerOn(m *interp.Machine) *Runner {
	r := &Runner{Scope: s, World: effect.World{Machine: m}}
	m.Hooks = Hooks{r}
	return r
}

// EntryBudget is how many steps a run may take that only prepares another.
const EntryBudget = 5_000

// The errors of a run.
var (
	ErrTooComplex = errors.New("it takes too many steps to follow")
	ErrInternal   = errors.New("internal error")
)

// Try runs f on a budget of steps, with calls followed so deep. A fault of ours
// costs one run, and not the whole package.
func (r *Runner) Try(steps, depth int, f func()) (err error) {
	r.Depth = depth
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", ErrInternal, p)
		}
	}()
	if !r.Within(steps, f) {
		return ErrTooComplex
	}
	return nil
}

// MayOperate reports whether a call that is not followed does work of its own that can fail.
func MayOperate(c *call) bool {
	switch recv := c.Arg(0); {
	case c.In.Kind != sketch.Call, c.Operand(func(v *value) bool { return v.Is.Has(interp.Pending) }) != nil:
		return false
	case c.Callee.Method && (recv.From.Has(origin.Failure) || recv.From.Has(origin.Answer) && !c.ReturnsError()):
		return false
	}
	return effect.MayBeOperation(c)
}

// RunsRemoteCode reports whether a call reaches a server. A library's constructors and
// getters have the trait too, and run no such code.
func (r *Runner) RunsRemoteCode(c *call) bool {
	if !effect.TraitsOf(c).Has(sketch.Remote) {
		return false
	}
	sure := c.Callee.Role == known.Remote || c.Code != nil || known.Broker(c.Callee.Path, c.Callee.Short)
	asks := c.ReturnsOnly(sketch.BoolShape) && !c.Callee.Abstract && !c.Callee.Method
	return sure || asks || c.ReturnsError() || r.ContextIn(c) != nil
}

// AnswerEitherWay lets an operation succeed or fail.
func (r *Runner) AnswerEitherWay(c *call) {
	for i := range c.NewResults() {
		c.Results[i] = r.UnknownOf(c.ResultType(i), c.Frame.Here().With(interp.Sym(i)), origin.Setting)
	}
}

// ReturnsError reports whether the last result of a state is an error that was seen being made.
func (r *Runner) ReturnsError(st *state) bool {
	if len(st.Results) == 0 {
		return false
	}
	err := st.Results[len(st.Results)-1]
	return err.Kind == interp.Error || r.IsErrorObject(err)
}

// Sift sets aside the states that pass a test, as long as another is left.
func Sift(states []*state, drop func(*state) bool) (kept, dropped []*state) {
	if !slices.ContainsFunc(states, func(st *state) bool { return !drop(st) }) {
		return states, nil
	}
	kept = states[:0]
	for _, st := range states {
		if drop(st) {
			dropped = append(dropped, st)
		} else {
			kept = append(kept, st)
		}
	}
	return kept, dropped
}
