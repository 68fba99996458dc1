package directive

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/inspector"
)

// A line holds the code that begins on a line, and that which only ends there.
type line struct {
	beginning, ending []ast.Node
}

// lineOf disregards //line directives, which can give two lines one number.
func lineOf(tf *token.File, pos token.Pos) int { return tf.PositionFor(pos, false).Line }

// fill finds the code on the lines that the map holds, in one walk of the file.
func fill(lines map[int]*line, tf *token.File, file inspector.Cursor) {
	visit := func(c inspector.Cursor) (descend bool) {
		n := c.Node()
		if _, comment := n.(*ast.CommentGroup); comment {
			return false
		}
		first, last := lineOf(tf, n.Pos()), lineOf(tf, n.End())
		if l := lines[first]; l != nil {
			l.beginning = append(l.beginning, n)
		}
		// A link in a chain of calls begins at its parenthesis.
		link := first
		if call, ok := n.(*ast.CallExpr); ok {
			link = lineOf(tf, call.Lparen)
		}
		if l := lines[link]; l != nil && link != first {
			l.beginning = append(l.beginning, n)
		}
		if l := lines[last]; l != nil && last != link {
			l.ending = append(l.ending, n)
		}
		return true
	}
	for c := range file.Children() {
		if _, ok := c.Node().(ast.Decl); ok {
			c.Inspect(nil, visit)
		}
	}
}
