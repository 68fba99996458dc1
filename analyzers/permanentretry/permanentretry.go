package permanentretry

import (
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strconv"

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry), check))
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	paths, exempt := report.Sift(site, exemption)
	if len(paths) == 0 {
		return exempt
	}
	first := paths[max(slices.IndexFunc(paths, func(p *retry.Path) bool { return !deliberate(p) }), 0)]
	var names []string
	for _, p := range paths {
		if p.Op.Place == first.Op.Place && (p.Failure.Code == "") == (first.Failure.Code == "") {
			names = append(names, name(p.Failure))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)

	noun, remedy := "status", "return such a failure at once"
	if first.Failure.Code != "" {
		noun = "code"
	} else if !first.Failure.Named {
		remedy = "retry only 408, 429 and 5xx"
	}
	level := report.ErrorIf(!evidence.Counted(first) && !first.Bounded(retry.Undecided))
	// A broad test in a helper mostly makes an error of the status, which is right.
	// It is then for each site to give up on that error.
	mended := report.AtEither
	if first.Failure.Named {
		mended = report.AtCause
	}
	return []report.Finding{{
		At: first.Failure.Test.At,
		Problem: fmt.Sprintf("retries %s after %s %s, which the same request will only get again",
			evidence.Operation(first), noun, evidence.List(names, "or")),
		Remedy:    remedy,
		Cause:     first.Failure.Test,
		CauseName: "the " + noun + " test",
		Mended:    mended,
		Level:     level.StrictIf(mostlyHarmless(site, first)),
		Path:      first,
	}}
}

// mostlyHarmless reports whether the repeat costs little, or looks intended.
func mostlyHarmless(site *retry.Site, p *retry.Path) bool {
	if p.Attempts.N == 2 || p.Op.Poll {
		return true
	}
	if site.Form == trace.Recursion && p.Failure.Named {
		return true
	}
	return deliberate(p) || awaitsGrant(site)
}

// deliberate reports whether a shared helper lists the status by name, which
// tends to record what one server has been seen to do, or names the status of an
// SDK's error, where 403 can be a rate limit.
func deliberate(p *retry.Path) bool {
	f := p.Failure
	if f.Status == http.StatusBadRequest || f.Status == http.StatusUnprocessableEntity {
		return false // no wait mends a malformed request
	}
	return f.Named && !f.Own && (f.Listed || f.Status != 0 && !p.Op.HTTP)
}

// awaitsGrant reports whether a site goes round on 403 and 404 by name, and gives
// up on all else: it polls until someone allows the request.
func awaitsGrant(site *retry.Site) bool {
	names := func(status int) func(*retry.Path) bool {
		return func(p *retry.Path) bool { return p.Failure.Named && p.Failure.Status == status }
	}
	forbidden, absent := names(http.StatusForbidden), names(http.StatusNotFound)
	return slices.ContainsFunc(site.Paths, absent) &&
		!slices.ContainsFunc(site.Paths, func(p *retry.Path) bool { return !forbidden(p) && !absent(p) })
}

// exemption is empty if the same request will only get the same failure again.
func exemption(p *retry.Path) string {
	f := p.Failure
	switch {
	case !permanent(f):
		return "the failure is not one that must recur"
	case p.Corrective:
		return report.Corrective
	case p.FailsOver:
		return "a helper tries another way within each attempt"
	case p.Op.Probe:
		return report.Probe
	case f.Narrowed, f.Sifted:
		return "more than the status decides what is retried"
	case f.Delegated:
		return report.Delegated
	case len(p.Inner) > 0:
		return report.RetriedBelow
	}
	switch f.Status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity, 0:
		return ""
	case http.StatusNotFound, http.StatusConflict:
		if f.Named {
			return "code that names this status expects it to pass"
		}
	}
	if p.Rereads {
		return report.Rereads // and may bring a new token
	}
	return ""
}

func permanent(f retry.Failure) bool {
	switch f.Code {
	case "InvalidArgument", "Unauthenticated", "PermissionDenied", "Unimplemented":
		return f.Named
	}
	switch f.Status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusConflict:
		return true
	}
	return false
}

func name(f retry.Failure) string {
	if f.Code != "" {
		return f.Code
	}
	return strconv.Itoa(f.Status)
}
