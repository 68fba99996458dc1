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

func check(site *retry.Site, s settings.Settings) []report.Finding {
	if site.Form == trace.ClientSetup {
		return []report.Finding{report.Exempt(nil, "each request is judged where it is sent")}
	}
	paths, findings := report.Sift(site, exemption)
	for _, p := range paths {
		var onPath []report.Finding
		var callers []token.Pos
		for _, r := range p.Op.Requests {
			if reason := protection(r, s); reason != "" {
				findings = append(findings, report.Exempt(p, reason))
				continue
			}
			onPath = append(onPath, describe(site, p, r, s))
			callers = append(callers, r.Caller)
		}
		for _, f := range onPath {
			f.Callers, f.Level = callers, f.Level.StrictIf(p.Failure.Status == http.StatusTooManyRequests)
			findings = append(findings, f)
		}
	}
	return findings
}

// exemption is empty if the path may repeat what the server has applied.
func exemption(p *retry.Path) string {
	switch {
	case len(p.Op.Requests) == 0:
		return "no HTTP request of its own is in sight"
	case p.LooksUp:
		return "it looks up between attempts whether to go on"
	case p.Corrective:
		return report.Corrective
	case p.Failure.Delegated:
		return report.Delegated
	case len(p.Inner) > 0:
		return report.RetriedBelow
	case p.Failure.Status == http.StatusTooManyRequests:
		return "" // not every server refuses before it acts
	case p.Failure.Narrowed:
		return "it reads what the server made of the request"
	case refused(p.Failure):
		return "the server has applied nothing"
	}
	return ""
}

// refused reports whether the failure shows that the server applied nothing.
func refused(f retry.Failure) bool {
	switch f.Class {
	case trace.Unsent, trace.Conflict, trace.NotYet, trace.Stale:
		return true
	}
	return f.Status >= http.StatusMultipleChoices && f.Status < http.StatusInternalServerError || f.Status == http.StatusNotImplemented
}

// protection is empty if repeating the request may repeat its effect.
func protection(r retry.Request, s settings.Settings) string {
	switch protection, _ := known.ProtectionOf(r, s.IdempotencyKeys); protection {
	case known.Harmless:
		return "the method is " + r.Method + ", which is safe to repeat"
	case known.Keyed:
		return "one key or precondition goes with all attempts"
	case known.Declared:
		return "it is marked //retrylint:idempotent"
	case known.MaybeKeyed:
		return "the method or some headers of the request are out of sight"
	}
	if known.HarmlessURL(r.URL, s.HarmlessURLs) {
		return "the URL shows that the request creates nothing"
	}
	return ""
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
