package constantbackoff

import (
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/trace"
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
	if _, ok := evidence.Slip(site, trace.Reset, trace.StuckAtZero); ok {
		return nil // meant to grow, and so backoffmath's
	}
	for _, p := range evidence.Paths(site) {
		wait, ok := evidence.MainWait(p)
		if !ok || p.Corrective || p.Attempts.N == 2 { // a single wait cannot grow
			continue
		}
		if p.Schedule.Growth != retry.Constant || evidence.Advised(p) {
			return nil
		}
		length := "equally long"
		if wait.Span.Known {
			length = evidence.Span(wait.Span)
		} else if wait.Span.Setting != "" {
			length = "for the same " + wait.Span.Setting
		}
		findings = append(findings, report.Finding{
			At:        wait.Place.At,
			Problem:   fmt.Sprintf("waits %s before each retry of %s, so the load on a failing server never eases", length, evidence.Operation(p)),
			Remedy:    "let the wait grow, with jitter and a cap",
			Cause:     wait.Place,
			CauseName: "the wait",
			Path:      p,
		})
	}
	return findings
}
