package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/retry"
)

// Unit makes the site read Retry-After as seconds (retryafter). It is nil
// unless advice.Use is AsNanoseconds, AsMilliseconds or Unparsed.
//
// The fix also reads the header's date form, where the code does not.
// Otherwise that fault would take the place of the mended one.
func Unit(pass *analysis.Pass, site *retry.Site, advice retry.Advice) []analysis.SuggestedFix {
	if !misreads(advice) {
		return nil
	}
	return suggest(pass, site.Pos, "Read Retry-After as seconds or a date", func(e *editor) bool {
		for _, path := range site.Paths {
			if path.Advice.Place == advice.Place && path.Advice.Use != advice.Use {
				return false // some other use of the value supplies the unit
			}
			if misreads(path.Advice) && !e.unit(site, path.Advice) {
				return false
			}
		}
		return true
	})
}

// misreads leaves out the rate-limit reset headers, whose unit is up to the vendor.
func misreads(a retry.Advice) bool {
	return strings.EqualFold(a.Header, "Retry-After") &&
		(a.Use == retry.AsNanoseconds || a.Use == retry.AsMilliseconds || a.Use == retry.Unparsed)
}

// A parsing is a statement such as n, err := strconv.Atoi(text).
type parsing struct {
	stmt       inspector.Cursor
	text       ast.Expr
	value, err *types.Var // err is nil if it is ignored
}

func (e *editor) unit(site *retry.Site, advice retry.Advice) bool {
	read, ok := e.own(site, advice.Place)
	if !ok {
		return false
	}
	p, ok := e.parsingOf(read)
	if !ok {
		return false
	}
	suffix := ""
	if advice.Use == retry.Unparsed {
		suffix = ` + "s"`
	} else if !e.scale(p, advice.Use) {
		return false
	}
	return e.reparse(p, suffix)
}

// parsingOf returns the only statement that parses the header read at c.
func (e *editor) parsingOf(c inspector.Cursor) (parsing, bool) {
	if assign, ok := enclosing(c, (*ast.AssignStmt)(nil)); ok {
		if p, ok := e.asParsing(assign); ok {
			return p, true
		}
		c = assign
	}
	// The text waits in a variable.
	assign, ok := c.Node().(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 {
		return parsing{}, false
	}
	text := e.local(assign.Lhs[0])
	if text == nil {
		return parsing{}, false
	}
	var found []parsing
	for _, id := range e.occurrences(declaration(c), text) {
		if assign, ok := enclosing(id, (*ast.AssignStmt)(nil)); ok {
			if p, ok := e.asParsing(assign); ok {
				found = append(found, p)
			}
		}
	}
	if len(found) != 1 {
		return parsing{}, false
	}
	return found[0], true
}

func (e *editor) asParsing(c inspector.Cursor) (parsing, bool) {
	assign := c.Node().(*ast.AssignStmt)
	if len(assign.Lhs) != 2 || len(assign.Rhs) != 1 {
		return parsing{}, false
	}
	switch e.callee(assign.Rhs[0]) {
	case "strconv.Atoi", "strconv.ParseInt", "strconv.ParseFloat", "time.ParseDuration":
	default:
		return parsing{}, false
	}
	args := assign.Rhs[0].(*ast.CallExpr).Args
	p := parsing{stmt: c, value: e.local(assign.Lhs[0])}
	if id, ok := assign.Lhs[1].(*ast.Ident); !ok || id.Name != "_" {
		if p.err = e.local(assign.Lhs[1]); p.err == nil {
			return parsing{}, false
		}
	}
	if p.value == nil || p.value.Name() == "_" || len(args) == 0 {
		return parsing{}, false
	}
	p.text = args[0]
	return p, true
}

// scale makes seconds of the parsed number wherever it becomes a duration.
func (e *editor) scale(p parsing, use retry.AdviceUse) bool {
	decl := declaration(p.stmt)
	for _, w := range e.writes(decl, p.value) {
		if w.node == p.stmt.Node() {
			continue
		}
		// A fallback changes its unit along with the header. Nobody means 5
		// nanoseconds, but 500 milliseconds are meant.
		n, ok := e.intValue(w.value)
		if !ok || w.op != token.ASSIGN || n != 0 && (use == retry.AsMilliseconds || n > int64(time.Hour/time.Second)) {
			return false
		}
	}
	var conversions []inspector.Cursor
	for _, id := range e.occurrences(decl, p.value) {
		use := parenthesized(id).Parent()
		if _, ok := e.converted(use.Node()); ok && e.isDuration(use.Node().(ast.Expr)) {
			conversions = append(conversions, use)
		}
	}
	if use == retry.AsMilliseconds {
		return all(conversions, e.replaceMillisecond)
	}
	return all(conversions, e.multiplyBySecond)
}

func (e *editor) multiplyBySecond(conversion inspector.Cursor) bool {
	around := parenthesized(conversion)
	if op, ok := around.Parent().Node().(*ast.BinaryExpr); ok && op.Op.Precedence() == token.MUL.Precedence() ||
		around.ParentEdgeKind() == edge.SelectorExpr_X {
		return false
	}
	end := conversion.Node().End()
	second, ok := e.qualified("time", "Second", end-1)
	e.replace(end-1, end, ") * "+second)
	return ok
}

func (e *editor) replaceMillisecond(conversion inspector.Cursor) bool {
	operand := parenthesized(conversion)
	product, ok := operand.Parent().Node().(*ast.BinaryExpr)
	if !ok || product.Op != token.MUL {
		return false
	}
	unit := product.X
	if unit == operand.Node() {
		unit = product.Y
	}
	if n, ok := e.intValue(unit); !ok || time.Duration(n) != time.Millisecond {
		return false
	}
	second, ok := e.qualified("time", "Second", unit.Pos())
	e.replace(unit.Pos(), unit.End(), second)
	return ok
}
