package fix

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Lines are found in the source text here, since //line directives change
// what a position says, and the parser drops carriage returns from comments.

func (e *editor) text(pos, end token.Pos) string {
	return string(e.src[e.token.Offset(pos):e.token.Offset(end)])
}

func (e *editor) source(n ast.Node) string { return e.text(n.Pos(), n.End()) }

func (e *editor) lineStart(pos token.Pos) token.Pos {
	return e.token.Pos(bytes.LastIndexByte(e.src[:e.token.Offset(pos)], '\n') + 1)
}

// lineEnd returns the position of the line break that follows pos.
func (e *editor) lineEnd(pos token.Pos) token.Pos {
	line, _, _ := bytes.Cut(e.src[e.token.Offset(pos):], []byte("\n"))
	return pos + token.Pos(len(bytes.TrimSuffix(line, []byte("\r"))))
}

// startsLine reports whether only white space comes before pos on its line.
func (e *editor) startsLine(pos token.Pos) bool {
	return strings.TrimSpace(e.text(e.lineStart(pos), pos)) == ""
}

// lines joins lines of new code, with the line break of the file and the
// indentation of the line at pos.
func (e *editor) lines(pos token.Pos, lines ...string) string {
	lineBreak := "\n"
	if first, _, _ := bytes.Cut(e.src, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		lineBreak = "\r\n"
	}
	line := e.text(e.lineStart(pos), pos)
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return strings.Join(lines, lineBreak+indent)
}

// commentsIn returns the comments that begin between pos and end.
func (e *editor) commentsIn(pos, end token.Pos) []*ast.Comment {
	first, _ := slices.BinarySearchFunc(e.file.Comments, pos, func(g *ast.CommentGroup, pos token.Pos) int {
		return cmp.Compare(g.List[len(g.List)-1].Pos(), pos)
	})
	var found []*ast.Comment
	for _, group := range e.file.Comments[first:] {
		for _, c := range group.List {
			if c.Pos() >= end {
				return found
			}
			if c.Pos() >= pos {
				found = append(found, c)
			}
		}
	}
	return found
}

// before returns the start of n, or of the line comments directly above it.
// New code goes there, so that no comment or directive gets a new subject.
func (e *editor) before(n ast.Node) token.Pos {
	pos := n.Pos()
	for e.startsLine(pos) {
		above := e.commentsIn(e.lineStart(e.lineStart(pos)-1), pos)
		if len(above) != 1 || !e.startsLine(above[0].Pos()) {
			break
		}
		// A //line directive has to stay at the start of its line.
		if text := above[0].Text; !strings.HasPrefix(text, "//") || strings.HasPrefix(text, "//line ") {
			break
		}
		pos = above[0].Pos()
	}
	return pos
}

// after returns the end of n, or of the comment that ends its line.
func (e *editor) after(n ast.Node) token.Pos {
	end := e.lineEnd(n.End())
	rest := strings.TrimSpace(e.text(n.End(), end))
	if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") && strings.Index(rest, "*/") == len(rest)-2 {
		return end
	}
	return n.End()
}

// insertBefore adds lines of code above a statement.
func (e *editor) insertBefore(stmt ast.Node, lines ...string) {
	e.insert(e.before(stmt), e.lines(stmt.Pos(), append(lines, "")...))
}

// insertAfter adds lines of code below a statement.
func (e *editor) insertAfter(stmt ast.Node, lines ...string) {
	e.insert(e.after(stmt), e.lines(stmt.Pos(), append([]string{""}, lines...)...))
}

// moveAbove puts a statement that has its lines to itself above another, along
// with its comments.
func (e *editor) moveAbove(stmt, other ast.Node) bool {
	pos, end := e.before(stmt), e.after(stmt)
	if !e.startsLine(pos) || strings.TrimSpace(e.text(end, e.lineEnd(end))) != "" {
		return false
	}
	var lines []string
	for line := range strings.Lines(e.text(pos, stmt.Pos())) {
		if comment := strings.TrimSpace(line); comment != "" {
			lines = append(lines, comment)
		}
	}
	// The statement stays in one piece, since it may hold a raw string.
	lines = append(lines, e.text(stmt.Pos(), end))

	lineBreak := bytes.IndexByte(e.src[e.token.Offset(end):], '\n')
	e.edit(e.lineStart(pos), end+token.Pos(lineBreak+1), "")
	e.insertBefore(other, lines...)
	return true
}
