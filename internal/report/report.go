// Package report is the one way in which rules report. It turns a test on the
// description of a site into an analyzer, and settles what all rules have in
// common: one finding per site, faults that belong to a helper, -strict, test
// and generated files, and ignore directives.
package report

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finder returns a rule's findings in a package, in source order.
type Finder func(*analysis.Pass, *site.Result) []Finding

// Rule returns the analyzer of a rule, given the source of its doc.go.
func Rule(doc string, s settings.Settings, find Finder) *analysis.Analyzer {
	a := Documented(doc)
	a.Requires = []*analysis.Analyzer{site.Analyzer}
	a.Run = func(pass *analysis.Pass) (any, error) {
		files := Files(pass, s)
		if len(files) == 0 {
			return nil, nil
		}
		result := pass.ResultOf[site.Analyzer].(*site.Result)
		ignores := ignoresIn(pass, files)

		// A strict finding uses up an ignore even when it is not wanted, or
		// no file could be clean both with and without -strict.
		findings := slices.DeleteFunc(find(pass, result), func(f Finding) bool {
			return !slices.Contains(files, FileOf(pass, f.At)) || ignores.suppress(f.At) || f.Strict && !s.Strict
		})
		ignores.reportStale(pass, result.Sites)
		emit(pass, findings)
		return nil, nil
	}
	return a
}

// emit reports the first of each group of findings that are mended together.
func emit(pass *analysis.Pass, findings []Finding) {
	var groups [][]Finding
	for _, f := range findings {
		if i := slices.IndexFunc(groups, func(g []Finding) bool { return sameRepair(g[0], f, findings) }); i >= 0 {
			groups[i] = append(groups[i], f)
		} else {
			groups = append(groups, []Finding{f})
		}
	}

	for _, group := range groups {
		var others []token.Pos
		for _, f := range group[1:] {
			others = append(others, f.At)
		}
		pass.Report(group[0].diagnostic(pass, others))
	}
}
