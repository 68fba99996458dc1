package leakedresponse

import (
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

//go:embed doc.go
var doc string

// Analyzer is the rule with the default settings.
var Analyzer = New(settings.Settings{})

// New returns the rule with the given settings.
func New(s settings.Settings) *analysis.Analyzer {
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	for _, p := range site.Endings.Leaks {
		if len(p.Inner) > 0 {
			findings = append(findings, report.Exempt(p, report.RetriedBelow))
			continue
		}
		f := leak(evidence.Retries(p), p.Op.Place)
		f.Path = p
		findings = append(findings, f)
	}
	for _, again := range site.Endings.Resends {
		retries := fmt.Sprintf("sends %s again after status %d", evidence.Operation(again.Path), again.Status)
		f := leak(retries, again.Place)
		f.Mended = report.InCause
		findings = append(findings, f)
	}
	if len(findings) == 0 {
		return []report.Finding{report.Exempt(nil, "no failed response is sure to be open at the next attempt")}
	}
	return findings
}

func leak(retries string, request retry.Place) report.Finding {
	return report.Finding{
		At:        request.At,
		Problem:   retries + " with the failed response still open, which holds its connection unless the body was read to its end",
		Remedy:    "close its body before the next attempt",
		Cause:     request,
		CauseName: "the request",
	}
}
