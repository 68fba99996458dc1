package fix

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// local returns the local variable or parameter that x names, or nil.
func (e *editor) local(x ast.Expr) *types.Var {
	id, _ := ast.Unparen(x).(*ast.Ident)
	if v, ok := e.info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Parent() != v.Pkg().Scope() {
		return v
	}
	return nil
}

// occurrences returns the identifiers in the code that name obj.
func (e *editor) occurrences(code inspector.Cursor, obj types.Object) []inspector.Cursor {
	var found []inspector.Cursor
	for c := range code.Preorder((*ast.Ident)(nil)) {
		if e.info.ObjectOf(c.Node().(*ast.Ident)) == obj {
			found = append(found, c)
		}
	}
	return found
}

// A write gives a value to a variable or a part of it, or takes its address.
type write struct {
	node  ast.Node    // the statement, the spec or the & expression
	op    token.Token // ASSIGN for any plain assignment or declaration, or ADD_ASSIGN, INC, RANGE, AND, ...
	value ast.Expr    // nil unless the whole variable is given one expression
}

// writes returns the writes to v in the code.
func (e *editor) writes(code inspector.Cursor, v types.Object) []write {
	var found []write
	for _, id := range e.occurrences(code, v) {
		target := id
		for isPartOf(target) {
			target = target.Parent()
		}
		w := write{node: target.Parent().Node(), op: token.ASSIGN}
		kind, i := target.ParentEdge()
		switch n := w.node.(type) {
		case *ast.AssignStmt:
			if kind != edge.AssignStmt_Lhs {
				continue
			}
			if n.Tok != token.DEFINE {
				w.op = n.Tok
			}
			if target == id && len(n.Lhs) == len(n.Rhs) {
				w.value = n.Rhs[i]
			}
		case *ast.ValueSpec:
			if kind != edge.ValueSpec_Names || len(n.Values) == 0 {
				continue
			}
			if len(n.Names) == len(n.Values) {
				w.value = n.Values[i]
			}
		case *ast.IncDecStmt:
			w.op = n.Tok
		case *ast.RangeStmt:
			if kind == edge.RangeStmt_X {
				continue
			}
			w.op = token.RANGE
		case *ast.UnaryExpr:
			if n.Op != token.AND {
				continue
			}
			w.op = token.AND
		default:
			continue
		}
		found = append(found, w)
	}
	return found
}

// isPartOf reports whether the parent of c denotes c itself or a part of it.
func isPartOf(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X, edge.SelectorExpr_X, edge.SelectorExpr_Sel, edge.IndexExpr_X, edge.SliceExpr_X, edge.StarExpr_X:
		return true
	}
	return false
}

// unchanged reports whether no variable that the code reads is written
// between pos and end.
func (e *editor) unchanged(code inspector.Cursor, pos, end token.Pos) bool {
	for c := range code.Preorder((*ast.Ident)(nil)) {
		v, ok := e.info.Uses[c.Node().(*ast.Ident)].(*types.Var)
		if !ok {
			continue
		}
		for _, w := range e.writes(declaration(code), v) {
			if pos <= w.node.Pos() && w.node.Pos() < end {
				return false
			}
		}
	}
	return true
}
