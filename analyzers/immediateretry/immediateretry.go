package immediateretry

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	var live, cancelled, exempt []report.Finding
	for _, p := range site.Paths {
		if reason := exemption(site, p); reason != "" {
			exempt = append(exempt, report.Exempt(p, reason))
			continue
		}
		gap, _ := evidence.ImmediateGap(p)
		if p.Cancelled {
			cancelled = append(cancelled, report.Finding{
				At:      p.Turn,
				Problem: fmt.Sprintf("once the context has ended, retries %s with no wait", evidence.Operation(p)),
				Remedy:  "give up when the context is done",
				Level:   report.Error,
				Path:    p,
			})
		} else {
			live = append(live, describe(site, p, gap))
		}
	}
	return slices.Concat(live, cancelled, exempt)
}

// exemption is empty if the next attempt is the same one, sent to a server that
// has had no time to recover.
func exemption(site *retry.Site, p *retry.Path) string {
	_, immediate := evidence.ImmediateGap(p)
	switch {
	case !p.Op.Remote:
		return report.Local
	case p.Failure.Unlikely:
		return report.Unlikely
	case !immediate:
		return whyNotImmediate(p)
	case p.Failure.Class == trace.Timeout:
		return "the operation's own timeout is a wait"
	case p.Failure.Class == trace.Interrupted:
		return "it resumes an interrupted call"
	case p.Failure.Delegated:
		return report.Delegated // and may also wait
	case p.Corrective:
		return report.Corrective
	case p.Rereads:
		return report.Rereads
	case len(p.Inner) > 0 && (site.Kind == retry.Retry || p.Inner[0].BuiltIn == nil): // nestedretry judges only a retry
		return report.RetriedBelow
	case explained(site, p):
		return "the wait comes to nothing by a mistake that is for backoffmath or retryafter"
	}
	return ""
}

func whyNotImmediate(p *retry.Path) string {
	wait, waits := evidence.MainWait(p)
	switch {
	case waits && wait.Kind == trace.Opaque:
		return "a call that is out of sight may wait" + evidence.At(wait.Place)
	case waits:
		return "it waits" + evidence.At(wait.Place)
	case len(p.Schedule.Gaps) < 2:
		return "one quick second try is fine"
	}
	return "it waits within the operation"
}

// explained reports whether the path does wait, and its wait comes to nothing
// by a mistake that backoffmath or retryafter reports.
func explained(site *retry.Site, p *retry.Path) bool {
	if p.Cancelled || len(evidence.Waits(p)) == 0 {
		return misread(p)
	}
	overflows := p.Schedule.Growth == retry.Exponential && !p.Schedule.Gaps[1].Immediate()
	return overflows || len(site.Slips) > 0 || slices.ContainsFunc(site.Paths, misread)
}

func misread(p *retry.Path) bool {
	switch p.Advice.Use {
	case retry.AsNanoseconds, retry.AsMilliseconds, retry.Unparsed, retry.DateWaitsZero, retry.Misspelled:
		return true
	}
	return false
}

func describe(site *retry.Site, p *retry.Path, gap retry.Gap) report.Finding {
	const few = 10
	harm := "which hammers a server that is already failing"
	if n := p.Attempts.N; 0 < n && n <= few {
		harm = fmt.Sprintf("so all %d attempts are spent before the server can recover", n)
	}
	retries := evidence.Retries(p)
	if evidence.Endless(p) {
		retries = "never gives up, and " + retries
	}
	f := report.Finding{
		At:      p.Turn,
		Problem: fmt.Sprintf("%s with no wait, %s", retries, harm),
		Remedy:  "wait between attempts, with backoff and jitter",
		Level:   report.Error.StrictIf(evidence.OwnError(p.Failure)),
		Path:    p,
	}
	if site.Form.IsCall() {
		f.Cause, f.CauseName = site.Loop, "the loop"
	}
	if length := gap.Total(); length.Max > 0 {
		f.At, f.Cause, f.CauseName = gap[0].Place.At, gap[0].Place, "the wait"
		f.Problem = fmt.Sprintf("%s with a wait of only %s, %s", retries, evidence.Span(length), harm)
		f.Remedy = "give the duration a unit such as time.Millisecond, or make it longer"
	} else if len(gap) > 0 && gap[0].Place.Line != 0 {
		f.At, f.Cause, f.CauseName = gap[0].Place.At, gap[0].Place, "the wait"
		f.Problem = fmt.Sprintf("%s with a wait of zero, %s", retries, harm)
	} else if skipped, ok := otherWait(site, p); ok {
		f.Problem = fmt.Sprintf("%s without reaching the wait at %s, %s", retries, skipped, harm)
		f.Remedy = "wait on this path too"
	}
	return f
}

// otherWait returns a wait in the project's code that another failure gets.
func otherWait(site *retry.Site, p *retry.Path) (retry.Place, bool) {
	for _, other := range evidence.Paths(site) {
		if w, ok := evidence.MainWait(other); ok && other != p && !w.Place.InHelper() && w.Place.Line != 0 && w.Timed() && w.Span != (retry.Span{}) {
			return w.Place, true
		}
	}
	return retry.Place{}, false
}
