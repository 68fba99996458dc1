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

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	if _, ok := evidence.Slip(site, trace.Reset, trace.StuckAtZero); ok {
		return []report.Finding{report.Exempt(nil, "the wait is meant to grow, which is for backoffmath")}
	}
	paths, findings := report.Sift(site, exemption)
	for _, p := range paths {
		switch {
		case evidence.Advised(p):
			return []report.Finding{report.Exempt(nil, "a wait derives from the server's advice")}
		case p.Schedule.Growth != retry.Constant:
			return []report.Finding{report.Exempt(nil, "a wait grows, or may")}
		}
		wait, _ := evidence.MainWait(p)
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

func exemption(p *retry.Path) string {
	_, waits := evidence.MainWait(p)
	switch {
	case !waits:
		return evidence.NoWait
	case p.Corrective:
		return report.Corrective
	case p.Attempts.N == 2:
		return "a single wait does not grow"
	}
	return ""
}
