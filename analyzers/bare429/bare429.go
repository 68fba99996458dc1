package bare429

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fix"
	"github.com/retrylint/retrylint/internal/known"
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
func New(s settings.Settings) *analysis.Analyzer { return report.Rule(doc, s, find) }

func find(_ *analysis.Pass, result *site.Result) (findings []report.Finding) {
	for _, r := range result.Refusals {
		switch {
		case slices.ContainsFunc(r.Headers, isRetryAfter):
			findings = append(findings, report.Finding{At: r.Pos, Exemption: "Retry-After is set before the status is written"})
		case r.OpenHeaders:
			findings = append(findings, report.Finding{At: r.Pos, Exemption: "headers that are out of sight may include Retry-After"})
		default:
			findings = append(findings, describe(r))
		}
	}
	return findings
}

func describe(r trace.Refusal) report.Finding {
	f := report.Finding{
		At:      r.Pos,
		Problem: "answers 429 with no Retry-After, so clients must guess when to return",
		Remedy:  "set that header before writing the status",
	}
	if i := slices.IndexFunc(r.Headers, isAdvice); i >= 0 {
		f.Problem = fmt.Sprintf("answers 429 with %s but no Retry-After, which is the header that most clients read", r.Headers[i])
		f.Level = report.Strict
	}
	for _, late := range r.Late {
		if isRetryAfter(late.Text) || isAdvice(late.Text) && f.Level != report.Strict {
			f.Problem = fmt.Sprintf("sets %s after writing status 429, so the header is never sent", late.Text)
			f.Remedy = "set it first"
			f.Level = report.Error.StrictIf(f.Level == report.Strict)
			f.Cause, f.CauseName = retry.PlaceIn(r.Pos, r.End, late.At), "the header"
			f.Fix = func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.HeaderFirst(pass, r) }
			return f
		}
	}
	f.Level = f.Level.StrictIf(r.Busy)
	return f
}

func isRetryAfter(header string) bool { return strings.EqualFold(header, "Retry-After") }

func isAdvice(header string) bool {
	_, ok := known.AdviceHeader(header)
	return ok
}
