package fix

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/retry"
)

// Unit makes the site read Retry-After as seconds (retryafter).
//
// It is offered where the site's function
//   - parses the header's own text, and nothing in its place, into a new variable;
//   - gives that variable no other number;
//   - makes a duration of it that is only waited for.
//
// Where the error of the parsing is ignored, a date would wait zero, so the fix
// reads that form too.
func Unit(pass *analysis.Pass, site *retry.Site, advice retry.Advice) []analysis.SuggestedFix {
	if !misreads(advice) {
		return nil
	}
	return suggest(pass, site.Pos, "Read Retry-After as seconds", func(e *editor) bool {
		return all(site.Paths, func(path *retry.Path) bool { return !misreads(path.Advice) || e.unit(path.Advice.Place.At) })
	})
}

// misreads leaves out the rate-limit reset headers, whose unit is up to the vendor.
func misreads(a retry.Advice) bool {
	return strings.EqualFold(a.Header, "Retry-After") &&
		(a.Use == retry.AsNanoseconds || a.Use == retry.AsMilliseconds || a.Use == retry.Unparsed)
}

// unit mends the parsing at pos, or that of the header which is read at pos.
func (e *editor) unit(pos token.Pos) bool {
	c, ok := e.at(pos)
	if !ok {
		return false
	}
	var parsings []inspector.Cursor
	for call := range function(c).Preorder((*ast.CallExpr)(nil)) {
		switch e.callee(call.Node()) {
		case "strconv.Atoi", "strconv.ParseInt", "time.ParseDuration":
			if read, ok := e.retryAfter(call.ChildAt(edge.CallExpr_Args, 0)); ok && (c == call || c == read) {
				parsings = append(parsings, call)
			}
		}
	}
	return len(parsings) == 1 && e.reparse(parsings[0])
}

// retryAfter returns the call h.Get("Retry-After") whose result the text is.
func (e *editor) retryAfter(text inspector.Cursor) (inspector.Cursor, bool) {
	if value, ok := e.definition(text, e.local(text.Node().(ast.Expr))); ok {
		text = value
	}
	if e.callee(text.Node()) != "(net/http.Header).Get" || !e.pure(text) {
		return text, false
	}
	name := e.info.Types[text.Node().(*ast.CallExpr).Args[0]].Value
	return text, name != nil && strings.EqualFold(constant.StringVal(name), "Retry-After")
}

func (e *editor) reparse(parsing inspector.Cursor) bool {
	stmt, text := parsing.Parent(), parsing.ChildAt(edge.CallExpr_Args, 0)
	assign, ok := stmt.Node().(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != 2 {
		return false
	}
	value := e.local(assign.Lhs[0])
	if !e.private(parsing, value) || value.Pos() != assign.Pos() {
		return false
	}
	if isNamed(value.Type(), "time", "Duration") {
		if !e.onlyWaitedFor(parsing) {
			return false
		}
		e.insert(text.Node().End(), ` + "s"`)
	} else if _, ok := e.definition(parsing, value); !ok || !all(e.reads(parsing, value), e.inSeconds) {
		return false
	}
	return e.source(assign.Lhs[1]) != "_" || e.readDate(stmt, text, value)
}

// inSeconds makes one use of the parsed number take it for seconds.
func (e *editor) inSeconds(number inspector.Cursor) bool {
	// Zero is the same in every unit.
	if test, ok := number.Parent().Node().(*ast.BinaryExpr); ok {
		return isComparison(test) && e.source(test.Y) == "0"
	}
	conversion, ok := e.asDuration(number)
	if !ok {
		return e.calls(number.Parent().Node(), logging)
	}
	end := conversion.Node().End()
	second, ok := e.qualified("time", "Second", end-1)
	if !ok {
		return false
	}
	product, unit, scaled := factor(conversion)
	if !scaled {
		e.insert(end, " * "+second)
		return e.onlyWaitedFor(conversion)
	}
	e.replace(unit.Node().Pos(), unit.Node().End(), second)
	millisecond, _ := e.qualified("time", "Millisecond", end-1)
	return e.source(unit.Node()) == millisecond && e.onlyWaitedFor(product)
}

// readDate lets a date that is still to come stand in for the seconds. One that
// has passed leaves the value at zero, as it was.
func (e *editor) readDate(parsing, text inspector.Cursor, value *types.Var) bool {
	pos := parsing.Node().End()
	if !inList(parsing) || !e.movable(text, pos) || value.Name() == "err" {
		return false
	}
	until, ok := e.qualified("time", "Until", pos)
	if !ok || e.mentions(declaration(parsing), "date", nil) {
		return false
	}
	parseTime, ok := e.imported("net/http", "http", "nethttp", "ParseTime", pos)
	if !ok {
		return false
	}
	wait := until + "(date)"
	if number, ok := value.Type().(*types.Basic); ok {
		if !e.predeclared(number.Name(), pos) {
			return false
		}
		wait = fmt.Sprintf("%s(%s.Seconds()) + 1", number, wait) // rounded up, so as not to be early
	}
	e.insertAfter(parsing.Node(),
		fmt.Sprintf("if date, err := %s(%s); err == nil && %s(date) > 0 {", parseTime, e.source(text.Node()), until),
		fmt.Sprintf("\t%s = %s", value.Name(), wait),
		"}")
	return true
}
