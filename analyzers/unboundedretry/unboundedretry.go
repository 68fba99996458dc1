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
		var f report.Finding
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
			// Waiting for something to come up is a probe's whole job, unless it has been told to stop.
			f.Strict = p.Op.Probe && !slices.ContainsFunc(site.Paths, func(p *retry.Path) bool { return p.Cancelled }) ||
				p.Failure.Status == 0 && passes(p.Failure.Class) && !p.Corrective || site.Form == retry.ForLoop && builtToLast(p)
		}
		findings = append(findings, f)
	}
	return findings
}

// builtToLast reports whether the path has the whole backoff that an endless
// reconnect needs, which shows that it is meant to be one.
func builtToLast(p *retry.Path) bool {
	s := p.Schedule
	return p.Failure.Status == 0 && s.Growth == retry.Exponential && s.Capped && !evidence.Unjittered(p)
}

// passes reports whether the code has singled out an error that it expects to
// pass: the pool is full, the thing is not there yet, the connection is stale.
func passes(class retry.Class) bool {
	return class == retry.Particular || class == retry.NotYet || class == retry.Stale
}

// endsByItself reports whether the failure is no outage that could last, or a
// function that callers set may put an end to it.
func endsByItself(p *retry.Path) bool {
	lostRace := evidence.Conflict(p.Failure) && (p.Rereads || p.Corrective) ||
		p.Failure.Class == retry.Particular && p.Rereads // the project's own conflict error
	return lostRace || p.Failure.Class == retry.Interrupted || p.Failure.Delegated
}
