package lostfailure

import (
	_ "embed"
	"fmt"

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	if len(site.Endings.Lost) == 0 {
		return []report.Finding{report.Exempt(nil, "no way of giving up is sure to return a nil error, with nothing else to tell of the failure")}
	}
	for _, lost := range site.Endings.Lost {
		f := report.Finding{
			At:        lost.Return.At,
			Problem:   fmt.Sprintf("%s, and returns a nil error %s, so callers take the failure for success", evidence.Retries(lost.Path), lost.Occasion()),
			Remedy:    "return the last attempt's error",
			Cause:     lost.Return,
			CauseName: "the return",
			Level:     report.Error,
			Path:      lost.Path,
		}
		if lost.Bound == retry.Cancellation {
			f.Remedy = "return the context's error"
		}
		findings = append(findings, f)
	}
	return findings
}
