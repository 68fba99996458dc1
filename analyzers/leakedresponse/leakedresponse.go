package leakedresponse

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	if len(site.Endings.Leaks) == 0 {
		return []report.Finding{report.Exempt(nil, "no failed response is sure to be open at the next attempt")}
	}
	for _, p := range site.Endings.Leaks {
		findings = append(findings, report.Finding{
			At:        p.Op.Place.At,
			Problem:   fmt.Sprintf("%s with the failed response still open, which holds its connection unless the body was read to its end", evidence.Retries(p)),
			Remedy:    "close its body before the next attempt",
			Cause:     p.Op.Place,
			CauseName: "the request",
			Path:      p,
		})
	}
	return findings
}
