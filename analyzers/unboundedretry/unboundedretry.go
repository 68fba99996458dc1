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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Paging, retry.Poll),
		func(_ *analysis.Pass, site *retry.Site) []report.Finding { return check(site, s.AttemptLimit()) }))
}

func check(site *retry.Site, limit int) []report.Finding {
	paths, findings := report.Sift(site, exemption)
	for _, p := range paths {
		f := report.Finding{Cause: site.Loop, CauseName: "the loop", Mended: report.AtCause, Path: p}
		if site.Form == trace.Goto || site.Form == trace.Recursion {
			f.At = p.Turn // the function's first line would show nothing
		}
		retries := evidence.Retries(p) + " " + howLong(p)
		if spins(p) {
			retries += " and with no wait"
		}
		switch {
		case p.Attempts.N > limit && site.Kind != retry.Poll:
			f.Problem = fmt.Sprintf("makes up to %d attempts at %s, more than the limit of %d", p.Attempts.N, evidence.Operation(p), limit)
			f.Remedy = "give up sooner"
			f.Fault, f.Level = "count", report.Strict
		case evidence.Limited(p) || p.Bounded(retry.Undecided):
			f = report.Exempt(p, bound(p))
		case slices.ContainsFunc(evidence.Paths(site), hasOwnLimit):
			f.At = p.Turn
			f.Problem = retries + ", since the limit on other failures does not hold on this path"
			f.Remedy = "count this failure too"
			f.Level = report.Error
		case p.IdleLimit.Line != 0:
			f.Problem = fmt.Sprintf("%s, since the limit that is tested at %s never comes closer", retries, p.IdleLimit)
			f.Remedy = "start the count or the timeout once, before the first attempt, and let each failure use it up"
			f.Level = report.Error
		case p.Op.Trace.Deadline != nil:
			f.Problem = fmt.Sprintf("%s, since the deadline of the context that is used at %s does not end it", retries, site.PlaceOf(p.Op.Trace.Deadline))
			f.Remedy = "give up when that context is done"
			f.Level = report.Error
		case site.Kind == retry.Poll && !spins(p):
			f = report.Exempt(p, "to wait until it is done is what a poll is for")
		case p.Bounded(retry.Cancellation):
			f.Problem = evidence.Retries(p) + " until it is cancelled, which may be never"
			f.Remedy = "add an attempt limit or a deadline"
			f.Level = report.Strict
		default:
			f.Problem = retries + ": no count, deadline or cancellation ends it"
			f.Remedy = "limit the attempts, or give up when a context is done"
			f.Level = report.ErrorIf(spins(p)).StrictIf(awaitsStartUp(site, p))
		}
		f.Level = f.Level.StrictIf(evidence.OwnError(p.Failure))
		findings = append(findings, f)
	}
	return findings
}

// hasOwnLimit reports whether a path has a limit that was meant for the retrying. A look
// at the clock within the operation, as for the expiry of a token, is none.
func hasOwnLimit(p *retry.Path) bool {
	return evidence.Counted(p) || slices.ContainsFunc(p.Bounds, func(b retry.Bound) bool { return b.Kind == retry.Deadline && !b.Inner })
}

// spins reports whether the path repeats with no wait from its second failure on, and
// not only once a wait has overflowed. An attempt that times out is a wait of its own.
func spins(p *retry.Path) bool {
	gaps := p.Schedule.Gaps
	return len(gaps) > 1 && gaps[1].Immediate() && p.Failure.Class != trace.Timeout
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

// bound names what ends a path that is limited, or may be.
func bound(p *retry.Path) string {
	for _, kind := range []retry.BoundKind{retry.Counted, retry.Deadline, retry.Undecided} {
		for _, b := range p.Bounds {
			if b.Kind != kind {
				continue
			}
			if b.Place.Line == 0 {
				return "it " + evidence.Ending(p, b)
			}
			return fmt.Sprintf("it %s, by the test at %s", evidence.Ending(p, b), b.Place)
		}
	}
	return "it " + evidence.Ending(p, retry.Bound{Kind: retry.Counted})
}

// exemption is set if the failure is no outage that could last, or a function
// that callers set may put an end to it.
func exemption(p *retry.Path) string {
	switch {
	case lostRace(p):
		return "it starts afresh after a write conflict, which does not last"
	case p.Failure.Class == trace.Interrupted:
		return "it resumes an interrupted call"
	case p.Failure.Delegated:
		return report.Delegated
	}
	return ""
}

func lostRace(p *retry.Path) bool {
	if evidence.Conflict(p.Failure) {
		return p.Rereads || p.Corrective
	}
	return p.Failure.Class == trace.Particular && p.Rereads // the project's own conflict error
}
