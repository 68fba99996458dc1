package directive

import (
	"errors"
	"go/ast"
	"go/token"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// A Directive is a comment that begins with //retrylint:, or was meant to.
//
// It is about the code on its own line or, if it stands alone, on the line
// after its block of comments; and about all of whatever begins on that line.
// A directive in a function's doc comment is thus about the function.
// A file-ignore and a package-ignore may stand anywhere in their file.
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

	verb  verb
	group *ast.CommentGroup
}

// CoversPackage reports whether the directive is a package-ignore.
func (d *Directive) CoversPackage() bool { return d.verb == packageIgnore }

// read returns the directives of a file, in source order and not yet attached.
func read(file *ast.File) (all []*Directive) {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if !strings.Contains(c.Text, prefix) {
				continue
			}
			if verb, rules, err := parse(c.Text); err != errNoDirective {
				all = append(all, &Directive{Comment: c, Err: err, Rules: rules, verb: verb, group: group})
			}
		}
	}
	return all
}

// Idempotent returns a test for the function declarations and calls of a file
// that a well-formed //retrylint:idempotent marks.
func Idempotent(fset *token.FileSet, file *ast.File) func(ast.Node) bool {
	marked := map[ast.Node]bool{}
	for _, d := range withVerb(fset, file, func(v verb) bool { return v == idempotent }) {
		for _, n := range d.marked {
			marked[n] = true
		}
	}
	return func(n ast.Node) bool { return marked[n] }
}

// Ignores returns the ignore directives of a file.
func Ignores(fset *token.FileSet, file *ast.File) []*Directive {
	return withVerb(fset, file, verb.ignores)
}

func withVerb(fset *token.FileSet, file *ast.File, wanted func(verb) bool) []*Directive {
	directives := slices.DeleteFunc(read(file), func(d *Directive) bool { return !wanted(d.verb) })
	if len(directives) > 0 { // few files have any, and the others need no index
		root, _ := inspector.New([]*ast.File{file}).Root().FirstChild()
		attach(directives, fset, root)
	}
	return directives
}

// attach finds the code that each of a file's directives is about.
func attach(directives []*Directive, fset *token.FileSet, file inspector.Cursor) {
	if len(directives) == 0 {
		return
	}
	tf := fset.File(file.Node().Pos())
	own := func(d *Directive) int { return lineOf(tf, d.Comment.Pos()) }
	next := func(d *Directive) int { return lineOf(tf, d.group.End()) + 1 }

	lines := make(map[int]*line)
	for _, d := range directives {
		lines[own(d)], lines[next(d)] = new(line), new(line)
	}
	fill(lines, tf, file)
	for _, d := range directives {
		switch {
		case d.Err != nil:
		case d.verb == fileIgnore:
			d.Pos, d.End = token.Pos(tf.Base()), token.Pos(tf.Base()+tf.Size())
		case d.verb == packageIgnore && strings.HasSuffix(tf.Name(), "_test.go"):
			// It would count only in the drivers that load tests.
			d.Rules, d.Err = nil, errors.New("package-ignore directive is in a test file; move it to another file, or write //retrylint:file-ignore")
		case d.verb == packageIgnore:
			d.Pos, d.End = token.NoPos+1, math.MaxInt // all that a pass can report on
		default:
			d.attachTo(lines[own(d)], lines[next(d)])
		}
	}
}

func (d *Directive) attachTo(own, next *line) {
	code := slices.Clone(own.beginning)
	if len(own.beginning)+len(own.ending) == 0 {
		code = next.beginning
	}
	// A call that spans lines takes a directive after its last one too.
	for _, n := range own.ending {
		if isCall(n) {
			code = append(code, n)
		}
	}

	switch d.verb {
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
