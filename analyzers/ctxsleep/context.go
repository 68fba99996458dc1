package ctxsleep

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
)

// contexts finds the contexts of a package.
type contexts struct {
	pass      *analysis.Pass
	neverDone func() map[types.Object]bool // few packages need it
}

func contextsOf(pass *analysis.Pass) contexts {
	return contexts{pass, sync.OnceValue(func() map[types.Object]bool { return neverDone(pass) })}
}

// at returns an expression for a context that is at hand at pos and
// spans all attempts of the site, or "" if there is none.
func (c contexts) at(site *retry.Site, pos token.Pos) string {
	file := report.FileOf(c.pass, pos)
	if file == nil {
		return ""
	}
	fileScope := c.pass.TypesInfo.Scopes[file]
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
				if param || v.Pos() < site.Pos && !c.neverDone()[v] {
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

// neverDone returns the variables that are declared as a context that is never done.
func neverDone(pass *analysis.Pass) map[types.Object]bool {
	vars := make(map[types.Object]bool)
	for c := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().Preorder((*ast.CallExpr)(nil)) {
		fn := typeutil.StaticCallee(pass.TypesInfo, c.Node().(*ast.CallExpr))
		if fn == nil || fn.FullName() != "context.Background" && fn.FullName() != "context.TODO" {
			continue
		}
		var name *ast.Ident
		switch kind, i := c.ParentEdge(); kind {
		case edge.AssignStmt_Rhs:
			if lhs := c.Parent().Node().(*ast.AssignStmt).Lhs; i < len(lhs) {
				name, _ = lhs[i].(*ast.Ident)
			}
		case edge.ValueSpec_Values:
			if names := c.Parent().Node().(*ast.ValueSpec).Names; i < len(names) {
				name = names[i]
			}
		}
		if v := pass.TypesInfo.Defs[name]; v != nil {
			vars[v] = true
		}
	}
	return vars
}
