package spentcontext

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
	if len(site.Endings.Spent) == 0 {
		return []report.Finding{report.Exempt(nil, "the attempts are not seen to go on for long with a context that has ended")}
	}
	for _, spent := range site.Endings.Spent {
		op, waits := evidence.Operation(spent.Path), evidence.Duration(spent.Waits)
		f := report.Finding{At: spent.Path.Op.Place.At, Remedy: "give up once ctx.Err() is not nil", Path: spent.Path}
		switch spent.Kind {
		case retry.Unheeded:
			f.At, f.Cause, f.CauseName, f.Level = spent.Test.At, spent.Test, "the test", report.Error
			f.Problem = fmt.Sprintf("sees that the context has ended and still retries %s", op)
			f.Remedy = "leave the loop there, by a return or a break with a label"
		case retry.SharedTimeout:
			f.Fault, f.Level = "timeout", report.Error
			f.Problem = fmt.Sprintf("all attempts of %s share one timeout, and once that has expired they fail at once, through %s of waits or more", op, waits)
			f.Remedy = "give each attempt its own timeout, or " + f.Remedy
		case retry.Endless:
			f.Problem = fmt.Sprintf("retries %s for ever once its context has ended, although no attempt can then succeed", op)
		case retry.Lingers:
			f.Problem = fmt.Sprintf("retries %s through %s of waits or more once its context has ended, although no attempt can then succeed", op, waits)
		}
		findings = append(findings, f)
	}
	return findings
}
