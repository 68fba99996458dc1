package silentretry

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

//go:embed doc.go
var doc string

// Analyzer is the rule with the default settings.
var Analyzer = New(settings.Settings{})

// New returns the rule with the given settings.
func New(s settings.Settings) *analysis.Analyzer {
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	for _, p := range evidence.Paths(site) {
		if !p.Traced && !p.Corrective {
			findings = append(findings, report.Finding{
				At:      p.Turn,
				Problem: evidence.Retries(p) + " and leaves no trace of it, so a failing server only looks slow",
				Remedy:  "log or count each failed attempt",
				Path:    p,
			})
		}
	}
	return findings
}
