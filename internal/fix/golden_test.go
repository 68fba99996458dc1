package fix_test

import (
	"go/ast"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/retrylint/retrylint/analyzers/backoffmath"
	"github.com/retrylint/retrylint/analyzers/bare429"
	"github.com/retrylint/retrylint/analyzers/ctxsleep"
	"github.com/retrylint/retrylint/analyzers/nojitter"
	"github.com/retrylint/retrylint/analyzers/nonidempotent"
	"github.com/retrylint/retrylint/analyzers/retryafter"
	"github.com/retrylint/retrylint/internal/report"
)

// modules are the folders of testdata, one for each version of Go.
var modules = []string{"current", "old"}

// fixingRules runs the rules that offer fixes as one analyzer, so that
// analysistest merges their edits as go vet would. A finding stands at its
// function and says just its rule and whether it has a fix: wording is for the
// rules to test.
var fixingRules = &analysis.Analyzer{
	Name:     "fixes",
	Doc:      "run the rules that offer fixes",
	Requires: nojitter.Analyzer.Requires,
	Run: func(pass *analysis.Pass) (any, error) {
		for _, rule := range []*analysis.Analyzer{
			nojitter.Analyzer, retryafter.Analyzer, nonidempotent.Analyzer,
			backoffmath.Analyzer, bare429.Analyzer, ctxsleep.Analyzer,
		} {
			inner := *pass
			inner.Analyzer = rule
			inner.Report = func(d analysis.Diagnostic) {
				decls := report.FileOf(pass, d.Pos).Decls
				decl := decls[slices.IndexFunc(decls, func(decl ast.Decl) bool { return d.Pos < decl.End() })]
				message := rule.Name + ", fix"
				if len(d.SuggestedFixes) == 0 {
					message = rule.Name + ", no fix"
				}
				pass.Report(analysis.Diagnostic{Pos: decl.Pos(), Message: message, SuggestedFixes: d.SuggestedFixes})
			}
			if _, err := rule.Run(&inner); err != nil {
				return nil, err
			}
		}
		return nil, nil
	},
}

func TestGolden(t *testing.T) {
	for _, module := range modules {
		t.Run(module, func(t *testing.T) {
			analysistest.RunWithSuggestedFixes(t, filepath.Join(analysistest.TestData(), module), fixingRules, "./...")
		})
	}
}
