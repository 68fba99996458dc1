package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file lowers assignments and declarations.

func (f *funcBuilder) assignStmt(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		f.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, f.expr(s.Rhs[0]), s.TokPos)
		return
	}
	f.assignAll(s.Lhs, s.Rhs, s.Pos())
}

func (f *funcBuilder) assignAll(lhs, rhs []ast.Expr, pos token.Pos) {
	in := Instr{Kind: Assign, Src: f.values(rhs, len(lhs))}
	updates := len(lhs) == 1 && len(rhs) == 1 && f.shape(in.Src[0].Type).Numeric() && f.mentions(rhs[0], f.used(lhs[0]))
	if !updates && len(rhs) == 1 && f.redirectCall(in.Src, lhs) {
		return
	}
	for i, e := range lhs {
		dst := f.place(e)
		in.Dst = append(in.Dst, dst)
		if lit := in.Src[i]; lit.Op == Closure && dst.Op == Local {
			f.fn.Closures[lit.N].Recursive = callsVariable(f.fn.Closures[lit.N], dst)
		}
	}
	if updates {
		in.Mark = Update
		f.noteUpdate(in.Dst[0])
	}
	f.emit(in, pos)
}

// redirectCall makes the call that has just yielded results put them straight
// into variables, in place of its temporaries, and reports whether it could.
func (f *funcBuilder) redirectCall(results []*Expr, lhs []ast.Expr) bool {
	isIndirect := func(e ast.Expr) bool { _, ok := e.(*ast.Ident); return !ok }
	last := f.pc() - 1
	if last < 0 || f.fn.Code[last].Kind != Call || !slices.Equal(f.fn.Code[last].Dst, results) || slices.ContainsFunc(lhs, isIndirect) {
		return false
	}
	call := f.fn.Code[last]
	f.fn.Code, f.fn.Vars = f.fn.Code[:last], f.fn.Vars[:results[0].N] // so that new variables date from the call
	for i, e := range lhs {
		dst := f.place(e)
		if dst.Op == Unknown {
			dst.Type = call.Dst[i].Type
		}
		call.Dst[i] = dst
	}
	f.fn.Code = append(f.fn.Code, call)
	return true
}

// callsVariable reports whether a closure calls a variable of its parent.
func callsVariable(closure *Func, v *Expr) bool {
	return slices.ContainsFunc(closure.Code, func(in Instr) bool {
		return in.Calls() && in.X != nil && in.X.Op == Local && in.X.N == v.N && in.X.Up == v.Up+1
	})
}

func (f *funcBuilder) mentions(e ast.Expr, obj types.Object) bool {
	if obj == nil {
		return false
	}
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && f.Info.Uses[id] == obj {
			return true
		}
	}
	return false
}

func (f *funcBuilder) update(lhs ast.Expr, op token.Token, operand *Expr, pos token.Pos) {
	dst := f.place(lhs)
	f.noteUpdate(dst)
	value := &Expr{Op: Binary, Token: uint8(op), X: dst, Y: operand, Type: dst.Type, At: f.position(pos)}
	f.emit(Instr{Kind: Assign, Mark: Update, Dst: []*Expr{dst}, Src: []*Expr{value}}, pos)
}

func (f *funcBuilder) noteUpdate(dst *Expr) {
	if dst.Op == Local {
		f.varOf(dst).Updated = true
	}
}

// place lowers the left side of an assignment.
func (f *funcBuilder) place(e ast.Expr) *Expr {
	if id, ok := e.(*ast.Ident); e == nil || ok && id.Name == "_" {
		return &Expr{Op: Unknown}
	} else if ok {
		if v, ok := f.Info.Defs[id].(*types.Var); ok {
			return f.declare(v)
		}
	}
	dst := f.expr(e)
	if dst.Op == Local {
		for inner, up := f, dst.Up; up > 0; inner, up = inner.outer, up-1 {
			inner.fn.Assigns = append(inner.fn.Assigns, &Expr{Op: Local, N: dst.N, Up: up, Type: dst.Type})
		}
	}
	return dst
}

func (f *funcBuilder) declStmt(s *ast.DeclStmt) {
	d, ok := s.Decl.(*ast.GenDecl)
	if !ok || d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
			if len(spec.Values) == 0 {
				dst := f.place(name)
				f.assign(dst, &Expr{Op: Zero, Type: dst.Type}, name.Pos())
			}
		}
		if len(spec.Values) > 0 {
			f.assignAll(names, spec.Values, spec.Pos())
		}
	}
}
