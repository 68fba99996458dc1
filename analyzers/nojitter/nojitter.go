package nojitter

import (
	"cmp"
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/fix"
	"github.com/retrylint/retrylint/internal/known/models"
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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	paths, findings := report.Sift(site, evidence.WhyNotUnjittered)
	for _, p := range paths {
		wait, _ := evidence.MainWait(p)
		waits := cmp.Or(evidence.Schedule(p), "exponentially longer")
		f := report.Finding{
			At:        wait.Place.At,
			Problem:   fmt.Sprintf("waits %s with no jitter, so clients that fail together return together", waits),
			Remedy:    "add a random part",
			Cause:     wait.Chosen,
			CauseName: "the wait",
			Mended:    report.AtCause,
			Path:      p,
			Fix:       func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.Jitter(pass, site) },
		}
		if slip, ok := evidence.Slip(site, trace.Truncated); ok {
			f.Problem = fmt.Sprintf("waits %s with jitter that truncates to a constant, so clients that fail together return together", waits)
			f.Remedy = "scale the random number before converting it to an integer"
			f.Cause, f.CauseName = slip.Place, "the conversion"
		} else if wait.Place.Line == 0 {
			f.Remedy = "give the library a backoff with jitter"
			f.Level = f.Level.StrictIf(site.Form == trace.ClientSetup && models.UnjitteredByDefault(site.Library))
		}
		f.Level = f.Level.StrictIf(p.Schedule.Polls || p.Op.Poll)
		findings = append(findings, f)
	}
	return findings
}
