package site_test

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// TestVerdicts runs the default rules on shapes that real code has. A function
// lists its findings after "Finds:" in its comment. One with none lists the kinds of
// its sites after "Kind:", so that it cannot pass by being missed.
func TestVerdicts(t *testing.T) {
	eachFunc(t, retrylint.Settings{}, "./...", func(pkg *load.Package, fn *ast.FuncDecl) {
		want := listed(fn, "Finds:")
		if got := reporting(pkg, fn); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", fn.Name, got, want)
		}
		if got, kinds := kindsIn(pkg, fn), listed(fn, "Kind:"); len(want) == 0 && !slices.Equal(got, kinds) {
			t.Errorf("%s: got sites of kind %v, want %v", fn.Name, got, kinds)
		}
	})
}

// TestTolerated checks that -strict has the findings listed after "Strict:", so
// that the silence of the default rules is a choice and not a site overlooked.
func TestTolerated(t *testing.T) {
	eachFunc(t, retrylint.Settings{Strict: true}, "./tolerated", func(pkg *load.Package, fn *ast.FuncDecl) {
		got := reporting(pkg, fn)
		for _, rule := range listed(fn, "Strict:") {
			if !slices.Contains(got, rule) {
				t.Errorf("%s: got %v, want %s among them", fn.Name, got, rule)
			}
		}
	})
}

// eachFunc calls check with each function of the shapes.
func eachFunc(t *testing.T, s retrylint.Settings, pattern string, check func(*load.Package, *ast.FuncDecl)) {
	config := load.Config{Dir: shapesDir, Analyzers: retrylint.Analyzers(s)}
	summary, err := load.Analyze(config, []string{pattern}, func(pkg *load.Package) {
		for _, site := range pkg.Sites.Sites {
			if site.Unjudged != "" {
				t.Errorf("%s is not judged: %s", site.Func, site.Unjudged)
			}
		}
		for _, file := range pkg.Files {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					check(pkg, fn)
				}
			}
		}
	})
	if err != nil || len(summary.Errors) > 0 {
		t.Fatal(err, summary)
	}
}

// onEndings are the rules that the shapes leave to their own tests. To stay short, a
// shape may drop a response or ignore its context.
var onEndings = []string{"leakedresponse", "lostfailure", "spentcontext"}

func reporting(pkg *load.Package, fn *ast.FuncDecl) (rules []string) {
	for _, d := range pkg.Diagnostics {
		if fn.Pos() <= d.Pos && d.Pos < fn.End() && !slices.Contains(onEndings, d.Analyzer.Name) {
			rules = append(rules, d.Analyzer.Name)
		}
	}
	slices.Sort(rules)
	return rules
}

// kindsIn returns the kinds of the sites in a function, each once. It is "other" only if
// the code was run and found to be no retry, and not if it was passed over.
func kindsIn(pkg *load.Package, fn *ast.FuncDecl) (kinds []string) {
	isInside := func(s *retry.Site) bool { return fn.Pos() <= s.Pos && s.Pos < fn.End() }
	for _, s := range pkg.Sites.Sites {
		if isInside(s) {
			kinds = append(kinds, s.Kind.String())
		}
	}
	wasDismissed := func(s *retry.Site) bool { return isInside(s) && s.Form != trace.Through && len(s.Dismissed) > 0 }
	if len(kinds) == 0 && slices.ContainsFunc(pkg.Sites.Others, wasDismissed) {
		return []string{retry.Other.String()}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// listed returns the words after a label in a function's comment, to the end of the line.
func listed(fn *ast.FuncDecl, label string) []string {
	_, rest, _ := strings.Cut(fn.Doc.Text(), label)
	line, _, _ := strings.Cut(rest, "\n")
	return slices.Sorted(strings.FieldsSeq(line))
}
