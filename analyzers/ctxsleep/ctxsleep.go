package ctxsleep

import (
	_ "embed"
	"fmt"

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
	return report.Rule(doc, s, func(pass *analysis.Pass, result *site.Result) []report.Finding {
		return report.EachSite(report.Policies(retry.Retry), contextsOf(pass).check)(pass, result)
	})
}

func (c contexts) check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	for _, p := range evidence.Paths(site) {
		for _, w := range evidence.Waits(p) {
			// How a library or a retry helper sleeps is not up to its caller.
			if w.Kind != trace.Sleep || w.Place.Line == 0 || site.Helper != nil && w.Place.InHelper() {
				continue
			}
			if ctx := c.at(site, w.Place.At); ctx != "" {
				return []report.Finding{{
					At:        w.Place.At,
					Problem:   fmt.Sprintf("waits with time.Sleep, which goes on after %s is done", ctx),
					Remedy:    fmt.Sprintf("select on a timer and %s.Done()", ctx),
					Cause:     w.Place,
					CauseName: "the sleep",
					Path:      p,
					Fix:       func(pass *analysis.Pass) []analysis.SuggestedFix { return fix.ContextSleep(pass, site) },
				}}
			}
		}
	}
	return nil
}
