package unboundedretry

import (
	_ "embed"
	"fmt"
	"net/http"
	"slices"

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
		if site.Form == retry.Goto || site.Form == retry.Recursion {
			f.At = p.Turn // the function's first line would show nothing
		}
		switch {
		case p.Attempts.N > limit:
			f.Problem = fmt.Sprintf("makes up to %d attempts at %s, more than the limit of %d", p.Attempts.N, evidence.Operation(p), limit)
			f.Remedy = "give up sooner"
			f.Fault, f.Strict = "count", true
		case evidence.Limited(p) || p.Bounded(retry.Undecided):
			continue
		case p.Bounded(retry.Cancellation):
			f.Problem = evidence.Retries(p) + " until it is cancelled, which may be never"
			f.Remedy = "add an attempt limit or a deadline"
			f.Strict = true
		case slices.ContainsFunc(paths, evidence.Limited):
			f.At = p.Turn
			f.Problem = evidence.Retries(p) + " for ever, since the limit on other failures does not hold on this path"
			f.Remedy = "count this failure too"
		default:
			f.Problem = evidence.Retries(p) + " for ever: no count, deadline or cancellation ends it"
			f.Remedy = "limit the attempts, or give up when a context is done"
			f.Strict = meantToLast(site, p)
		}
		findings = append(findings, f)
	}
	return findings
}

// meantToLast reports whether the code shows that its author has chosen to go
// on for ever, or expects the failure to pass.
func meantToLast(site *retry.Site, p *retry.Path) bool {
	class, waits := p.Failure.Class, evidence.Waits(p)
	switch {
	case p.Op.Probe:
		// Waiting for something to come up is its whole job, unless it has been told to stop.
		return !slices.ContainsFunc(site.Paths, func(p *retry.Path) bool { return p.Cancelled })
	case p.Failure.Status == 0 && p.Failure.Code == "" && (class == retry.Particular || class == retry.NotYet || class == retry.Stale):
		return !p.Corrective
	case site.Library != "" || len(waits) == 0:
		return false
	}
	startsUp := site.Func == "main" || site.Func == "init"
	wholeBackoff := p.Schedule.Growth != retry.Constant && slices.ContainsFunc(waits, func(w retry.Wait) bool { return w.Random && w.Timed() })
	return p.Optional || startsUp || wholeBackoff && !p.Failure.Named || sitsOutOutages(site) && p.Failure.Status != http.StatusTooManyRequests
}

// sitsOutOutages reports whether the site picks out the errors of a server that
// is away, and gives up on the others.
func sitsOutOutages(site *retry.Site) bool {
	retries := func(classes ...retry.Class) bool {
		return slices.ContainsFunc(site.Paths, func(p *retry.Path) bool {
			return p.Failure.Status == 0 && p.Failure.Code == "" && slices.Contains(classes, p.Failure.Class)
		})
	}
	return retries(retry.Unsent, retry.Transient) && !retries(retry.AnyError)
}

// endsByItself reports whether the failure is no outage that could last, or a
// function that callers set may put an end to it.
func endsByItself(p *retry.Path) bool {
	lostRace := evidence.Conflict(p.Failure) && (p.Rereads || p.Corrective) ||
		p.Failure.Class == retry.Particular && p.Rereads // the project's own conflict error
	return lostRace || p.Failure.Class == retry.Interrupted || p.Failure.Delegated
}
