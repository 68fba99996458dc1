package nestedretry

import (
	_ "embed"
	"fmt"
	"math/big"
	"net/http"
	"strconv"
	"strings"
	"time"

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
	return report.Rule(doc, s, report.EachSite(report.Policies(retry.Retry), check))
}

func check(_ *analysis.Pass, site *retry.Site) []report.Finding {
	paths, findings := report.Sift(site, exemption)
	for _, p := range paths {
		findings = append(findings, describe(site, p))
	}
	return findings
}

func exemption(p *retry.Path) string {
	switch {
	case len(p.Inner) == 0:
		return "nothing further down is seen to retry the same failure"
	case p.Failure.Narrowed:
		return "it repeats only a particular failure"
	case p.Failure.Status == http.StatusUnauthorized:
		return "the site further down only signs in again"
	}
	return ""
}

func describe(site *retry.Site, p *retry.Path) report.Finding {
	var names []string
	var sdk *retry.Inner
	counts := []retry.Count{p.Attempts}
	for _, inner := range p.Inner {
		counts = append(counts, inner.Attempts)
		if inner.BuiltIn != nil {
			sdk = &inner
		} else {
			names = append(names, inner.Name)
		}
	}
	f := report.Finding{
		At:        p.Inner[0].Place.At,
		Problem:   evidence.Retries(p),
		Remedy:    "retry at one level only",
		Cause:     p.Inner[0].Call,
		CauseName: "the inner retry",
		Fault:     p.Inner[len(p.Inner)-1].Name,
		Level:     report.Warning.StrictIf(!evidence.Counted(p) || isSlowTier(p)),
		Path:      p,
	}
	switch loop := site.Loop; {
	case !loop.InHelper() || loop.Foreign:
	case len(names) == 0: // one option of the SDK mends all the calls of that loop
		f.Cause, f.CauseName = loop, "the loop"
	default:
		f.Problem += " by the loop at " + loop.String()
	}
	if len(names) > 0 {
		f.Problem += ", on top of the retries in " + evidence.List(names, "and")
	}
	f.Problem += ", " + product(counts)
	if sdk != nil {
		f.Problem += fmt.Sprintf(", with %s's own", sdk.Name)
		if sdk.BuiltIn.Default {
			f.Problem += " by default"
		}
		if sdk.BuiltIn.Off != "" {
			f.Remedy += fmt.Sprintf(": drop this one, or turn off %s's with %s", sdk.Name, sdk.BuiltIn.Off)
		}
	}
	return f
}

// isSlowTier reports whether the outer site rests so long between its attempts
// that it is there for the outages which the inner one cannot bridge.
func isSlowTier(p *retry.Path) bool {
	const long = 10 * time.Second
	wait, ok := evidence.MainWait(p)
	return ok && p.Schedule.Growth != retry.Exponential && wait.Span.Min >= long
}

// product multiplies the counts out as far as they are known.
func product(counts []retry.Count) string {
	var factors []string
	total := big.NewInt(1)
	for _, c := range counts {
		switch {
		case c.N > 0:
			factors = append(factors, strconv.Itoa(c.N))
		case c.Setting != "":
			factors = append(factors, c.Setting)
		default:
			return "so the attempts multiply"
		}
		total.Mul(total, big.NewInt(int64(c.N)))
	}
	sum := strings.Join(factors, " x ")
	if total.Sign() == 0 {
		return "which makes about " + sum + " attempts" // a setting may or may not count the first
	}
	return "which makes " + sum + " = " + total.String() + " attempts"
}
