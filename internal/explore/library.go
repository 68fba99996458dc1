package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file reads how the project sets a library up outside any constructor: it
// replaces one of the library's defaults, or keeps a policy of it in a field.

// isLibrarys reports whether a type or a variable is another module's, and has code.
func (r *runner) isLibrarys(name string) bool {
	provenance := r.Code.ProvenanceOf(name)
	return provenance == sketch.Model || provenance == sketch.Foreign
}

// soleConstant returns the value of a field or a package variable that one statement in
// sight sets, to a constant or a struct of constants. It is nil otherwise.
func (r *runner) soleConstant(name, owner string) *value {
	v, ok := r.constants[name]
	if ok {
		return v
	}
	if fn := r.sight.SoleStorer(name, owner); fn != nil {
		if stored := storedTo(name, fn); len(stored) == 1 && isConstant(stored[0]) {
			m := r.newRunner(r.program.NewLasting(name))
			m.within(entryBudget, shallowest, func() {
				st := m.NewState()
				v = m.Eval(st, m.Frame(interp.FrameKey{Fn: fn}), stored[0])
				m.Freeze(st)
			})
		}
	}
	if r.constants == nil {
		r.constants = map[string]*value{}
	}
	r.constants[name] = v
	return v
}

// storedTo returns what a function assigns to a field or a package variable.
func storedTo(name string, decl *sketch.Func) (stored []*sketch.Expr) {
	anyInstr(decl, func(fn *sketch.Func, in *sketch.Instr) bool {
		for i, dst := range in.Dst {
			if placeName(fn.Package(), dst) == name {
				stored = append(stored, assignedBy(in, i))
			}
		}
		return false
	})
	return stored
}

// assignedBy returns what an instruction gives its destination i.
func assignedBy(in *sketch.Instr, i int) *sketch.Expr {
	if in.Kind == sketch.Assign {
		return in.Src[i]
	}
	return &sketch.Expr{Op: sketch.Unknown}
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
