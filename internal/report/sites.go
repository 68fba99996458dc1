package report

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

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

// A Check returns the faults of a site, the most telling first. It is also
// given the descriptions of helpers, whose positions may be invalid.
type Check func(*analysis.Pass, *retry.Site) []Finding

// EachSite returns a Finder that keeps one finding for each site in scope: of
// those that are the site's own and not its helper's, the first of the highest
// level. It stands inside the site, which is how the inventory knows whose it is.
func EachSite(scope Scope, check Check) Finder {
	return func(pass *analysis.Pass, result *site.Result) []Finding {
		faults := func(s *retry.Site) []Finding {
			if s == nil || s.Unjudged != "" || !scope(s) {
				return nil
			}
			return check(pass, s)
		}
		var findings []Finding
		for _, s := range result.Sites {
			own := faults(s)
			if len(own) > 0 {
				own = slices.DeleteFunc(own, sharedWith(faults(s.Helper)))
			}
			if len(own) == 0 {
				continue
			}
			f := slices.MaxFunc(own, func(a, b Finding) int { return cmp.Compare(a.level(), b.level()) })
			f.site = s
			if f.At < s.Pos || f.At >= s.End {
				f.At = s.Pos
			}
			findings = append(findings, f)
		}
		return findings
	}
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
