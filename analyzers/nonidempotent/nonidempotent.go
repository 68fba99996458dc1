package nonidempotent

import (
	_ "embed"
	"fmt"
	"go/token"
	"net/http"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/fix"
	"github.com/retrylint/retrylint/internal/known"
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
	return report.Rule(doc, s, report.EachSite(report.Requests,
		func(_ *analysis.Pass, site *retry.Site) []report.Finding { return check(site, s) }))
}

func check(site *retry.Site, s settings.Settings) (findings []report.Finding) {
	for _, p := range evidence.Paths(site) {
		rateLimit := p.Failure.Status == http.StatusTooManyRequests
		if p.LooksUp || p.Corrective || p.Failure.Delegated || len(p.Inner) > 0 || refused(p.Failure) && !rateLimit {
			continue
		}
		var onPath []report.Finding
		var callers []token.Pos
		for _, r := range p.Op.Requests {
			if unprotected(r, s) {
				onPath = append(onPath, describe(site, p, r, s))
				callers = append(callers, r.Caller)
			}
		}
		for _, f := range onPath {
			f.Callers, f.Level = callers, f.Level.StrictIf(rateLimit)
			findings = append(findings, f)
		}
	}
	return findings
}

// refused reports whether the failure shows that the server applied nothing.
func refused(f retry.Failure) bool {
	if f.Narrowed {
		return true // the site has read what the server made of it
	}
	switch f.Class {
	case trace.Unsent, trace.Conflict, trace.NotYet, trace.Stale:
		return true
	}
	return f.Status >= http.StatusMultipleChoices && f.Status < http.StatusInternalServerError
}

// unprotected reports whether repeating the request may repeat its effect.
func unprotected(r retry.Request, s settings.Settings) bool {
	protection, _ := known.ProtectionOf(r, s.IdempotencyKeys)
	return protection >= known.Unkeyed && !known.HarmlessURL(r.URL, s.HarmlessURLs)
}

func describe(site *retry.Site, p *retry.Path, r retry.Request, s settings.Settings) report.Finding {
	protection, key := known.ProtectionOf(r, s.IdempotencyKeys)
	request, failure := evidence.Request(r), evidence.Failure(p.Failure)
	harm := "so the server may apply it twice"
	if p.Failure.Status == http.StatusTooManyRequests {
		harm = "which is safe only if the server refuses before it acts"
	}
	f := report.Finding{At: p.Op.Place.At, Cause: p.Op.Place, CauseName: "the send", Mended: report.AtSite, Path: p}
	f.Level = report.ErrorIf(known.CostlyURL(r.URL)).StrictIf(r.ExpectsConflict && !r.AnyMethod || known.DoubtfulURL(r.URL))
	switch {
	case protection == known.FreshKey:
		f.Problem = fmt.Sprintf("retries %s after %s with a new %s in each attempt, %s", request, failure, key.Name, harm)
		f.Remedy = "make the key once, before the first attempt"
		f.Fault, f.Level = "fresh key", report.Error
		f.Fix = func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.HoistKey(pass, site, key) }
		if key.Made.At.IsValid() {
			f.At, f.Cause, f.CauseName, f.Mended = key.Made.At, key.Made, "the making of the key", report.AtEither
		}
	case protection == known.EmptyKey:
		f.Problem = fmt.Sprintf("retries %s after %s with an empty %s, %s", request, failure, key.Name, harm)
		f.Remedy = "make a key before the first attempt, and send it with all"
	case r.AnyMethod || r.Caller.IsValid():
		if request = evidence.SomeRequest(r); r.AnyMethod {
			request = "a POST"
		}
		f.At = site.Pos
		f.Problem = fmt.Sprintf("retries the request it is given after %s, even %s with no idempotency key, %s", failure, request, harm)
		f.Remedy = "repeat POST and PATCH only if they carry a key"
	default:
		f.Problem = fmt.Sprintf("retries %s after %s with no idempotency key, %s", request, failure, harm)
		f.Remedy = "send one key with all attempts, or stop repeating it if the server takes no keys, or mark the call //retrylint:idempotent if a repeat is harmless"
	}
	return f
}
