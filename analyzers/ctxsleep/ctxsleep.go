package ctxsleep

import (
	_ "embed"
	"fmt"
	"slices"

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
	paths, exempt := report.Sift(site, func(p *retry.Path) string {
		if len(ownSleeps(site, p)) == 0 {
			return "it has no time.Sleep of its own"
		}
		return ""
	})
	for _, p := range paths {
		for _, w := range ownSleeps(site, p) {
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
		exempt = append(exempt, report.Exempt(p, "no context that can end is at hand"))
	}
	return exempt
}

// ownSleeps leaves out how a library or a retry helper sleeps, which is not up to its caller.
func ownSleeps(site *retry.Site, p *retry.Path) []retry.Wait {
	return slices.DeleteFunc(evidence.Waits(p), func(w retry.Wait) bool {
		return w.Kind != trace.Sleep || w.Place.Line == 0 || site.Helper != nil && w.Place.InHelper()
	})
}
