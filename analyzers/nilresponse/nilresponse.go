package nilresponse

import (
	_ "embed"
	"fmt"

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry, retry.Loop, retry.Poll, retry.Paging), check))
}

func check(_ *analysis.Pass, site *retry.Site) (findings []report.Finding) {
	if len(site.Endings.NilUses) == 0 {
		return []report.Finding{report.Exempt(nil, "no response is seen to be used while it is nil")}
	}
	for _, use := range site.Endings.NilUses {
		when := "when %s gets no answer"
		if use.Afterwards {
			when = "when the last attempt of %s gets no answer"
		}
		f := report.Finding{
			At:        use.Place.At,
			Problem:   fmt.Sprintf("panics on the nil response "+when, evidence.Operation(use.Path)),
			Remedy:    "test the response for nil first",
			Cause:     use.Place,
			CauseName: "the use",
			Level:     report.Error,
		}
		if site.Form == trace.ClientSetup {
			f.Mended = report.InCause // the library will go on calling that handler so
		}
		if use.Path.Failure.Status == 0 { // the steps of an answer would show no nil response
			f.Path = use.Path
		}
		findings = append(findings, f)
	}
	return findings
}
