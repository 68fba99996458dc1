package backoffmath

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/fix"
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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging, retry.Other), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	var paths, uncapped []*retry.Path
	if site.Kind != retry.Other {
		paths = evidence.Paths(site)
		uncapped, findings = report.Sift(site, whyNotUncapped)
	}
	for _, slip := range site.Slips {
		switch {
		case slip.Kind == trace.Xor:
			findings = append(findings, describe(site, slip))
		case slip.Kind == trace.Truncated && slices.ContainsFunc(paths, evidence.Unjittered):
			findings = append(findings, report.Exempt(nil, "the jitter that truncates is for nojitter"))
		case len(paths) > 0:
			findings = append(findings, describe(site, slip))
		}
	}
	return append(findings, describeUncapped(uncapped)...)
}

// whyNotUncapped is empty if nothing keeps the path's wait from growing for ever.
func whyNotUncapped(p *retry.Path) string {
	const sound = "no slip shows in the wait, and "
	_, waits := evidence.MainWait(p)
	switch {
	case !waits:
		return evidence.NoWait
	case p.Schedule.Growth != retry.Exponential:
		return sound + "it is not seen to grow exponentially"
	case p.Schedule.Capped:
		return sound + "it has a cap"
	case evidence.Limited(p), p.Bounded(retry.Undecided):
		return sound + "a bound ends its growth"
	}
	return ""
}

func describeUncapped(paths []*retry.Path) (findings []report.Finding) {
	for _, p := range paths {
		wait, _ := evidence.MainWait(p)
		findings = append(findings, report.Finding{
			At: wait.Place.At,
			Problem: fmt.Sprintf("waits %s with no cap, count or deadline, so it sleeps on long after an outage is over",
				cmp.Or(evidence.Schedule(p), "exponentially longer")),
			Remedy:    "cap the wait",
			Cause:     wait.Place,
			CauseName: "the wait",
			Fault:     "no cap",
			Level:     report.Error,
			Path:      p,
		})
	}
	return findings
}

func describe(site *retry.Site, slip retry.Slip) report.Finding {
	f := report.Finding{At: slip.Place.At, Cause: slip.Place, CauseName: "the expression", Fault: fmt.Sprint("slip ", slip.Kind)}
	f.Level, f.Path = report.Error, slip.Path
	switch slip.Kind {
	case trace.Xor, trace.EmptyRange, trace.TwoUnits, trace.Truncated:
		f.Mended = report.AtCause // the place of the others is the wait, which may only be told how long
	}
	switch slip.Kind {
	case trace.Xor:
		f.Path = nil // it is wrong whatever is retried
		f.Problem = "the ^ in this backoff is XOR and not a power: 2 ^ n gives 2, 3, 0, 1"
		f.Remedy = "use a shift, as in 1 << n"
		f.Fix = func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.Shift(pass, site, slip) }
	case trace.Overflow:
		f.Problem = fmt.Sprintf("the wait overflows before it is capped, and is %s after attempt %d", overflowed(slip), slip.Attempt)
		f.Remedy = "cap the exponent, or stop growing at the cap"
		f.CauseName = "the wait"
		if countedByCallers(slip.Path) {
			f.Level = report.Warning
		}
		if slices.ContainsFunc(site.Paths, waitsForYears) {
			f.Problem = "the wait has no cap, and there are enough attempts for it to grow to years"
			f.Remedy = "cap the wait"
		}
	case trace.Reset:
		f.Problem = "the delay is set back in each round, so the wait never grows"
		f.Remedy = "set its first value before the first attempt"
		f.CauseName = "the wait"
	case trace.StuckAtZero:
		f.Problem = "the delay starts at zero and is only multiplied, so it stays zero"
		f.Remedy = "start from a positive delay"
		f.CauseName = "the wait"
	case trace.EmptyRange:
		f.Problem = "the range of the jitter is zero in the first round, which makes rand panic"
		f.Remedy = "add 1 to the bound"
	case trace.TwoUnits:
		f.Problem = "multiplies two durations that both have a unit"
		if slip.Value > 0 {
			f.Problem += ", so the wait is " + evidence.Duration(slip.Value)
		}
		f.Remedy = "drop one of the units"
	case trace.Truncated:
		f.Problem = "the jitter truncates to a constant, so every client waits the same"
		f.Remedy = "scale the random number before converting it to an integer"
	}
	return f
}

// countedByCallers reports whether it is up to callers how far a path gets.
func countedByCallers(p *retry.Path) bool {
	return p != nil && p.Attempts.N == 0 && p.Bounded(retry.Counted)
}

// waitsForYears reports whether a path would have to sleep that long to get as
// far as its overflow.
func waitsForYears(p *retry.Path) bool {
	const years = 2 * 365 * 24 * time.Hour
	return slices.ContainsFunc(p.Schedule.Gaps, func(g retry.Gap) bool { return g.Total().Max > years })
}

func overflowed(slip retry.Slip) string {
	switch {
	case slip.Value < 0:
		return "negative"
	case slip.Value == 0:
		return "zero"
	}
	return "at most " + evidence.Duration(slip.Value)
}
