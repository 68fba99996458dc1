package ctxsleep

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
)

// contextAt returns an expression for a context that is at hand at pos and
// spans all attempts of the site, or "" if there is none.
func contextAt(pass *analysis.Pass, site *retry.Site, pos token.Pos) string {
	file := report.FileOf(pass, pos)
	if file == nil {
		return ""
	}
	fileScope := pass.TypesInfo.Scopes[file]
	innermost := fileScope.Innermost(pos)

	var ofRequest string
	for scope := innermost; scope != nil && scope != fileScope; scope = scope.Parent() {
		for _, name := range scope.Names() {
			_, visible := innermost.LookupParent(name, pos)
			v, ok := visible.(*types.Var)
			if !ok || v.Parent() != scope {
				continue
			}
			param := v.Kind() == types.ParamVar
			switch types.Unalias(v.Type()).String() {
			case "context.Context":
				// One that is made inside the site belongs to a single attempt.
				if param || v.Pos() < site.Pos && !background(pass, v) {
					return name
				}
			case "*net/http.Request":
				if param {
					ofRequest = name + ".Context()"
				}
			}
		}
	}
	return ofRequest
}

// background reports whether v is declared as a context that is never done.
func background(pass *analysis.Pass, v *types.Var) bool {
	root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
	name, ok := root.FindByPos(v.Pos(), v.Pos()+1)
	if !ok {
		return false
	}
	var values []ast.Expr
	switch decl := name.Parent().Node().(type) {
	case *ast.AssignStmt:
		values = decl.Rhs
	case *ast.ValueSpec:
		values = decl.Values
	}
	if len(values) != 1 {
		return false
	}
	call, ok := values[0].(*ast.CallExpr)
	if !ok {
		return false
	}
	fn := typeutil.StaticCallee(pass.TypesInfo, call)
	return fn != nil && (fn.FullName() == "context.Background" || fn.FullName() == "context.TODO")
}
