package fix

import (
	"go/ast"
	"go/token"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// longestWait is the most that a shift may make of a wait. A XOR stays small
// and a power does not, so beyond this the author has to choose a cap.
const longestWait = 10 * time.Minute

// Shift turns time.Duration(2^n) * unit into a shift, with jitter if the wait
// has none (backoffmath).
//
// It is offered where
//   - n counts the rounds of the loop, from a constant that is not negative up
//     to a constant;
//   - the unit is a constant, and the last product is at most [longestWait];
//   - the product is only waited for.
func Shift(pass *analysis.Pass, site *retry.Site, slip retry.Slip) []analysis.SuggestedFix {
	if slip.Kind != trace.Xor {
		return nil
	}
	return suggest(pass, site.Pos, "Replace the XOR with a shift", func(e *editor) bool {
		for _, slip := range site.Slips {
			xor, ok := e.at(slip.Place.At)
			if !ok || slip.Kind != trace.Xor || !e.shift(xor) {
				return false
			}
		}
		return e.jitterPaths(site, needsJitter)
	})
}

// needsJitter reports whether the XOR may reach the waits of a path, and no
// random value does.
func needsJitter(path *retry.Path) bool {
	waits := evidence.Waits(path)
	return path.Schedule.Growth != retry.Constant &&
		all(waits, func(w retry.Wait) bool { return !w.Random }) &&
		!all(waits, func(w retry.Wait) bool { return w.Advised })
}

func (e *editor) shift(c inspector.Cursor) bool {
	xor, ok := c.Node().(*ast.BinaryExpr)
	if !ok || xor.Op != token.XOR || e.source(xor.X) != "2" {
		return false
	}
	// A signed count is older Go's compile error.
	if !e.atLeast("go1.13") {
		return false
	}
	last, ok := e.lastCount(c.Child(xor.Y))
	if !ok {
		return false
	}
	conversion, ok := e.asDuration(c)
	if !ok {
		return false
	}
	product, unit, ok := factor(conversion)
	if !ok || !e.onlyWaitedFor(product) {
		return false
	}
	if n, ok := e.fixedValue(unit); !ok || n <= 0 || time.Duration(n) > longestWait>>last {
		return false
	}
	e.replace(xor.Pos(), xor.Y.Pos(), "1<<")
	return true
}

// lastCount returns a bound on n, if only the header of the loop around it
// changes it: for n := range 5, or for n := 1; n <= 5; n++.
func (e *editor) lastCount(n inspector.Cursor) (uint64, bool) {
	counter := e.local(n.Node().(ast.Expr))
	loop, body, ok := loopAround(n)
	if !ok || !e.private(n, counter) || !isPlain(counter) || len(e.writes(body, counter)) > 0 {
		return 0, false
	}
	switch header := loop.Node().(type) {
	case *ast.RangeStmt:
		limit, ok := e.fixedValue(loop.Child(header.X))
		return uint64(limit - 1), ok && e.local(header.Key) == counter
	case *ast.ForStmt:
		start, _ := header.Init.(*ast.AssignStmt)
		test, _ := header.Cond.(*ast.BinaryExpr)
		step, _ := header.Post.(*ast.IncDecStmt)
		if start == nil || test == nil || step == nil || step.Tok != token.INC {
			return 0, false
		}
		if !all([]ast.Expr{start.Lhs[0], test.X, step.X}, func(x ast.Expr) bool { return e.local(x) == counter }) {
			return 0, false
		}
		if first, ok := e.fixedValue(loop.Child(start).Child(start.Rhs[0])); !ok || first < 0 {
			return 0, false
		}
		limit, ok := e.fixedValue(loop.Child(test).Child(test.Y))
		if test.Op == token.LSS {
			return uint64(limit - 1), ok
		}
		return uint64(limit), ok && test.Op == token.LEQ
	}
	return 0, false
}

// fixedValue returns the value of a whole constant that every build shares.
func (e *editor) fixedValue(x inspector.Cursor) (int64, bool) {
	n, ok := e.intValue(x.Node().(ast.Expr))
	return n, ok && e.sameInEveryBuild(x)
}
