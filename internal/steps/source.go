package steps

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// A Source finds the locations of a trace in the project's files. It parses
// those anew, since a trace leads into packages whose syntax is gone.
type Source struct {
	dirOf func(importPath string) string
	files map[string]conditions
}

// NewSource returns a Source, given a way to find the directory of a package.
func NewSource(dirOf func(importPath string) string) *Source {
	return &Source{dirOf, make(map[string]conditions)}
}

// Position returns the line of the project at which a location is, or by which it is reached.
func (s *Source) Position(l *trace.Location) token.Position {
	l = l.InProject()
	return token.Position{Filename: filepath.Join(s.dirOf(l.Package), l.File), Line: l.Line}
}

// A condition is a test as the source has it, with the words for its outcomes.
type condition struct{ text, holds, fails string }

// conditions holds the tests of a file by where they begin.
type conditions map[lineColumn]condition

type lineColumn struct{ line, column int }

func (s *Source) conditionAt(l *trace.Location) (condition, bool) {
	if l.Code > trace.Project {
		return condition{}, false
	}
	name := s.Position(l).Filename
	if s.files[name] == nil {
		s.files[name] = conditionsIn(name)
	}
	c, ok := s.files[name][lineColumn{l.Line, l.Column}]
	return c, ok
}

func conditionsIn(filename string) conditions {
	all, fset := make(conditions), token.NewFileSet()
	file, _ := parser.ParseFile(fset, filename, nil, parser.SkipObjectResolution) // loading has reported any error
	if file == nil {
		return all
	}
	add := func(pos token.Pos, text, holds, fails string) {
		p := fset.Position(pos)
		all[lineColumn{p.Line, p.Column}] = condition{text, holds, fails}
	}
	// Each operand of &&, || and ! is a test of its own.
	var addOperands func(ast.Expr)
	addOperands = func(e ast.Expr) {
		switch e := ast.Unparen(e).(type) {
		case nil:
			return
		case *ast.UnaryExpr:
			if e.Op == token.NOT {
				addOperands(e.X)
				return
			}
		case *ast.BinaryExpr:
			if isLogical(e) {
				addOperands(e.X)
				addOperands(e.Y)
				return
			}
		}
		add(e.Pos(), types.ExprString(ast.Unparen(e)), "is true", "is false")
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.IfStmt:
			addOperands(n.Cond)
		case *ast.ForStmt:
			addOperands(n.Cond)
		case *ast.BinaryExpr:
			if isLogical(n) {
				addOperands(n)
			}
		case *ast.RangeStmt:
			add(n.Pos(), "range "+types.ExprString(n.X), "goes on", "is over")
		case *ast.SwitchStmt:
			for _, e := range casesOf(n.Body) {
				if n.Tag == nil {
					addOperands(e)
				} else {
					add(e.Pos(), types.ExprString(n.Tag)+" == "+types.ExprString(e), "is true", "is false")
				}
			}
		case *ast.TypeSwitchStmt:
			for _, e := range casesOf(n.Body) {
				add(e.Pos(), "case "+types.ExprString(e), "matches", "does not match")
			}
		case *ast.CommClause:
			if e := receiveIn(n.Comm); e != nil {
				add(e.Pos(), types.ExprString(e), "is ready", "is not ready")
			}
		}
	}
	return all
}

func isLogical(e *ast.BinaryExpr) bool { return e.Op == token.LAND || e.Op == token.LOR }

func casesOf(body *ast.BlockStmt) (cases []ast.Expr) {
	for _, stmt := range body.List {
		if clause, ok := stmt.(*ast.CaseClause); ok {
			cases = append(cases, clause.List...)
		}
	}
	return cases
}

func receiveIn(comm ast.Stmt) ast.Expr {
	switch comm := comm.(type) {
	case *ast.ExprStmt:
		return ast.Unparen(comm.X)
	case *ast.AssignStmt:
		return ast.Unparen(comm.Rhs[0])
	}
	return nil
}

var literal = regexp.MustCompile("'(?:[^'\\\\]|\\\\.)+'|\"(?:[^\"\\\\]|\\\\.)+\"|`[^`]+`")

// quote writes a test. Its text constants may be secrets, and so are left out
// unless they are looked for in the failure.
func (c condition) quote(aboutFailure bool) string {
	text := retry.Redact(c.text)
	if !aboutFailure {
		text = literal.ReplaceAllString(text, `"`+retry.Ellipsis+`"`)
	}
	return "`" + text + "`"
}
