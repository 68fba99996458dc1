package backoffmath

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/fix"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/trace"
)

//go:embed doc.go
var doc string

// Analyzer is the rule with the default settings.
var Analyzer = New(settings.Settings{})

// New returns the rule with the given settings.
func New(s settings.Settings) *analysis.Analyzer {
	return report.Rule(doc, s, find)
}

func find(pass *analysis.Pass, result *site.Result) []report.Finding {
	scope := report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging, retry.Other)
	findings := report.EachSite(scope, func(_ *analysis.Pass, s *retry.Site) []report.Finding { return check(s, result.Sites) })(pass, result)
	for _, slip := range result.Slips {
		// A site knows more: how far it counts, and whether nojitter has a say.
		if !slices.ContainsFunc(result.Sites, func(s *retry.Site) bool { return shows(s, slip) }) {
			findings = append(findings, describeAlone(slip))
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return cmp.Compare(a.At, b.At) })
	return findings
}

// shows reports whether a site has a slip of a delay function among its own.
func shows(s *retry.Site, slip trace.Slip) bool {
	own, ok := evidence.Slip(s, slip.Kind)
	return ok && own.Origin != nil && own.Origin.At.Code == trace.Here && own.Origin.At.Func == slip.At.Func
}

func inDelay(slip retry.Slip) bool { return slip.Origin != nil && slip.Origin.InDelay }

func check(s *retry.Site, all []*retry.Site) (findings []report.Finding) {
	var paths, uncapped []*retry.Path
	if s.Kind != retry.Other {
		paths = evidence.Paths(s)
		uncapped, findings = report.Sift(s, whyNotUncapped)
	}
	for _, slip := range s.Slips {
		switch {
		case inDelay(slip) && slip.Origin.Reported:
			findings = append(findings, report.Exempt(nil, "the slip is reported in "+slip.Origin.At.Func))
		case slip.Kind == trace.Overflow && countedByCallers(slip.Path) && callsStopShort(s, all):
			findings = append(findings, report.Exempt(nil, "no call makes enough attempts for the wait to overflow"))
		case slip.Kind == trace.Truncated && slices.ContainsFunc(paths, evidence.Unjittered):
			findings = append(findings, report.Exempt(nil, "the jitter that truncates is for nojitter"))
		case len(paths) > 0, slip.Kind == trace.Xor, inDelay(slip):
			findings = append(findings, describeAt(s, slip))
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

// describeAt describes a slip as the finding of a site.
func describeAt(s *retry.Site, slip retry.Slip) report.Finding {
	f := describe(slip)
	f.At, f.Cause, f.CauseName, f.Path = slip.Place.At, slip.Place, "the wait", slip.Path
	switch slip.Kind {
	case trace.Xor, trace.EmptyRange, trace.TwoUnits, trace.Truncated:
		f.CauseName, f.Mended = "the expression", report.AtCause // the place of the others is the wait, which may only be told how long
	}
	if inDelay(slip) {
		f.Cause, f.CauseName, f.Mended = s.PlaceOf(slip.Origin.At), "the expression", report.InCause
	}
	switch slip.Kind {
	case trace.Xor:
		f.Path = nil // it is wrong whatever is retried
		f.Fix = func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.Shift(pass, s, slip) }
	case trace.Overflow:
		f.Level = report.ErrorIf(!countedByCallers(slip.Path))
		if slices.ContainsFunc(s.Paths, waitsForYears) {
			f.Problem = "the wait has no cap, and there are enough attempts for it to grow to years"
			f.Remedy = "cap the wait"
		}
	}
	return f
}

// describeAlone describes a slip in a delay function that no site shows.
func describeAlone(slip trace.Slip) report.Finding {
	f := describe(retry.Slip{Kind: slip.Kind, Attempt: slip.Attempt, Value: slip.Value})
	f.At, f.Level = slip.At.Pos, report.ErrorIf(slip.Kind != trace.Overflow) // how far it counts is up to callers
	return f
}

func describe(slip retry.Slip) report.Finding {
	f := report.Finding{Fault: fmt.Sprint("slip ", slip.Kind), Level: report.Error}
	switch slip.Kind {
	case trace.Xor:
		f.Problem = "the ^ in this backoff is XOR and not a power: 2 ^ n gives 2, 3, 0, 1"
		f.Remedy = "use a shift, as in 1 << n"
	case trace.Overflow:
		when := "after enough attempts"
		if slip.Attempt > 0 {
			when = fmt.Sprint("after attempt ", slip.Attempt)
		}
		f.Problem = fmt.Sprintf("the wait overflows before it is capped, and is %s %s", overflowed(slip), when)
		f.Remedy = "cap the exponent, or stop growing at the cap"
	case trace.Reset:
		f.Problem = "the delay is set back in each round, so the wait never grows"
		f.Remedy = "set its first value before the first attempt"
	case trace.StuckAtZero:
		f.Problem = "the delay starts at zero and is only multiplied, so it stays zero"
		f.Remedy = "start from a positive delay"
	case trace.EmptyRange:
		f.Problem = "the range of the jitter is zero in the first round, which makes rand panic"
		f.Remedy = "add 1 to the bound"
	case trace.TwoUnits:
		f.Problem = "multiplies two durations that both have a unit"
		if slip.Value == math.MaxInt64 {
			f.Problem += ", so the wait overflows"
		} else if slip.Value > 0 {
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

// callsStopShort reports whether a helper that only its own package can use is called,
// and each call gives it a count that ends before the overflow.
func callsStopShort(helper *retry.Site, all []*retry.Site) bool {
	called := false
	for _, call := range all {
		if call.Helper != helper {
			continue
		}
		_, overflows := evidence.Slip(call, trace.Overflow)
		if overflows || slices.ContainsFunc(call.Paths, func(p *retry.Path) bool { return p.Attempts.N == 0 }) {
			return false
		}
		called = true
	}
	return called && !helper.Trace.Exported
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
