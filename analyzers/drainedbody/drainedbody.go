package drainedbody

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/site"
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
	findings := report.EachSite(report.Requests, check)(pass, result)
	for _, s := range result.SecondSends {
		// A site knows more, and a first attempt ahead of its loop belongs to it.
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Exemption == "" && f.Covers(s.Pos) }) {
			state, remedy := describe(s.Closed)
			problem := fmt.Sprintf("tries again after %s with %s", evidence.Failure(retry.Failure{Status: s.Status}), state)
			findings = append(findings, report.Finding{At: s.Pos, Problem: problem, Remedy: remedy, Level: report.ErrorIf(!s.Assumed)})
		}
	}
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return cmp.Compare(a.At, b.At) })
	return findings
}

func describe(closed bool) (state, remedy string) {
	if closed {
		return "a file that the first attempt has closed", "open it for each attempt, or wrap it in io.NopCloser and seek back"
	}
	return "a body that the first attempt has used up", "make a new body for each attempt, or reset it from GetBody"
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	paths, findings := report.Sift(site, exemption)
	for _, p := range paths {
		spent := spentRequests(p)
		r := spent[0]
		state, remedy := describe(r.Closed)
		f := report.Finding{
			At:        p.Op.Place.At,
			Problem:   fmt.Sprintf("retries %s after %s with %s", evidence.Request(r), evidence.Failure(p.Failure), state),
			Remedy:    remedy,
			Cause:     p.Op.Place,
			CauseName: "the send",
			Mended:    report.AtSite,
			Level:     report.Error,
			Path:      p,
		}
		if r.Caller.IsValid() {
			f.At = site.Pos
		}
		for _, r := range spent {
			f.Callers = append(f.Callers, r.Caller)
		}
		findings = append(findings, f)
	}
	return findings
}

func exemption(p *retry.Path) string {
	switch {
	case len(p.Op.Requests) == 0:
		return "no request or reader is in sight"
	case len(spentRequests(p)) == 0:
		return "no body is seen to be used up when it is sent again"
	}
	return ""
}

func spentRequests(p *retry.Path) []retry.Request {
	return slices.DeleteFunc(slices.Clone(p.Op.Requests), func(r retry.Request) bool { return !r.Drained && !r.Closed })
}
