package explore_test

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/load"
)

// TestVerdicts runs the default rules on shapes that real code has. A function
// lists its findings after "Finds:" in its comment, and otherwise has none.
func TestVerdicts(t *testing.T) {
	config := load.Config{Dir: "testdata", Analyzers: retrylint.Analyzers(retrylint.Settings{})}
	summary, err := load.Analyze(config, []string{"./..."}, func(pkg *load.Package) {
		for _, site := range pkg.Sites.Sites {
			if site.Unjudged != "" {
				t.Errorf("%s is not judged: %s", site.Func, site.Unjudged)
			}
		}
		for _, file := range pkg.Files {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					checkFunc(t, pkg, fn)
				}
			}
		}
	})
	if err != nil || len(summary.Errors) > 0 {
		t.Fatal(err, summary)
	}
}

func checkFunc(t *testing.T, pkg *load.Package, fn *ast.FuncDecl) {
	_, listed, _ := strings.Cut(fn.Doc.Text(), "Finds:")
	want := strings.Fields(listed)
	var got []string
	for _, d := range pkg.Diagnostics {
		if fn.Pos() <= d.Pos && d.Pos < fn.End() {
			got = append(got, d.Analyzer.Name)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", fn.Name, got, want)
	}
}
