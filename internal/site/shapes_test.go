package site_test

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
	eachFunc(t, retrylint.Settings{}, "./...", func(fn *ast.FuncDecl, got []string) {
		if want := listed(fn, "Finds:"); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", fn.Name, got, want)
		}
	})
}

// TestTolerated checks that -strict has the findings listed after "Strict:", so
// that the silence of the default rules is a choice and not a site overlooked.
func TestTolerated(t *testing.T) {
	eachFunc(t, retrylint.Settings{Strict: true}, "./tolerated", func(fn *ast.FuncDecl, got []string) {
		for _, rule := range listed(fn, "Strict:") {
			if !slices.Contains(got, rule) {
				t.Errorf("%s: got %v, want %s among them", fn.Name, got, rule)
			}
		}
	})
}

// eachFunc calls check with each function and the sorted rules that report in it.
func eachFunc(t *testing.T, s retrylint.Settings, pattern string, check func(*ast.FuncDecl, []string)) {
	config := load.Config{Dir: "../../testdata/shapes", Analyzers: retrylint.Analyzers(s)}
	summary, err := load.Analyze(config, []string{pattern}, func(pkg *load.Package) {
		for _, site := range pkg.Sites.Sites {
			if site.Unjudged != "" {
				t.Errorf("%s is not judged: %s", site.Func, site.Unjudged)
			}
		}
		for _, file := range pkg.Files {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					check(fn, reporting(pkg, fn))
				}
			}
		}
	})
	if err != nil || len(summary.Errors) > 0 {
		t.Fatal(err, summary)
	}
}

func reporting(pkg *load.Package, fn *ast.FuncDecl) (rules []string) {
	for _, d := range pkg.Diagnostics {
		if fn.Pos() <= d.Pos && d.Pos < fn.End() {
			rules = append(rules, d.Analyzer.Name)
		}
	}
	slices.Sort(rules)
	return rules
}

func listed(fn *ast.FuncDecl, label string) []string {
	_, rules, _ := strings.Cut(fn.Doc.Text(), label)
	return slices.Sorted(strings.FieldsSeq(rules))
}
