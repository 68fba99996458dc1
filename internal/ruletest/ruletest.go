// Package ruletest runs rules in tests.
package ruletest

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/settings"
)

// Run checks a rule against the "want" comments of the module in testdata.
// A package's name picks the settings: "strict" gets -strict, "custom" gets
// those below, and any other the defaults. In a package named "severity", each
// message is led by its severity. One run serves them all, since loading the
// standard library is most of its cost.
func Run(t *testing.T, newRule func(settings.Settings) *analysis.Analyzer) {
	t.Helper()
	rule := *newRule(settings.Settings{})
	byDefault := rule.Run
	variants := map[string]*analysis.Analyzer{
		"strict": newRule(settings.Settings{Strict: true}),
		"custom": newRule(settings.Settings{
			Strict:          true,
			IdempotencyKeys: []string{"X-Once"},
			HarmlessURLs:    []string{"/quote"},
			MaxAttempts:     3,
			Tests:           true,
			Generated:       true,
		}),
	}
	rule.Run = func(pass *analysis.Pass) (any, error) {
		if variant, ok := variants[pass.Pkg.Name()]; ok {
			return variant.Run(pass)
		}
		if pass.Pkg.Name() == "severity" {
			return byDefault(withSeverities(pass))
		}
		return byDefault(pass)
	}
	analysistest.Run(t, analysistest.TestData(), &rule, "./...")
}

// withSeverities returns a pass that reports "error: message".
func withSeverities(pass *analysis.Pass) *analysis.Pass {
	labelling := *pass
	labelling.Report = func(d analysis.Diagnostic) {
		d.Message = d.Category + ": " + d.Message
		pass.Report(d)
	}
	return &labelling
}

// Lint returns the diagnostics of the packages in and below dir, which must
// compile, by import path.
func Lint(t *testing.T, dir string, suite []*analysis.Analyzer) map[string][]load.Diagnostic {
	t.Helper()
	found := map[string][]load.Diagnostic{}
	summary, err := load.Analyze(load.Config{Dir: dir, Analyzers: suite}, []string{"./..."}, func(pkg *load.Package) {
		found[pkg.ID] = pkg.Diagnostics
		for _, site := range pkg.Sites.Sites {
			if site.Unjudged != "" {
				t.Errorf("%s: not judged: %s", pkg.Fset.Position(site.Pos), site.Unjudged)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range summary.Errors {
		t.Error(err)
	}
	return found
}
