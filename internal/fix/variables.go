package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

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

// reads returns the identifiers that use the value of a local variable.
func (e *editor) reads(near inspector.Cursor, v *types.Var) []inspector.Cursor {
	return slices.DeleteFunc(e.occurrences(declaration(near), v), func(id inspector.Cursor) bool {
		if assign, ok := id.Parent().Node().(*ast.AssignStmt); ok && id.ParentEdgeKind() == edge.AssignStmt_Lhs {
			return assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE
		}
		return e.info.Uses[id.Node().(*ast.Ident)] == nil
	})
}

// writes returns the identifiers in the code through which v, or a part of it,
// gets a value or has its address taken.
func (e *editor) writes(code inspector.Cursor, v *types.Var) []inspector.Cursor {
	return slices.DeleteFunc(e.occurrences(code, v), func(id inspector.Cursor) bool {
		switch target := outermostPart(id); target.ParentEdgeKind() {
		case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
			return false
		case edge.ValueSpec_Names:
			return len(target.Parent().Node().(*ast.ValueSpec).Values) == 0
		}
		return !isAddressed(id)
	})
}

// outermostPart returns a.b[i].c for its a.
func outermostPart(c inspector.Cursor) inspector.Cursor {
	for {
		switch c.ParentEdgeKind() {
		case edge.ParenExpr_X, edge.SelectorExpr_X, edge.IndexExpr_X, edge.SliceExpr_X, edge.StarExpr_X:
			c = c.Parent()
		default:
			return c
		}
	}
}

func isAddressed(id inspector.Cursor) bool {
	unary, ok := outermostPart(id).Parent().Node().(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}

// private reports whether v is a variable of the function around c that neither
// a closure nor a pointer can reach.
func (e *editor) private(c inspector.Cursor, v *types.Var) bool {
	fn := function(c)
	return v != nil && holds(fn.Node(), v.Pos()) && all(e.occurrences(fn, v), func(id inspector.Cursor) bool {
		return function(id) == fn && !isAddressed(id)
	})
}

// isPlain reports whether v is a number, a string or a boolean, with no methods
// that could change it.
func isPlain(v *types.Var) bool {
	_, ok := types.Unalias(v.Type()).(*types.Basic)
	return ok
}

// definition returns the expression that gives a local variable its only value.
func (e *editor) definition(near inspector.Cursor, v *types.Var) (inspector.Cursor, bool) {
	if v == nil {
		return near, false
	}
	writes := e.writes(declaration(near), v)
	if len(writes) != 1 || writes[0].Node().Pos() != v.Pos() || writes[0].ParentEdgeKind() != edge.AssignStmt_Lhs {
		return near, false
	}
	assign := writes[0].Parent()
	value, _ := assign.LastChild()
	return value, len(assign.Node().(*ast.AssignStmt).Rhs) == 1
}

// receiver returns the local variable to which c is assigned, or nil.
func (e *editor) receiver(c inspector.Cursor) *types.Var {
	if kind, i := c.ParentEdge(); kind == edge.AssignStmt_Rhs {
		assign := c.Parent().Node().(*ast.AssignStmt)
		if assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE {
			return e.local(assign.Lhs[i])
		}
	}
	return nil
}
