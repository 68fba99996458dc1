package finding

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// Baselines and fingerprints depend on these names.
func TestEnclosing(t *testing.T) {
	const src = `package p

// in ""

// in "F"
func F() {
	_ = func() { /* in "F" */ }
}

func (T) Value() { /* in "T.Value" */ }

func (g *G[K, V]) Pointer() { /* in "G.Pointer" */ }

var (
	a = 1
	b, c = func() { /* in "b" */ }, 2
)
`
	file, err := parser.ParseFile(token.NewFileSet(), "p.go", src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	for _, comment := range file.Comments {
		want := strings.Split(comment.Text(), `"`)[1]
		if got := DeclarationsOf(file).At(comment.Pos()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
