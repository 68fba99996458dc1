package directive

import (
	"go/ast"
	"go/token"
	"strings"
)

// A Directive is a comment that begins with //retrylint:, or was meant to.
type Directive struct {
	Comment *ast.Comment
	Verb    Verb
	Rules   []string // of an ignore directive

	// Err says how the directive is malformed. It then has no effect.
	Err error

	// Pos and End enclose the code that the directive is about: the rest of
	// its line, or if it stands alone the next line, and whatever begins there.
	// A directive in a function's doc comment is thus about the function.
	// Both are zero if there is no such code.
	Pos, End token.Pos

	// line is the line of that code.
	line int
}

// Covers reports whether pos is in the code that the directive is about.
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
			d := &Directive{Comment: c, Verb: verb, Rules: rules, Err: err}
			d.attach(fset.File(c.Pos()), file, group)
			all = append(all, d)
		}
	}
	return all
}

// attach finds the code that the directive is about.
func (d *Directive) attach(tf *token.File, file *ast.File, group *ast.CommentGroup) {
	d.line = lineOf(tf, d.Comment.Pos())
	if !d.enclose(tf, file) {
		d.line = lineOf(tf, group.End()) + 1
		d.enclose(tf, file)
	}
}

// enclose sets Pos and End to the code on d.line, and reports whether there is any.
func (d *Directive) enclose(tf *token.File, file *ast.File) bool {
	for n := range nodesOn(tf, file, d.line) {
		d.Pos = tf.LineStart(d.line)
		if lineOf(tf, n.Pos()) == d.line || lineOf(tf, n.End()) == d.line {
			d.End = max(d.End, n.End())
		}
	}
	return d.Pos.IsValid()
}

// nodesOn yields the code that begins or ends on a line, outermost first.
func nodesOn(tf *token.File, file *ast.File, line int) func(func(ast.Node) bool) {
	return func(yield func(ast.Node) bool) {
		more := true
		for _, decl := range file.Decls {
			ast.Inspect(decl, func(n ast.Node) bool {
				if _, comment := n.(*ast.CommentGroup); n == nil || comment || !more {
					return false
				}
				first, last := lineOf(tf, n.Pos()), lineOf(tf, n.End())
				if first == line || last == line {
					more = yield(n)
				}
				return first <= line && line <= last
			})
		}
	}
}

// lineOf disregards //line directives, which can give two lines one number.
func lineOf(tf *token.File, pos token.Pos) int { return tf.PositionFor(pos, false).Line }

// Idempotent returns a test for the functions and calls of a file that a
// well-formed //retrylint:idempotent marks.
func Idempotent(fset *token.FileSet, file *ast.File) func(ast.Node) bool {
	marked := map[ast.Node]bool{}
	for _, d := range In(fset, file) {
		if d.Verb == MarkIdempotent && d.Err == nil {
			for _, n := range d.Marks(fset, file) {
				marked[n] = true
			}
		}
	}
	return func(n ast.Node) bool { return marked[n] }
}

// Marks returns the function declaration that begins on the directive's line
// of code, and otherwise the calls that do, or that end there.
func (d *Directive) Marks(fset *token.FileSet, file *ast.File) []ast.Node {
	tf := fset.File(d.Comment.Pos())
	var calls []ast.Node
	for n := range nodesOn(tf, file, d.line) {
		switch n.(type) {
		case *ast.FuncDecl:
			if lineOf(tf, n.Pos()) == d.line {
				return []ast.Node{n}
			}
		case *ast.CallExpr:
			calls = append(calls, n)
		}
	}
	return calls
}
