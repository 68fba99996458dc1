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
	a.Run = func(pass *analysis.Pass) (any, error) {
		for _, file := range report.Files(pass, s) {
			for _, d := range directive.In(pass.Fset, file) {
				if d.Err != nil {
					pass.ReportRangef(d.Comment, "%v", d.Err)
				}
			}
		}
		return nil, nil
	}
	return a
}
