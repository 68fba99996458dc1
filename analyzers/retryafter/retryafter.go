package retryafter

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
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
	findings := report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check)(pass, result)
	for _, m := range result.Misreadings {
		// A site knows more: it has a path to show, and may have a fix.
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return shows(f, m) }) {
			f := report.Finding{At: m.Pos, Level: report.Error}
			f.Problem, f.Remedy = wrongUnit(useByUnit[m.Unit], m.Header)
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return cmp.Compare(a.At, b.At) })
	return findings
}

var useByUnit = map[time.Duration]retry.AdviceUse{0: retry.Unparsed, time.Nanosecond: retry.AsNanoseconds, time.Millisecond: retry.AsMilliseconds}

// shows reports whether a site's finding is an error about the read of a misreading.
func shows(f report.Finding, m trace.Misreading) bool {
	if f.Exemption != "" || f.Level != report.Error || f.Path == nil {
		return false
	}
	for l := f.Path.Advice.Read; l != nil; l = l.Caller {
		if l.Code == trace.Here && l.Func == m.Func {
			return true
		}
	}
	return false
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	paths, exempt := report.Sift(site, exemption)
	slices.SortStableFunc(paths, func(a, b *retry.Path) int { return cmp.Compare(a.Failure.Status, b.Failure.Status) })
	var misread, unheeded []report.Finding
	for _, p := range paths {
		if f, ok := misreading(site, p); ok {
			misread = append(misread, f)
		} else {
			unheeded = append(unheeded, disregard(site, p))
		}
	}
	return slices.Concat(misread, unheeded, exempt)
}

// exemption is empty if the server's advice is this site's to follow.
func exemption(p *retry.Path) string {
	switch {
	case !trace.Advises(p.Failure.Status):
		return "only status 429 and 503 say when to come back"
	case p.Op.Probe:
		return report.Probe
	case slices.ContainsFunc(p.Inner, answersForAdvice):
		return "the advice is for the retries further down to follow"
	case p.Advice.Reported:
		return "the wrong unit is reported where the header is read"
	}
	return ""
}

// answersForAdvice reports whether a site further down obeys the advice, or
// else gets the finding. An SDK that does not obey can get none.
func answersForAdvice(inner retry.Inner) bool { return inner.BuiltIn == nil || inner.BuiltIn.Obeys }

// disregard judges a path that does not misread the advice.
func disregard(site *retry.Site, p *retry.Path) report.Finding {
	failure, use := p.Failure, p.Advice.Use
	switch {
	case use == retry.HandedOn:
		return report.Exempt(p, "code that is out of sight gets the server's advice")
	case use != retry.Unread && use != retry.Dropped, evidence.Advised(p):
		return report.Exempt(p, "a wait derives from the server's advice")
	case p.Corrective:
		return report.Exempt(p, report.Corrective)
	case failure.Delegated:
		return report.Exempt(p, report.Delegated)
	}
	rateLimit := failure.Status == http.StatusTooManyRequests
	if use == retry.Dropped {
		return report.Finding{
			At:        p.Advice.Place.At,
			Problem:   fmt.Sprintf("%s and reads %s, but no wait derives from it", evidence.Retries(p), header(p)),
			Remedy:    "wait at least as long as it says",
			Cause:     p.Advice.Place,
			CauseName: "the read",
			Mended:    report.AtCause,
			Level:     report.Error.StrictIf(!failure.Named && !rateLimit),
			Path:      p,
		}
	}
	if failure.Narrowed || failure.Sifted && !failure.Named {
		return report.Exempt(p, "more than the status decides what is retried")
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
	return f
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
		Mended:    report.AtCause,
		Fault:     "misread",
		Level:     report.Error,
		Path:      p,
		Fix:       func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.Unit(pass, site, p.Advice) },
	}
	switch p.Advice.Use {
	case retry.AsNanoseconds, retry.AsMilliseconds, retry.Unparsed:
		f.Problem, f.Remedy = wrongUnit(p.Advice.Use, header(p))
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

func wrongUnit(use retry.AdviceUse, header string) (problem, remedy string) {
	switch use {
	case retry.AsNanoseconds:
		return fmt.Sprintf("takes the seconds of %s for nanoseconds, so it hardly waits", header), "multiply by time.Second"
	case retry.AsMilliseconds:
		return fmt.Sprintf("takes the seconds of %s for milliseconds, so it returns a thousand times too soon", header), "multiply by time.Second instead"
	}
	return fmt.Sprintf("gives %s to time.ParseDuration, which rejects a number with no unit, so the advice is lost", header), "parse it as a number of seconds"
}

func header(p *retry.Path) string { return cmp.Or(p.Advice.Header, "Retry-After") }
