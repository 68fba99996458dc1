package report

import "golang.org/x/tools/go/analysis"

// Adapted returns a copy of a rule that edits each diagnostic to suit a driver.
func Adapted(rule *analysis.Analyzer, edit func(*analysis.Diagnostic)) *analysis.Analyzer {
	adapted := *rule
	adapted.Run = func(pass *analysis.Pass) (any, error) {
		inner := *pass
		inner.Report = func(d analysis.Diagnostic) {
			edit(&d)
			pass.Report(d)
		}
		return rule.Run(&inner)
	}
	return &adapted
}
