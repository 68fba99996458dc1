package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
)

// longestShift overflows neither a unit of an hour, nor a 32-bit int that is
// also multiplied by a thousand.
const longestShift = 20

// Shift turns 2 ^ n into a shift, with jitter if the wait has none
// (backoffmath). It is nil unless slip.Kind is Xor.
func Shift(pass *analysis.Pass, site *retry.Site, slip retry.Slip) []analysis.SuggestedFix {
	if slip.Kind != retry.Xor || len(site.Paths) == 0 {
		return nil
	}
	// A XOR stays small, and a real power does not. Where the attempts go on
	// for long, it needs the author's cap, and must not overflow ahead of it.
	clamp := false
	for _, path := range site.Paths {
		if path.Cancelled || len(evidence.Waits(path)) == 0 || path.Bounded(retry.Counted) && path.Attempts.N <= longestShift {
			continue
		}
		if !path.Schedule.Capped {
			return nil
		}
		clamp = true
	}
	return suggest(pass, site.Pos, "Replace the XOR with a shift", func(e *editor) bool {
		for _, slip := range site.Slips {
			xor, ok := e.own(site, slip.Place)
			if !ok || slip.Kind != retry.Xor || !e.shift(xor, clamp) {
				return false
			}
		}
		for _, path := range site.Paths {
			if needsJitter(path) && !e.jitterPath(site, path) {
				return false
			}
		}
		return true
	})
}

// needsJitter reports whether the XOR may reach the waits of a path, and no
// random value does.
func needsJitter(path *retry.Path) bool {
	waits := evidence.Waits(path)
	return !path.Cancelled && path.Schedule.Growth != retry.Constant &&
		all(waits, func(w retry.Wait) bool { return !w.Random }) &&
		!all(waits, func(w retry.Wait) bool { return w.Advised })
}

// shift rewrites a XOR as its author read it, with ^ binding tightest. Go
// parses unit * 2 ^ n * k as (unit*2) ^ (n*k); it becomes unit << n * k.
func (e *editor) shift(c inspector.Cursor, clamp bool) bool {
	xor, ok := c.Node().(*ast.BinaryExpr)
	if !ok || xor.Op != token.XOR {
		return false
	}
	exponent := xor.Y
	for {
		product, ok := exponent.(*ast.BinaryExpr)
		if !ok {
			break
		}
		if product.Op != token.MUL && product.Op != token.QUO {
			return false
		}
		exponent = product.X
	}
	count, ok := e.shiftCount(declaration(c), exponent, clamp)
	if !ok {
		return false
	}

	if product, ok := xor.X.(*ast.BinaryExpr); ok && product.Op == token.MUL && e.isTwo(product.Y) {
		if !e.isDuration(product.X) {
			return false
		}
		e.replace(product.X.End(), exponent.End(), " << "+count)
		return true
	}
	one, ok := e.typedOne(c)
	if !ok || !e.isTwo(xor.X) || is[*ast.BinaryExpr](c.Child(xor.X)) {
		return false
	}
	e.replace(xor.Pos(), exponent.End(), one+" << "+count)
	return true
}

func (e *editor) isTwo(x ast.Expr) bool {
	n, ok := e.intValue(x)
	return ok && n == 2
}

// typedOne returns the 1 to be shifted in place of a XOR. An untyped 1 takes
// its type from the context, which does not compile under float64(...).
func (e *editor) typedOne(c inspector.Cursor) (string, bool) {
	xor := c.Node().(*ast.BinaryExpr)
	t := e.info.TypeOf(xor)
	around := parenthesized(c).Parent().Node()
	if _, ok := e.converted(around); ok && e.isDuration(around.(ast.Expr)) {
		return "1", true
	}
	if e.isDuration(xor) {
		name, ok := e.qualified("time", "Duration", xor.Pos())
		return name + "(1)", ok
	}
	basic, ok := types.Unalias(t).(*types.Basic)
	if !ok || e.pass.TypesSizes.Sizeof(basic) < 4 {
		return "", false
	}
	if kind := parenthesized(c).ParentEdgeKind(); basic.Kind() == types.Int &&
		(kind == edge.AssignStmt_Rhs || kind == edge.ValueSpec_Values || kind == edge.ReturnStmt_Results) {
		return "1", true
	}
	return basic.Name() + "(1)", e.predeclared(xor.Pos(), basic.Name())
}

// shiftCount writes an exponent as the count of a shift. A negative count
// panics, and before Go 1.13 a signed one does not compile, so an exponent
// that is not plainly a counter is made unsigned.
func (e *editor) shiftCount(decl inspector.Cursor, exponent ast.Expr, clamp bool) (string, bool) {
	pos := exponent.Pos()
	n := ast.Unparen(exponent)
	if inner, ok := e.converted(n); ok && isBasic(e.info.TypeOf(inner), types.IsInteger) {
		n = inner
	}
	count := e.source(n)
	_, compound := n.(*ast.BinaryExpr)
	if clamp {
		if !e.atLeast("go1.21") || !e.predeclared(pos, "min") {
			return "", false
		}
		count, compound = fmt.Sprintf("min(%s, %d)", count, longestShift), false
	}
	switch {
	case !isBasic(e.info.TypeOf(n), types.IsUnsigned) && !(e.atLeast("go1.13") && e.isCounter(decl, n)):
		return "uint(" + count + ")", e.predeclared(pos, "uint")
	case compound:
		return "(" + count + ")", true
	}
	return count, true
}

// isCounter reports whether x is a local variable that only counts up from
// zero or more.
func (e *editor) isCounter(decl inspector.Cursor, x ast.Expr) bool {
	v := e.local(x)
	return v != nil && v.Kind() == types.LocalVar && !slices.ContainsFunc(e.writes(decl, v), func(w write) bool {
		switch w.op {
		case token.INC:
			return false
		case token.ASSIGN, token.ADD_ASSIGN:
			n, ok := e.intValue(w.value)
			return !ok || n < 0
		case token.RANGE:
			return !isBasic(e.info.TypeOf(w.node.(*ast.RangeStmt).X), types.IsInteger)
		}
		return true
	})
}
