package lastwait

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
	if len(site.Endings.LastWaits) == 0 {
		return []report.Finding{report.Exempt(nil, "no wait is sure to follow the last attempt")}
	}
	for _, last := range site.Endings.LastWaits {
		place := last.Wait.Place
		if place.Line == 0 {
			findings = append(findings, report.Exempt(last.Path, "the wait is a library's"))
			continue
		}
		findings = append(findings, report.Finding{
			At:        place.At,
			Problem:   fmt.Sprintf("waits after the last attempt of %s too, only to give up", evidence.Operation(last.Path)),
			Remedy:    "give up ahead of the wait",
			Cause:     place,
			CauseName: "the wait",
			Path:      last.Path,
		})
	}
	return findings
}
