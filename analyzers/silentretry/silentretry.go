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

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	paths, findings := report.Sift(site, exemption)
	for _, p := range paths {
		findings = append(findings, report.Finding{
			At:      p.Turn,
			Problem: evidence.Retries(p) + " and leaves no trace of it, so a failing server only looks slow",
			Remedy:  "log or count each failed attempt",
			Path:    p,
		})
	}
	return findings
}

func exemption(p *retry.Path) string {
	switch {
	case p.Traced:
		return "the failure is logged, counted or handed to a callback"
	case p.Corrective:
		return report.Corrective
	}
	return ""
}
