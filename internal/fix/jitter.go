package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
)

// Jitter adds a random part to the site's exponential waits (nojitter).
func Jitter(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix {
	// Jitter that truncates is to be mended, not joined by more, and a XOR is Shift's.
	if _, ok := evidence.Slip(site, retry.Truncated, retry.Xor); ok {
		return nil
	}
	return suggest(pass, site.Pos, "Add jitter to the wait", func(e *editor) bool {
		for _, path := range evidence.Paths(site) {
			if evidence.Unjittered(path) && !e.jitterPath(site, path) {
				return false
			}
		}
		return true
	})
}

// jitterPath adds jitter to each wait on the path whose length varies.
func (e *editor) jitterPath(site *retry.Site, path *retry.Path) bool {
	var varying []ast.Expr
	var seen []retry.Place
	for _, w := range evidence.Waits(path) {
		if w.Kind != retry.Sleep && w.Kind != retry.Timer || slices.Contains(seen, w.Place) {
			continue
		}
		seen = append(seen, w.Place)
		for _, d := range e.durations(site, w.Place) {
			if !e.isConstant(d) {
				varying = append(varying, d)
			}
		}
	}
	return all(varying, e.jitter)
}

// jitter stretches a duration by up to a half. As a factor, the random part
// needs the duration only once, and cannot panic on zero as rand.N does. It
// never shortens the wait, which may be the one that the server asked for.
func (e *editor) jitter(d ast.Expr) bool {
	duration, ok := e.qualified("time", "Duration", d.Pos())
	if !ok || !e.predeclared(d.Pos(), "float64") {
		return false
	}
	random, ok := e.randomFloat(d.Pos())
	if !ok {
		return false
	}
	before, after := duration+"(float64(", ") * (1 + "+random+"()/2))"
	if e.isUntyped(d) {
		before, after = before+duration+"(", ")"+after
	}
	e.insert(d.Pos(), before)
	e.insert(d.End(), after)
	return true
}

// isUntyped reports whether x takes its type from its context, as 1 << n
// does. Under float64(...) such a shift would not compile.
func (e *editor) isUntyped(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.BasicLit:
		return true
	case *ast.UnaryExpr:
		return e.isUntyped(x.X)
	case *ast.BinaryExpr:
		return e.isUntyped(x.X) && (x.Op == token.SHL || x.Op == token.SHR || e.isUntyped(x.Y))
	case *ast.SelectorExpr:
		return e.isUntyped(x.Sel)
	case *ast.Ident:
		c, ok := e.info.Uses[x].(*types.Const)
		return ok && isBasic(c.Type(), types.IsUntyped)
	case *ast.CallExpr:
		_, builtin := typeutil.Callee(e.info, x).(*types.Builtin)
		return builtin && all(x.Args, e.isUntyped)
	}
	return false
}

// randomFloat returns how to write rand.Float64 at pos, importing it if need be.
func (e *editor) randomFloat(pos token.Pos) (string, bool) {
	if name, ok := e.qualified("math/rand/v2", "Float64", pos); ok {
		return name, true
	}
	if name, ok := e.qualified("math/rand", "Float64", pos); ok && !e.seedsWithConstant() {
		return name, true
	}
	switch {
	case e.atLeast("go1.22"):
		return e.addImport("math/rand/v2", "rand", "mathrand") + ".Float64", true
	case !e.seedsWithConstant():
		return e.addImport("math/rand", "rand", "mathrand") + ".Float64", true
	}
	return "", false
}

// seedsWithConstant reports whether the package makes math/rand give every
// process the same numbers.
func (e *editor) seedsWithConstant() bool {
	for _, file := range e.pass.Files {
		if !slices.ContainsFunc(file.Imports, func(s *ast.ImportSpec) bool { return s.Path.Value == `"math/rand"` }) {
			continue
		}
		for n := range ast.Preorder(file) {
			if e.callee(n) == "math/rand.Seed" && all(n.(*ast.CallExpr).Args, e.isConstant) {
				return true
			}
		}
	}
	return false
}

// durations returns the expressions that give a wait its length, as far as
// they are the site's to change.
func (e *editor) durations(site *retry.Site, wait retry.Place) []ast.Expr {
	if wait.InHelper() {
		if arg, ok := e.handedDuration(wait); ok {
			return []ast.Expr{arg}
		}
	}
	if c, ok := e.own(site, wait); ok {
		return e.lengths(declaration(c), c.Node())
	}
	return nil
}

// handedDuration returns the argument of a call such as sleep(ctx, d), whose
// callee waits for just as long as it is told.
func (e *editor) handedDuration(wait retry.Place) (ast.Expr, bool) {
	c, ok := e.at(wait.At)
	if !ok || !is[*ast.CallExpr](c) {
		return nil, false
	}
	call := c.Node().(*ast.CallExpr)
	callee := typeutil.StaticCallee(e.info, call)
	if callee == nil || callee.Signature().Params().Len() != len(call.Args) {
		return nil, false
	}
	if c, ok = e.at(wait.Pos); !ok {
		return nil, false
	}
	lengths := e.lengths(declaration(c), c.Node())
	if len(lengths) != 1 {
		return nil, false
	}
	param := e.local(lengths[0])
	i := slices.Index(slices.Collect(callee.Signature().Params().Variables()), param)
	if i < 0 || len(e.writes(declaration(c), param)) > 0 {
		return nil, false
	}
	return call.Args[i], true
}

// lengths returns the durations in decl that decide how long n blocks.
func (e *editor) lengths(decl inspector.Cursor, n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.CallExpr: // time.Sleep, time.After, time.NewTimer, or a clock's method
		if len(n.Args) == 1 && e.isDuration(n.Args[0]) {
			return n.Args[:1:1]
		}
	case *ast.ParenExpr:
		return e.lengths(decl, n.X)
	case *ast.UnaryExpr:
		return e.lengths(decl, n.X)
	case *ast.RangeStmt:
		return e.lengths(decl, n.X)
	case *ast.SelectorExpr:
		if n.Sel.Name == "C" {
			return e.lengths(decl, n.X)
		}
	case *ast.Ident:
		if timer := e.local(n); timer != nil {
			return e.timerSettings(decl, timer)
		}
	}
	return nil
}

// timerSettings returns the durations with which a timer, or its channel, is
// made and reset.
func (e *editor) timerSettings(decl inspector.Cursor, timer *types.Var) []ast.Expr {
	var found []ast.Expr
	for _, w := range e.writes(decl, timer) {
		if call, ok := w.value.(*ast.CallExpr); ok {
			found = append(found, e.lengths(decl, call)...)
		}
	}
	for _, id := range e.occurrences(decl, timer) {
		if method, ok := id.Parent().Node().(*ast.SelectorExpr); ok && method.Sel.Name == "Reset" {
			found = append(found, e.lengths(decl, id.Parent().Parent().Node())...)
		}
	}
	return found
}
