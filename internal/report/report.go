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

// A Result is what a rule makes of a package.
type Result struct {
	// Faults are not yet grouped, so that a driver with a baseline can take
	// out the accepted ones before it calls [Group].
	Faults []Fault

	Exemptions []Exemption
}

// Rule returns the analyzer of a rule, given the source of its doc.go.
// The rule and its fixes may take the inspector from their pass.
func Rule(doc string, s settings.Settings, find Finder) *analysis.Analyzer {
	a := Documented(doc)
	a.Requires = []*analysis.Analyzer{site.Analyzer, directive.Analyzer, inspect.Analyzer}
	a.ResultType = reflect.TypeFor[Result]()
	a.Run = func(pass *analysis.Pass) (any, error) {
		result := judge(pass, s, find)
		for _, f := range Group(result.Faults) {
			pass.Report(f.Diagnostic)
		}
		return result, nil
	}
	return a
}

func judge(pass *analysis.Pass, s settings.Settings, find Finder) Result {
	files := Files(pass, s)
	if len(files) == 0 {
		return Result{}
	}
	result := pass.ResultOf[site.Analyzer].(*site.Result)
	findings, exempt := splitExemptions(find(pass, result))
	confirmRemote(findings, result.Sites)
	ignores := ignoresIn(pass, files)

	// A finding uses up an ignore even when it is not wanted, or no file
	// could be clean under every -strict and -severity.
	var faults []Fault
	for _, d := range stale(pass, ignores, findings, result.Sites) {
		faults = append(faults, Fault{Diagnostic: d, Withheld: !Warning.wanted(s)})
	}

	wanted, ignored := regionOf(files), coveredBy(ignores)
	var standing []Finding
	for _, f := range findings {
		switch {
		case !wanted.contains(f.At):
		case ignored.contains(f.At), ignored.contains(f.placeToFix()):
			exempt = append(exempt, f.silenced("a directive"))
		case f.isWired() && slices.Contains(f.site.Trace.Ignored, pass.Analyzer.Name):
			exempt = append(exempt, f.silenced("a directive on the retry at "+f.site.Home.String()))
		default:
			standing = append(standing, f)
		}
	}
	return Result{append(faults, render(pass, standing, s)...), exemptionsOf(exempt)}
}
