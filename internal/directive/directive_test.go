package directive

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

func TestIdempotent(t *testing.T) {
	const source = `package p

// Marked has a directive in the middle of its doc comment.
//retrylint:idempotent it overwrites
// And more text.
func Marked() { inMarked() }

//retrylint:idempotent
func Malformed() {}

func Trailing() { //retrylint:idempotent it overwrites
}

func Calls() {
	//retrylint:idempotent it overwrites
	below()
	next()
	outer(inner()) //retrylint:idempotent it overwrites
	next()
	long(
		argument(),
	) //retrylint:idempotent it overwrites
	client.request().
		post(). //retrylint:idempotent it overwrites
		check()
	//retrylint:idempotent it overwrites
	send := func() {
		inLiteral()
	}
	run(func() {
		//retrylint:idempotent nothing follows
	})
	//retrylint:idempotent a blank line follows

	next()
//line other.go:15
	sameNumberAsADirective()
	sameNumberAsBelow()
}
`
	want := []string{"Marked", "Trailing", "below", "outer", "inner", "long", "post", "inLiteral"}
	for _, newline := range []string{"\n", "\r\n"} {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", strings.ReplaceAll(source, "\n", newline), parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		marks := Idempotent(fset, file)
		var got []string
		for n := range ast.Preorder(file) {
			if marks(n) {
				got = append(got, nameOf(n))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q: marked %v, want %v", newline, got, want)
		}
	}
}

func nameOf(n ast.Node) string {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Name.Name
	case *ast.CallExpr:
		return nameOf(n.Fun)
	case *ast.SelectorExpr:
		return n.Sel.Name
	}
	return n.(*ast.Ident).Name
}
