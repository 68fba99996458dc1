package inventory

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/retry"
)

// A limit is the setting that a loop counts up to. The analysis yields only the
// attempts, so the loop's header has to tell how the two are related.
type limit struct {
	name   string // empty if there is no such setting
	offset int    // its value less the attempts
}

// valueAt returns the value that the setting has if the loop makes n attempts.
func (l limit) valueAt(n count) (value int, ok bool) {
	return n.value + l.offset, l.name != "" && n.certainty == exact
}

// text returns "MaxRetries = 5", or "" if that is not known.
func (l limit) text(n count) string {
	if value, ok := l.valueAt(n); ok {
		return fmt.Sprintf("%s = %d", l.name, value)
	}
	return ""
}

// countTest returns the one test of a counter that ends all the paths, or the zero Place.
func countTest(paths []*retry.Path) (test retry.Place) {
	for i, p := range paths {
		var tests []retry.Place
		for _, b := range p.Bounds {
			if b.Kind == retry.Counted {
				tests = appendNew(tests, b.Place)
			}
		}
		if len(tests) != 1 || i > 0 && tests[0] != test {
			return retry.Place{}
		}
		test = tests[0]
	}
	return test
}

// limitOf finds the setting behind the attempts of a site in a file.
func limitOf(info *types.Info, file *ast.File, site *retry.Site, paths []*retry.Path) (found limit) {
	test := countTest(paths).Pos
	if site.Kind != retry.Retry || test < site.Pos || test >= site.End {
		return limit{}
	}
	enclosing, _ := astutil.PathEnclosingInterval(file, site.Pos, site.End)
	for i, p := range paths {
		var l limit
		switch loop := enclosing[0].(type) {
		case *ast.RangeStmt:
			l = rangeLimit(info, loop, test)
		case *ast.ForStmt:
			l = counterLimit(info, loop, test, test < p.Op.Place.At)
		}
		// An attempt ahead of the loop is counted, but not by the loop.
		if p.Op.Trace.TriedBefore || i > 0 && l != found {
			return limit{}
		}
		found = l
	}
	return found
}

// rangeLimit reads "for range setting".
func rangeLimit(info *types.Info, loop *ast.RangeStmt, test token.Pos) limit {
	setting, plus := linear(info, loop.X)
	if setting == nil || test > loop.Body.Pos() {
		return limit{}
	}
	return limit{setting.Name(), -plus}
}

// counterLimit reads "for i := k; ; i++" with a comparison of i and a setting,
// which comes either before each attempt or after it.
func counterLimit(info *types.Info, loop *ast.ForStmt, test token.Pos, before bool) limit {
	counter, first := counterOf(info, loop)
	var comparison *ast.BinaryExpr
	for n := range ast.Preorder(loop) {
		if e, ok := n.(*ast.BinaryExpr); ok && isComparison(e) && (e.Pos() == test || e.OpPos == test) {
			comparison = e
		}
	}
	if counter == nil || comparison == nil {
		return limit{}
	}
	x, y := comparison.X, comparison.Y
	inclusive := comparison.Op == token.LEQ || comparison.Op == token.GTR
	if v, _ := linear(info, y); v == counter {
		x, y = y, x
		inclusive = comparison.Op == token.GEQ || comparison.Op == token.LSS
	}
	compared, counterPlus := linear(info, x)
	setting, settingPlus := linear(info, y)
	if compared != counter || setting == nil || changes(info, loop.Body, setting) {
		return limit{}
	}

	// The comparison flips when its sides are equal, or if inclusive one step later.
	offset := first + counterPlus - settingPlus
	if !before {
		offset--
	}
	if inclusive {
		offset--
	}
	return limit{setting.Name(), offset}
}

func isComparison(e *ast.BinaryExpr) bool { return e.Op.Precedence() == token.EQL.Precedence() }

// counterOf returns the variable that only a loop's header counts up, and its first value.
func counterOf(info *types.Info, loop *ast.ForStmt) (counter *types.Var, first int) {
	init, _ := loop.Init.(*ast.AssignStmt)
	post, _ := loop.Post.(*ast.IncDecStmt)
	if init == nil || post == nil || post.Tok != token.INC || len(init.Lhs) != 1 {
		return nil, 0
	}
	counter, _ = linear(info, init.Lhs[0])
	counted, _ := linear(info, post.X)
	first, ok := intConstant(info, init.Rhs[0])
	if !ok || counted != counter || changes(info, loop.Body, counter) {
		return nil, 0
	}
	return counter, first
}

// linear reads an integer expression as a variable or a field, plus a constant.
func linear(info *types.Info, e ast.Expr) (v *types.Var, plus int) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := info.ObjectOf(e).(*types.Var); ok && isInteger(v.Type()) {
			return v, 0
		}
	case *ast.SelectorExpr:
		return linear(info, e.Sel)
	case *ast.CallExpr:
		if info.Types[e.Fun].IsType() {
			return linear(info, e.Args[0])
		}
	case *ast.BinaryExpr:
		sign := map[token.Token]int{token.ADD: 1, token.SUB: -1}[e.Op]
		if n, ok := intConstant(info, e.Y); ok && sign != 0 {
			v, plus = linear(info, e.X)
			return v, plus + sign*n
		}
	}
	return nil, 0
}

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

func intConstant(info *types.Info, e ast.Expr) (int, bool) {
	value := info.Types[e].Value
	if value == nil || value.Kind() != constant.Int {
		return 0, false
	}
	n, ok := constant.Int64Val(value)
	return int(n), ok
}

// changes reports whether a block assigns a variable, or takes its address.
func changes(info *types.Info, block *ast.BlockStmt, v *types.Var) bool {
	for n := range ast.Preorder(block) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				targets = []ast.Expr{n.X}
			}
		}
		for _, target := range targets {
			if changed, _ := linear(info, target); changed == v {
				return true
			}
		}
	}
	return false
}
