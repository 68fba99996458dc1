package retryafter

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
	"slices"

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	var misread, unheeded []report.Finding
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		for _, p := range evidence.Paths(site) {
			if p.Failure.Status != status || p.Op.Probe || slices.ContainsFunc(p.Inner, answersForAdvice) {
				continue
			}
			if f, ok := misreading(site, p); ok {
				misread = append(misread, f)
			} else if f, ok := disregard(site, p); ok {
				unheeded = append(unheeded, f)
			}
		}
	}
	return append(misread, unheeded...)
}

// answersForAdvice reports whether a site further down obeys the advice, or
// else gets the finding. An SDK that does not obey can get none.
func answersForAdvice(inner retry.Inner) bool { return inner.BuiltIn == nil || inner.BuiltIn.Obeys }

// disregard describes a path on which no wait derives from the advice.
func disregard(site *retry.Site, p *retry.Path) (report.Finding, bool) {
	failure, use := p.Failure, p.Advice.Use
	if use != retry.Unread && use != retry.Dropped || evidence.Advised(p) || p.Corrective || failure.Delegated {
		return report.Finding{}, false
	}
	rateLimit := failure.Status == http.StatusTooManyRequests
	if use == retry.Dropped {
		return report.Finding{
			At:        p.Advice.Place.At,
			Problem:   fmt.Sprintf("%s and reads %s, but no wait derives from it", evidence.Retries(p), header(p)),
			Remedy:    "wait at least as long as it says",
			Cause:     p.Advice.Place,
			CauseName: "the read",
			Level:     report.Error.StrictIf(!failure.Named && !rateLimit),
			Path:      p,
		}, true
	}

	f := report.Finding{
		At:        failure.Test.At,
		Problem:   evidence.Retries(p) + " without reading Retry-After, so it may return before the server allows",
		Remedy:    "wait at least as long as that header says",
		Cause:     failure.Test,
		CauseName: "the status test",
		Level:     report.Warning.StrictIf(!failure.Named && !plainBroadTest(site, p)),
		Path:      p,
	}
	if !failure.Named && site.Form != trace.ClientSetup {
		f.At = p.Op.Place.At // a broad test is permanentretry's line
	}
	return f, !failure.Narrowed && !(failure.Sifted && !failure.Named)
}

// plainBroadTest reports whether a test that names no status is a retry's own,
// and lets 429 through more than once.
func plainBroadTest(site *retry.Site, p *retry.Path) bool {
	if p.Failure.Status != http.StatusTooManyRequests || !p.Failure.Own {
		return false
	}
	return site.Kind == retry.Retry && !p.Op.Poll && p.Attempts.N != 2
}

// misreading describes a path that waits for the advice, but gets it wrong.
func misreading(site *retry.Site, p *retry.Path) (report.Finding, bool) {
	f := report.Finding{
		At:        p.Advice.Place.At,
		Cause:     p.Advice.Place,
		CauseName: "the read",
		Fault:     "misread",
		Level:     report.Error,
		Path:      p,
		Fix:       func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.Unit(pass, site, p.Advice) },
	}
	switch p.Advice.Use {
	case retry.AsNanoseconds:
		f.Problem = fmt.Sprintf("takes the seconds of %s for nanoseconds, so it hardly waits", header(p))
		f.Remedy = "multiply by time.Second"
	case retry.AsMilliseconds:
		f.Problem = fmt.Sprintf("takes the seconds of %s for milliseconds, so it returns a thousand times too soon", header(p))
		f.Remedy = "multiply by time.Second instead"
	case retry.Unparsed:
		f.Problem = fmt.Sprintf("gives %s to time.ParseDuration, which rejects a number with no unit, so the advice is lost", header(p))
		f.Remedy = "parse it as a number of seconds"
	case retry.DateWaitsZero:
		f.Problem = fmt.Sprintf("waits zero when %s is a date and not a number", header(p))
		f.Remedy = "check the parse error, try http.ParseTime, and otherwise back off"
	case retry.DateBacksOff:
		f.Problem = fmt.Sprintf("obeys %s only as a number, though it may be a date", header(p))
		f.Remedy = "try http.ParseTime too"
		f.Level = report.Strict
	case retry.EpochAsSeconds:
		f.Problem = fmt.Sprintf("takes %s for a duration, but GitHub sends a Unix time, so it waits for decades", header(p))
		f.Remedy = "wait for time.Until(time.Unix(reset, 0))"
	case retry.Misspelled:
		f.Problem = fmt.Sprintf("looks up the header %q, which never matches, since net/http keeps it as %s", header(p), http.CanonicalHeaderKey(header(p)))
		f.Remedy = "use Header.Get"
	case retry.Clipped:
		f.Problem = fmt.Sprintf("reads %s, but by default the library cuts the wait to %s, so it may return before the server allows", header(p), evidence.Duration(p.Advice.Cap))
		f.Remedy = "raise the library's longest wait"
	default:
		return f, false
	}
	return f, true
}

func header(p *retry.Path) string { return cmp.Or(p.Advice.Header, "Retry-After") }
