// Package report is the one way in which rules report. It turns a test on the
// description of a site into an analyzer, and settles what all rules have in
// common: one finding per site, faults that belong to a helper, severity, -strict,
// test and generated files, and ignore directives.
package report

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"

	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finder returns a rule's findings in a package, in source order.
type Finder func(*analysis.Pass, *site.Result) []Finding

// Rule returns the analyzer of a rule, given the source of its doc.go.
// The rule and its fixes may take the inspector from their pass.
func Rule(doc string, s settings.Settings, find Finder) *analysis.Analyzer {
	a := Documented(doc)
	a.Requires = []*analysis.Analyzer{site.Analyzer, directive.Analyzer, inspect.Analyzer}
	a.ResultType = reflect.TypeFor[[]Fault]()
	a.Run = func(pass *analysis.Pass) (any, error) {
		faults := faultsIn(pass, s, find)
		for _, d := range Group(faults) {
			pass.Report(d)
		}
		return faults, nil
	}
	return a
}

func faultsIn(pass *analysis.Pass, s settings.Settings, find Finder) []Fault {
	files := Files(pass, s)
	if len(files) == 0 {
		return nil
	}
	result := pass.ResultOf[site.Analyzer].(*site.Result)
	findings := find(pass, result)
	ignores := ignoresIn(pass, files)

	// A finding uses up an ignore even when it is not wanted, or no file
	// could be clean under every -strict and -severity.
	var faults []Fault
	for _, d := range stale(pass, ignores, findings, result.Sites) {
		faults = append(faults, Fault{Diagnostic: d, Withheld: !Warning.wanted(s)})
	}

	wanted, ignored := regionOf(files), coveredBy(ignores)
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		return !wanted.contains(f.At) || ignored.contains(f.At)
	})
	return append(faults, render(pass, findings, s)...)
}
