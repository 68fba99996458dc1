package walk

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file reads how the project sets a library up outside any constructor: it
// replaces one of the library's defaults, or keeps a policy of it in a field.

// isLibrarys reports whether a type or a variable is another module's, and has code.
func (r *Runner) isLibrarys(name string) bool {
	provenance := r.Code.ProvenanceOf(name)
	return provenance == sketch.Model || provenance == sketch.Foreign
}

// soleConstant returns the value of a field or a package variable that one statement in
// sight sets, to a constant or a struct of constants. It is nil otherwise.
func (r *Runner) soleConstant(name, owner string) *value {
	v, ok := r.constants[name]
	if ok {
		return v
	}
	if fn := r.Sight.SoleStorer(name, owner); fn != nil {
		if stored := storedTo(name, fn); len(stored) == 1 && isConstant(stored[0]) {
			m := r.runnerOn(r.program.NewLasting(name))
			m.Try(EntryBudget, Shallowest, func() {
				st := m.NewState()
				v = m.Eval(st, m.Frame(interp.FrameKey{Fn: fn}), stored[0])
				m.Freeze(st)
			})
		}
	}
	r.constants[name] = v
	return v
}

// storedTo returns what a function assigns to a field or a package variable.
func storedTo(name string, decl *sketch.Func) (stored []*sketch.Expr) {
	scan.AnyInstr(decl, func(fn *sketch.Func, in *sketch.Instr) bool {
		for i, dst := range in.Dst {
			if scan.PlaceName(fn.Package(), dst) == name {
				stored = append(stored, scan.AssignedBy(in, i))
			}
		}
		return false
	})
	return stored
}

func isConstant(e *sketch.Expr) bool {
	switch e = e.Bare(); e.Op {
	case sketch.Int, sketch.Float, sketch.Bool:
		return true
	case sketch.Struct:
		return !slices.ContainsFunc(e.Args, func(field *sketch.Expr) bool { return !isConstant(field.X) })
	}
	return false
}
