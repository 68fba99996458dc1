package retrydirective

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/settings"
)

//go:embed doc.go
var doc string

// Analyzer is the rule with the default settings.
var Analyzer = New(settings.Settings{})

// New returns the rule with the given settings.
func New(s settings.Settings) *analysis.Analyzer {
	a := report.Documented(doc)
	a.Requires = []*analysis.Analyzer{directive.Analyzer}
	a.Run = func(pass *analysis.Pass) (any, error) {
		directives := pass.ResultOf[directive.Analyzer].(directive.Result)
		for _, file := range report.Files(pass, s) {
			for _, d := range directives[file] {
				if d.Err != nil {
					pass.Report(analysis.Diagnostic{Pos: d.Comment.Pos(), End: d.Comment.End(), Category: string(settings.Error), Message: d.Err.Error()})
				}
			}
		}
		return nil, nil
	}
	return a
}
