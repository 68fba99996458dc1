package directive

import (
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A Directive is a comment that begins with //retrylint:, or was meant to.
//
// It is about the code on its own line or, if it stands alone, on the line
// after its block of comments; and about all of whatever begins on that line.
// A directive in a function's doc comment is thus about the function.
type Directive struct {
	Comment *ast.Comment

	// Err says how the directive is malformed. It then has no effect.
	Err error

	// Rules are those that an ignore directive names. Pos and End enclose the
	// code that it is about, and are zero if there is none.
	Rules    []string
	Pos, End token.Pos

	// marked holds the function or the calls of an idempotent directive.
	marked []ast.Node
}

// Covers reports whether pos is in the code that an ignore directive is about.
func (d *Directive) Covers(pos token.Pos) bool { return d.Pos <= pos && pos < d.End }

// In returns the directives of a file, in source order.
func In(fset *token.FileSet, file *ast.File) []*Directive {
	var all []*Directive
	for _, group := range file.Comments {
		for _, c := range group.List {
			if !strings.Contains(c.Text, prefix) {
				continue
			}
			verb, rules, err := parse(c.Text)
			if err == errNoDirective {
				continue
			}
			d := &Directive{Comment: c, Rules: rules, Err: err}
			if err == nil {
				d.attach(verb, lines{fset.File(c.Pos()), file}, group)
			}
			all = append(all, d)
		}
	}
	return all
}

// Idempotent returns a test for the function declarations and calls of a file
// that a well-formed //retrylint:idempotent marks.
func Idempotent(fset *token.FileSet, file *ast.File) func(ast.Node) bool {
	marked := map[ast.Node]bool{}
	for _, d := range In(fset, file) {
		for _, n := range d.marked {
			marked[n] = true
		}
	}
	return func(n ast.Node) bool { return marked[n] }
}

// attach finds the code that the directive is about.
func (d *Directive) attach(v verb, src lines, group *ast.CommentGroup) {
	line := src.lineOf(d.Comment.Pos())
	code, ending := src.nodesOn(line)
	if len(code)+len(ending) == 0 {
		code, _ = src.nodesOn(src.lineOf(group.End()) + 1)
	}
	// A call that spans lines takes a directive after its last one too.
	code = append(code, slices.DeleteFunc(ending, func(n ast.Node) bool { return !isCall(n) })...)

	switch v {
	case ignore:
		for _, n := range code {
			if !d.Pos.IsValid() || n.Pos() < d.Pos {
				d.Pos = n.Pos()
			}
			d.End = max(d.End, n.End())
		}
	case idempotent:
		if d.marked = markable(code); len(d.marked) == 0 {
			d.Err = errors.New("idempotent directive is on neither a function nor a call; put it in the function's doc comment or on the call's line")
		}
	}
}

// markable picks the function declaration, or else the calls. A function
// literal stands for the calls in it.
func markable(code []ast.Node) (calls []ast.Node) {
	for _, n := range code {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return []ast.Node{n}
		case *ast.CallExpr:
			calls = append(calls, n)
		case *ast.FuncLit:
			for inner := range ast.Preorder(n) {
				if isCall(inner) {
					calls = append(calls, inner)
				}
			}
		}
	}
	return calls
}

func isCall(n ast.Node) bool {
	_, ok := n.(*ast.CallExpr)
	return ok
}

// lines finds syntax by its line.
type lines struct {
	positions *token.File
	syntax    *ast.File
}

// lineOf disregards //line directives, which can give two lines one number.
func (l lines) lineOf(pos token.Pos) int { return l.positions.PositionFor(pos, false).Line }

// nodesOn returns the code that begins on a line, and that which only ends there.
func (l lines) nodesOn(line int) (beginning, ending []ast.Node) {
	for _, decl := range l.syntax.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			if _, comment := n.(*ast.CommentGroup); n == nil || comment {
				return false
			}
			first, last := l.lineOf(n.Pos()), l.lineOf(n.End())
			if call, ok := n.(*ast.CallExpr); first == line || ok && l.lineOf(call.Lparen) == line {
				beginning = append(beginning, n) // a link in a chain of calls begins at its parenthesis
			} else if last == line {
				ending = append(ending, n)
			}
			return first <= line && line <= last
		})
	}
	return beginning, ending
}
