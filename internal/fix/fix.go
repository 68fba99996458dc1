// Package fix builds the suggested fixes that the rules attach to their
// findings.
//
// Each function returns one fix, or nil when no single edit is certainly
// right. A site has one finding per rule, so a fix mends every path of the
// site that has the fault, or is not offered.
package fix

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/retry"
)

// Jitter adds a random part to the site's exponential waits (nojitter).
func Jitter(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix { return nil }

// Unit makes the site read Retry-After as seconds (retryafter). It is nil
// unless advice.Use is AsNanoseconds, AsMilliseconds or Unparsed.
func Unit(pass *analysis.Pass, site *retry.Site, advice retry.Advice) []analysis.SuggestedFix {
	return nil
}

// HoistKey moves the making of a fresh key before the site (nonidempotent).
func HoistKey(pass *analysis.Pass, site *retry.Site, key retry.Field) []analysis.SuggestedFix {
	return nil
}

// Shift turns 2 ^ n into a shift, with jitter if the wait has none
// (backoffmath). It is nil unless slip.Kind is Xor.
func Shift(pass *analysis.Pass, site *retry.Site, slip retry.Slip) []analysis.SuggestedFix {
	return nil
}

// HeaderFirst sets a late Retry-After before the status is written (bare429).
func HeaderFirst(pass *analysis.Pass, refusal retry.Refusal) []analysis.SuggestedFix { return nil }

// ContextSleep makes each time.Sleep of the site end with the context (ctxsleep).
func ContextSleep(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix { return nil }
