package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/site"
)

// A Scope tells which sites a rule applies to.
type Scope func(*retry.Site) bool

// Policies is the scope of a rule about waits, bounds or statuses: the sites
// of these kinds that choose those themselves.
func Policies(kinds ...retry.Kind) Scope {
	return func(s *retry.Site) bool { return s.Form.OwnsPolicy() && slices.Contains(kinds, s.Kind) }
}

// Requests is the scope of a rule about the request that is repeated.
func Requests(s *retry.Site) bool { return s.Kind == retry.Retry }

// A Check returns the faults of a site, the most telling first, and its
// exemptions. It is also given the descriptions of helpers, whose positions may be invalid.
type Check func(*analysis.Pass, *retry.Site) []Finding

// EachSite returns a Finder that keeps one finding for each site in scope: of
// those that are the site's own and not its helper's, the first of the highest
// level. It stands inside the site, which is how the inventory knows whose it is.
// A site with no finding yields its exemptions.
func EachSite(scope Scope, check Check) Finder {
	return func(pass *analysis.Pass, result *site.Result) (findings []Finding) {
		judge := func(s *retry.Site) (faults, exempt []Finding) {
			switch {
			case s == nil || s.Unjudged != "":
				return nil, nil
			case !scope(s):
				return nil, []Finding{Exempt(nil, outOfScope(s))}
			}
			return splitExemptions(check(pass, s))
		}
		for _, s := range result.Sites {
			own, exempt := judge(s)
			if len(own) > 0 {
				helpers, _ := judge(s.Helper)
				own = slices.DeleteFunc(own, sharedWith(helpers))
				exempt = nil
				if len(own) == 0 {
					exempt = []Finding{Exempt(nil, leftToHelper(s))}
				}
			}
			if len(own) > 0 {
				worst := slices.MaxFunc(own, func(a, b Finding) int { return cmp.Compare(a.level(), b.level()) })
				findings = append(findings, worst.standingIn(s))
			}
			for _, e := range exempt {
				e.At, e.site = s.Pos, s
				findings = append(findings, e)
			}
		}
		return findings
	}
}

// standingIn returns the finding as that of a site.
func (f Finding) standingIn(s *retry.Site) Finding {
	f.site = s
	if f.At < s.Pos || f.At >= s.End {
		f.At = s.Pos
	}
	if f.isWired() {
		f.Fix = nil // the code to change is another package's
	}
	const byDefault = "by default" // but a helper that is at fault by itself is so with any settings
	if f.Path != nil && f.Path.ByDefault && f.Mended != InCause && !strings.Contains(f.Problem, byDefault) {
		f.Problem = byDefault + ", " + f.Problem
	}
	return f
}

func outOfScope(s *retry.Site) string {
	if !s.Form.OwnsPolicy() && s.Kind == retry.Retry {
		return "the policy is judged where the retrying is set up"
	}
	return fmt.Sprintf("a site of kind %q is exempt", s.Kind)
}

func leftToHelper(s *retry.Site) string {
	var start retry.Place
	if s.Helper.Trace != nil {
		start = s.PlaceOf(s.Helper.Trace.Start)
	}
	return fmt.Sprintf("the fault is that of %s%s, whoever uses it", s.Helper.Func, evidence.At(start))
}

// sharedWith returns a test for the faults that a helper has whoever calls it.
// One that the call makes worse than strict is the call's.
func sharedWith(helper []Finding) func(Finding) bool {
	return func(f Finding) bool {
		return slices.ContainsFunc(helper, func(h Finding) bool {
			return h.Fault == f.Fault && (f.Level == Strict || h.Level != Strict)
		})
	}
}
