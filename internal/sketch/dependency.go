package sketch

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/known"
)

// This file reads off the syntax of another module what the project's own code
// shows by being run.

// Summarize returns the traits of the exported functions of a package that is
// not the project's. It needs only the Uses and Types of the type information.
func Summarize(src Source, prog *Program) *Package {
	pkg := &Package{Path: src.Types.Path()}
	for _, d := range newSurvey(src, prog, false).decls {
		if traits := d.traits & (Remote | Waits | Random | Retries); traits != 0 && d.syntax.Name.IsExported() {
			pkg.Funcs = append(pkg.Funcs, &Func{Name: pkg.Path + "." + DeclName(d.syntax), Traits: traits, pkg: pkg})
		}
	}
	pkg.sort()
	return pkg
}

// awaitsContext reports whether a statement is <-ctx.Done(), which sleeps if
// that context has a timeout.
func (s *survey) awaitsContext(stmt ast.Stmt) bool {
	if stmt, ok := stmt.(*ast.ExprStmt); ok {
		if receive, ok := stmt.X.(*ast.UnaryExpr); ok {
			if call, ok := receive.X.(*ast.CallExpr); ok {
				fn, ok := s.used(call.Fun).(*types.Func)
				return ok && s.roleOf(fn) == known.Done
			}
		}
	}
	return false
}

// onlyStarts reports whether d is a constructor that does not wait for its
// goroutines, so that their failures are not its own.
func (d *decl) onlyStarts() bool {
	if !known.Constructs(d.syntax.Name.Name) {
		return false
	}
	for n := range ast.Preorder(d.syntax.Body) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		case *ast.SelectorExpr:
			if known.Pauses(n.Sel.Name) {
				return false
			}
		}
	}
	return true
}

// isCallback reports whether v is a parameter that holds a fallible operation.
func (w *traitWalk) isCallback(v *types.Var) bool {
	if params := w.decl.syntax.Type.Params; w.project || v.Pos() < params.Opening || v.Pos() > params.Closing {
		return false
	}
	sig, ok := v.Type().Underlying().(*types.Signature)
	if !ok || !returnsError(sig) {
		return false
	}
	for p := range sig.Params().Variables() {
		if shape := shapeOf(p.Type()); shape != ContextShape && shape != IntShape && shape != UintShape {
			return false
		}
	}
	return true
}

// failureReturns reports whether a call in body is followed by "if err != nil"
// and a return, so that a loop around it takes a new item and does not retry.
func failureReturns(body *ast.BlockStmt, call *ast.CallExpr) bool {
	makesCall := func(stmt ast.Stmt) bool {
		assign, ok := stmt.(*ast.AssignStmt)
		return ok && assign.Rhs[0] == call
	}
	for n := range ast.Preorder(body) {
		if block, ok := n.(*ast.BlockStmt); ok {
			for i, stmt := range block.List {
				if test, ok := stmt.(*ast.IfStmt); ok && (makesCall(test.Init) || i > 0 && makesCall(block.List[i-1])) {
					return returnsIfSet(test)
				}
			}
		}
	}
	return false
}

func returnsIfSet(test *ast.IfStmt) bool {
	cond, ok := test.Cond.(*ast.BinaryExpr)
	if !ok || cond.Op != token.NEQ || len(test.Body.List) != 1 {
		return false
	}
	_, returns := test.Body.List[0].(*ast.ReturnStmt)
	return returns
}
