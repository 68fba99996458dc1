package sketch

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/known"
)

// usesOnlyStatus reports whether the response that call yields goes to a
// variable that is used for its status, and to throw the body away.
func (f *funcBuilder) usesOnlyStatus(call *ast.CallExpr) bool {
	if f.statusOnly == nil {
		f.statusOnly = f.findStatusOnly()
	}
	return f.statusOnly[call]
}

// findStatusOnly answers for all the calls of the function at once, since a
// long test can send hundreds of requests.
func (f *funcBuilder) findStatusOnly() map[*ast.CallExpr]bool {
	responses := map[*ast.CallExpr]types.Object{}
	harmless := map[*ast.Ident]bool{}
	note := func(e ast.Expr) {
		if sel, ok := e.(*ast.SelectorExpr); ok && sel.Sel.Name == "Body" {
			e = sel.X
		}
		if id, ok := e.(*ast.Ident); ok {
			harmless[id] = true
		}
	}
	for n := range ast.Preorder(f.body) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if id, ok := n.Lhs[0].(*ast.Ident); ok {
				note(id)
				if call, ok := n.Rhs[0].(*ast.CallExpr); ok {
					responses[call] = f.Info.ObjectOf(id)
				}
			}
		case *ast.SelectorExpr:
			if name := n.Sel.Name; name == "StatusCode" || name == "Status" || name == "Close" {
				note(n.X)
			}
		case *ast.BinaryExpr:
			if n.Op == token.EQL || n.Op == token.NEQ {
				note(n.X)
			}
		case *ast.ExprStmt:
			// A call that is given nothing else and yields nothing can only drain it.
			if call, ok := n.X.(*ast.CallExpr); ok && len(call.Args) == 1 {
				note(call.Args[0])
			}
		case *ast.CallExpr:
			if len(n.Args) == 2 && isDiscard(f.used(n.Args[0])) {
				note(n.Args[1])
			}
		}
	}
	read := map[types.Object]bool{}
	for n := range ast.Preorder(f.body) {
		if id, ok := n.(*ast.Ident); ok && !harmless[id] {
			read[f.Info.Uses[id]] = true
		}
	}
	only := map[*ast.CallExpr]bool{}
	for call, resp := range responses {
		// A result, or a variable of an enclosing function, is used elsewhere.
		only[call] = resp != nil && resp.Pos() >= f.body.Pos() && !read[resp]
	}
	return only
}

func isDiscard(obj types.Object) bool {
	return obj != nil && obj.Name() == "Discard" && obj.Pkg() != nil && known.Standard(obj.Pkg().Path())
}
