package repeatedsuccess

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Other, retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	if len(site.Endings.Repeats) == 0 {
		return []report.Finding{report.Exempt(nil, "success leaves, or the loop is not seen to repeat it for nothing")}
	}
	for _, repeat := range site.Endings.Repeats {
		p := repeat.Path
		f := report.Finding{
			At:      p.Op.Place.At,
			Problem: fmt.Sprintf("repeats %s after it has succeeded, so it runs %s when all is well", evidence.Operation(p), times(p.Attempts)),
			Remedy:  "leave the loop after a success",
			Level:   report.Error,
			Path:    p,
		}
		if repeat.Inverted {
			f.Remedy += ", and retry after a failure"
		}
		findings = append(findings, f)
	}
	return findings
}

func times(attempts retry.Count) string {
	if attempts.N == 0 {
		return "in every round"
	}
	return fmt.Sprintf("%d times", attempts.N)
}
