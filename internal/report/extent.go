package report

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
)

// expressions holds a package's calls by their opening parenthesis, and its
// binary expressions by their operator, which is where findings stand.
type expressions map[token.Pos]ast.Expr

func expressionsOf(pass *analysis.Pass) expressions {
	all := make(expressions)
	for n := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).PreorderSeq((*ast.CallExpr)(nil), (*ast.BinaryExpr)(nil)) {
		switch n := n.(type) {
		case *ast.CallExpr:
			all[n.Lparen] = n
		case *ast.BinaryExpr:
			all[n.OpPos] = n
		}
	}
	return all
}

// extent widens a position to as much of its expression as stands on that
// line, for an editor to underline.
func (all expressions) extent(fset *token.FileSet, at token.Pos) (pos, end token.Pos) {
	pos = at
	expr, ok := all[at]
	if !ok {
		return pos, token.NoPos
	}
	if call, ok := expr.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			pos = method.Sel.Pos()
		}
	}
	tf := fset.File(at)
	onLine := func(p token.Pos) bool { return tf.PositionFor(p, false).Line == tf.PositionFor(at, false).Line }
	if onLine(expr.Pos()) {
		pos = expr.Pos()
	}
	if onLine(expr.End()) {
		end = expr.End()
	}
	return pos, end
}
