package fix

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// reparse appends the suffix to the text that p parses, and lets a date in
// that text stand in for the seconds:
//
//	n, err := strconv.Atoi(text)
//	if at, dateErr := http.ParseTime(text); dateErr == nil {
//		n, err = int(time.Until(at).Seconds())+1, nil
//	}
func (e *editor) reparse(p parsing, suffix string) bool {
	text, _ := p.stmt.FindNode(p.text)
	switch {
	case e.parsesDates(declaration(p.stmt)):
	case !e.repeatable(text):
		return false
	case p.stmt.ParentEdgeKind() == edge.IfStmt_Init:
		return e.reparseBeforeIf(p, suffix)
	case inList(p.stmt) && e.movable(text, p.stmt.Node().End()):
		errName := "_"
		if p.err != nil {
			errName = p.err.Name()
		}
		date, ok := e.dateForm(p, p.value.Name(), errName)
		if !ok {
			return false
		}
		e.insertAfter(p.stmt.Node(), date...)
	default:
		return false
	}
	if suffix != "" {
		e.insert(p.text.End(), suffix)
	}
	return true
}

// reparseBeforeIf moves the parsing out of the header of its if statement, to
// make room for the date between it and the condition.
func (e *editor) reparseBeforeIf(p parsing, suffix string) bool {
	assign, branch := p.stmt.Node().(*ast.AssignStmt), p.stmt.Parent()
	if !e.canDeclareBefore(branch) {
		return false
	}
	value, errName := e.source(assign.Lhs[0]), e.source(assign.Lhs[1])
	if assign.Tok == token.DEFINE {
		value = e.widen(p, p.value, "seconds")
		if p.err != nil {
			errName = e.widen(p, p.err, "parseErr")
		}
	}
	date, ok := e.dateForm(p, value, errName)
	if !ok {
		return false
	}
	call := e.text(assign.Rhs[0].Pos(), p.text.End()) + suffix + e.text(p.text.End(), assign.End())
	moved := fmt.Sprintf("%s, %s %s %s", value, errName, assign.Tok, call)
	e.insertBefore(branch.Node(), append([]string{moved}, date...)...)
	e.replace(assign.Pos(), branch.Node().(*ast.IfStmt).Cond.Pos(), "")
	return true
}

// widen returns the name under which a variable of the parsing can live
// outside its if statement, and renames it if that is a new one.
func (e *editor) widen(p parsing, v *types.Var, alternative string) string {
	decl := declaration(p.stmt)
	if !e.mentions(decl, v.Name(), v) {
		return v.Name()
	}
	if e.isDuration(p.stmt.Node().(*ast.AssignStmt).Lhs[0]) && v == p.value {
		alternative = "advised"
	}
	earlier := 0
	for c := range decl.Preorder((*ast.AssignStmt)(nil)) {
		if _, ok := e.asParsing(c); ok && c.ParentEdgeKind() == edge.IfStmt_Init && c.Node().Pos() < p.stmt.Node().Pos() {
			earlier++
		}
	}
	name := e.newName(decl, alternative, earlier)
	for _, id := range e.occurrences(decl, v) {
		if !p.stmt.Contains(id) {
			e.replace(id.Node().Pos(), id.Node().End(), name)
		}
	}
	return name
}

// dateForm returns the statement that sets a parsing's variables from a date.
func (e *editor) dateForm(p parsing, value, errName string) ([]string, bool) {
	pos := p.stmt.Node().End()
	until, ok := e.qualified("time", "Until", pos)
	if !ok {
		return nil, false
	}
	parseTime, ok := e.qualified("net/http", "ParseTime", pos)
	if !ok {
		parseTime = e.addImport("net/http", "http", "nethttp") + ".ParseTime"
	}
	at, dateErr := e.newName(p.stmt, "date", 0), e.newName(p.stmt, "dateErr", 0)

	wait := fmt.Sprintf("%s(%s)", until, at)
	switch t := p.value.Type(); {
	case isNamed(t, "time", "Duration"):
	case isBasic(t, types.IsFloat):
		wait += ".Seconds()+1" // the conversion to a duration rounds down
	case e.predeclared(pos, t.String()):
		wait = fmt.Sprintf("%s(%s.Seconds())+1", t, wait) // rounded up, so as not to be early
	default:
		return nil, false
	}
	if p.err != nil {
		value, wait = value+", "+errName, wait+", nil"
	}
	return []string{
		fmt.Sprintf("if %s, %s := %s(%s); %[2]s == nil {", at, dateErr, parseTime, e.source(p.text)),
		fmt.Sprintf("\t%s = %s", value, wait),
		"}",
	}, true
}

func (e *editor) parsesDates(code inspector.Cursor) bool {
	for c := range code.Preorder((*ast.CallExpr)(nil)) {
		if name := e.callee(c.Node()); name == "net/http.ParseTime" || name == "time.Parse" {
			return true
		}
	}
	return false
}

// repeatable reports whether evaluating the header's text twice is harmless.
func (e *editor) repeatable(text inspector.Cursor) bool {
	for c := range text.Preorder((*ast.CallExpr)(nil), (*ast.UnaryExpr)(nil)) {
		switch e.callee(c.Node()) {
		case "(net/http.Header).Get", "(net/http.Header).Values", "strings.TrimSpace":
		default:
			return false
		}
	}
	return true
}
