package unboundedretry

import (
	_ "embed"
	"fmt"
	"slices"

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Paging),
		func(_ *analysis.Pass, site *retry.Site) []report.Finding { return check(site, s.AttemptLimit()) }))
}

func check(site *retry.Site, limit int) (findings []report.Finding) {
	paths := evidence.Paths(site)
	for _, p := range paths {
		if endsByItself(p) {
			continue
		}
		f := report.Finding{Cause: site.Loop, CauseName: "the loop", Mended: report.AtCause}
		if site.Form == trace.Goto || site.Form == trace.Recursion {
			f.At = p.Turn // the function's first line would show nothing
		}
		switch {
		case p.Attempts.N > limit:
			f.Problem = fmt.Sprintf("makes up to %d attempts at %s, more than the limit of %d", p.Attempts.N, evidence.Operation(p), limit)
			f.Remedy = "give up sooner"
			f.Fault, f.Strict = "count", true
		case evidence.Limited(p) || p.Bounded(retry.Undecided):
			continue
		case slices.ContainsFunc(paths, evidence.Limited):
			f.At = p.Turn
			f.Problem = fmt.Sprintf("%s %s, since the limit on other failures does not hold on this path", evidence.Retries(p), howLong(p))
			f.Remedy = "count this failure too"
			f.Strict = evidence.OwnError(p.Failure)
		case p.Bounded(retry.Cancellation):
			f.Problem = evidence.Retries(p) + " until it is cancelled, which may be never"
			f.Remedy = "add an attempt limit or a deadline"
			f.Strict = true
		default:
			f.Problem = evidence.Retries(p) + " for ever: no count, deadline or cancellation ends it"
			f.Remedy = "limit the attempts, or give up when a context is done"
			f.Strict = awaitsStartUp(site, p) || evidence.OwnError(p.Failure)
		}
		findings = append(findings, f)
	}
	return findings
}

func howLong(p *retry.Path) string {
	if p.Bounded(retry.Cancellation) {
		return "until it is cancelled"
	}
	return "for ever"
}

// awaitsStartUp reports whether the program waits for something that it cannot start without.
func awaitsStartUp(site *retry.Site, p *retry.Path) bool {
	return (site.Func == "main" || site.Func == "init") && len(evidence.Waits(p)) > 0
}

// endsByItself reports whether the failure is no outage that could last, or a
// function that callers set may put an end to it.
func endsByItself(p *retry.Path) bool {
	lostRace := evidence.Conflict(p.Failure) && (p.Rereads || p.Corrective) ||
		p.Failure.Class == trace.Particular && p.Rereads // the project's own conflict error
	return lostRace || p.Failure.Class == trace.Interrupted || p.Failure.Delegated
}
