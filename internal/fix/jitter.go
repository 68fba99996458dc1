package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// Jitter makes the site's exponential waits up to half as long again (nojitter).
// It never shortens a wait, which may be the one that the server asked for.
//
// It is offered where each such wait
//   - has one duration, written in the site's function;
//   - follows only failures, and so sets the pace of nothing else;
//   - is in a function whose durations can all be stretched;
//   - has a name, or can be given one just before its statement.
func Jitter(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix {
	// Jitter that truncates is to be mended, not joined by more, and a XOR is Shift's.
	if _, ok := evidence.Slip(site, trace.Truncated, trace.Xor); ok {
		return nil
	}
	return suggest(pass, site.Pos, "Add jitter to the wait", func(e *editor) bool {
		return e.jitterPaths(site, evidence.Unjittered)
	})
}

// jitterPaths adds jitter to the main wait of each path that needs it.
func (e *editor) jitterPaths(site *retry.Site, needs func(*retry.Path) bool) bool {
	var durations []inspector.Cursor
	for _, path := range evidence.Paths(site) {
		wait, ok := evidence.MainWait(path)
		if !ok || !needs(path) {
			continue
		}
		// This duration is Unit's to edit first.
		if misreads(path.Advice) {
			return false
		}
		d, ok := e.duration(wait)
		if !ok || !holds(declaration(d).Node(), site.Pos) {
			return false
		}
		if site.Kind != retry.Retry && !e.onlyAfterError(d) {
			return false
		}
		if !slices.Contains(durations, d) {
			durations = append(durations, d)
		}
	}
	return all(durations, e.jitter)
}

// onlyAfterError reports whether c is under an if err != nil of its loop.
func (e *editor) onlyAfterError(c inspector.Cursor) bool {
	_, body, ok := loopAround(c)
	for ; ok && c != body; c = c.Parent() {
		if c.ParentEdgeKind() == edge.IfStmt_Body && e.testedError(c.Parent().Node().(*ast.IfStmt).Cond, token.NEQ) != nil {
			return true
		}
	}
	return false
}

func (e *editor) jitter(d inspector.Cursor) bool {
	if !every(function(d), e.stretchable) {
		return false
	}
	x := d.Node().(ast.Expr)
	if v := e.local(x); v != nil {
		random, ok := e.randomPart(v.Name(), x.Pos())
		e.insert(x.End(), " + "+random)
		return ok
	}

	if !e.typed(x) || !e.sameInEveryBuild(d) || !e.evaluatedFirst(d) {
		return false
	}
	stmt := statement(d)
	name, ok := e.newName(stmt, e.mayNameDelay, "delay", "wait", "pause")
	if !ok {
		return false
	}
	random, ok := e.randomPart(name, x.Pos())
	e.insertBefore(stmt.Node(), name+" := "+e.move(x, name+" + "+random))
	return ok
}

// century is a duration that can only stand for "never".
const century = 100 * 365 * 24 * time.Hour

// stretchable reports whether c is anything but the time left until some
// moment, which jitter would overshoot, or "never", which it would overflow.
func (e *editor) stretchable(c inspector.Cursor) bool {
	x, ok := c.Node().(ast.Expr)
	if !ok || !e.isDuration(x) {
		return true
	}
	if n, ok := e.intValue(x); ok {
		return time.Duration(n) < century
	}
	if difference, ok := x.(*ast.BinaryExpr); ok {
		return difference.Op != token.SUB
	}
	name := e.callee(x)
	return name != "time.Until" && name != "(time.Time).Sub"
}

// typed reports whether x keeps its type in name := x, as 100 << n does not.
func (e *editor) typed(x ast.Expr) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.BasicLit:
		return false
	case *ast.UnaryExpr:
		return e.typed(x.X)
	case *ast.BinaryExpr:
		return e.typed(x.X) || x.Op != token.SHL && x.Op != token.SHR && e.typed(x.Y)
	case *ast.SelectorExpr:
		return e.typed(x.Sel)
	case *ast.Ident:
		return e.info.Uses[x] != nil && !isBasic(e.info.Uses[x].Type(), types.IsUntyped)
	case *ast.CallExpr:
		return e.builtin(x) == "" || slices.ContainsFunc(x.Args, e.typed)
	}
	return true
}

// evaluatedFirst reports whether the statement around c evaluates it exactly
// once, and before anything that has an effect.
func (e *editor) evaluatedFirst(c inspector.Cursor) bool {
	for ; !inList(c); c = c.Parent() {
		switch c.ParentEdgeKind() {
		case edge.CallExpr_Args, edge.SelectorExpr_X, edge.ParenExpr_X, edge.UnaryExpr_X, edge.BinaryExpr_X,
			edge.ExprStmt_X, edge.AssignStmt_Rhs, edge.ReturnStmt_Results, edge.IfStmt_Init,
			edge.CommClause_Comm, edge.BlockStmt_List, edge.SelectStmt_Body:
		case edge.IfStmt_Cond:
			if c.Parent().Node().(*ast.IfStmt).Init != nil {
				return false
			}
		default:
			return false
		}
		for earlier, ok := c.PrevSibling(); ok; earlier, ok = earlier.PrevSibling() {
			if !e.pureOperand(earlier) {
				return false
			}
		}
	}
	return true
}

// pureOperand is like pure, but takes of a case only what select evaluates on entry.
func (e *editor) pureOperand(c inspector.Cursor) bool {
	clause, ok := c.Node().(*ast.CommClause)
	if !ok {
		return e.pure(c)
	}
	return clause.Comm == nil || every(c.Child(clause.Comm), func(c inspector.Cursor) bool {
		return !is[*ast.CallExpr](c) || e.computes(c)
	})
}

// mayNameDelay reports whether a fix could put a delay just before stmt.
func (e *editor) mayNameDelay(stmt inspector.Cursor) bool {
	for c := range stmt.Preorder((*ast.CallExpr)(nil)) {
		if d, ok := e.durationArgument(c); ok && statement(d) == stmt && e.varies(d) && e.local(d.Node().(ast.Expr)) == nil {
			return true
		}
	}
	return false
}

// randomPart writes a random duration of up to half the named one. Neither form
// panics, whatever the duration.
func (e *editor) randomPart(name string, pos token.Pos) (string, bool) {
	const v1, v2 = "math/rand", "math/rand/v2"
	path, intn := v2, "IntN"
	switch {
	case e.imports(v2):
	case e.imports(v1) && !e.seedsWithConstant():
		path, intn = v1, "Intn"
	case e.atLeast("go1.22"):
	case e.seedsWithConstant():
		return "", false
	default:
		path, intn = v1, "Intn"
	}
	if path == v2 && e.atLeast("go1.22") && e.predeclared("max", pos) {
		n, ok := e.imported(path, "rand", "mathrand", "N", pos)
		return fmt.Sprintf("%s(max(%s/2, 1))", n, name), ok
	}
	duration, ok := e.qualified("time", "Duration", pos)
	if !ok {
		return "", false
	}
	intn, ok = e.imported(path, "rand", "mathrand", intn, pos)
	return fmt.Sprintf("%s/1000*%s(%s(500))", name, duration, intn), ok
}

// seedsWithConstant reports whether the package makes math/rand give every
// process the same numbers.
func (e *editor) seedsWithConstant() bool {
	for _, file := range e.pass.Files {
		for n := range ast.Preorder(file) {
			if e.callee(n) == "math/rand.Seed" && all(n.(*ast.CallExpr).Args, e.isConstant) {
				return true
			}
		}
	}
	return false
}
