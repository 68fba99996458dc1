package report

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Finding is a fault that a rule sees, or else its reason for seeing none.
type Finding struct {
	// Exemption, if set, makes this no fault: it is the reason why the rule
	// reports nothing for Path, or with no Path for the site. See [Exempt].
	Exemption string

	// At is where the finding stands, inside its site. Zero means the site's
	// first line.
	At token.Pos

	// Problem gives the evidence and Remedy the way out. They are the two
	// halves of the message.
	Problem, Remedy string

	// Cause is what the finding is about, and CauseName says what that is:
	// "the wait". If it is in a helper, the message names its line, so that
	// findings with one place to fix look alike.
	Cause     retry.Place
	CauseName string

	// Mended tells whether findings with one cause are one piece of work.
	Mended Mending

	// Callers are the calls that hand the site a request with the fault.
	Callers []token.Pos

	// Fault tells apart the faults of one rule that need different repairs.
	Fault string

	// Level tells how much the fault matters.
	Level Level

	// Path is the path on which the fault shows, if it rests on one. Where its
	// operation is only assumed to be remote, the finding is at most a warning.
	Path *retry.Path

	// Fix, if set, makes the suggested fixes. It is not called for a finding
	// that is ignored or not wanted.
	Fix func(*analysis.Pass) []analysis.SuggestedFix

	site *retry.Site

	// remote means that a caller hands the site an operation that is seen to be remote.
	remote bool
}

// A Mending is where a fault whose cause is in a helper gets repaired.
type Mending uint8

const (
	AtEither Mending = iota // in the helper if a crowd of sites share the cause
	AtCause                 // in the helper
	InCause                 // in the helper, which is at fault even if one site uses it
	AtSite                  // in each site, as a request's key or body is
)

// note names the code that the finding is about, where that is elsewhere.
func (f *Finding) note() string {
	var parts []string
	if f.isWired() {
		parts = append(parts, fmt.Sprintf("this call wires up the retry at %s", f.site.Home))
	}
	if f.Cause.InHelper() {
		parts = append(parts, fmt.Sprintf("%s is at %s", f.CauseName, f.Cause))
	}
	return strings.Join(parts, ", and ")
}

// Covers reports whether a position lies in the site of the finding.
func (f *Finding) Covers(pos token.Pos) bool {
	return f.site != nil && f.site.Pos <= pos && pos < f.site.End
}

// isWired reports whether the finding stands at a call that sets up another package's site.
func (f *Finding) isWired() bool { return f.site != nil && f.site.Home != retry.Place{} }

// render makes faults of the findings. It withholds those that the settings do not ask for.
func render(pass *analysis.Pass, findings []Finding, s settings.Settings) (faults []Fault) {
	if len(findings) == 0 {
		return nil
	}
	exprs, inPackage, wanted := expressionsOf(pass), regionOf(pass.Files), regionOf(Files(pass, s))
	relate := func(message string, places ...token.Pos) (related []analysis.RelatedInformation) {
		for _, at := range slices.Compact(slices.Sorted(slices.Values(places))) {
			if inPackage.contains(at) {
				pos, end := exprs.extent(pass.Fset, at)
				related = append(related, analysis.RelatedInformation{Pos: pos, End: end, Message: message})
			}
		}
		return related
	}
	for _, f := range findings {
		fault := Fault{Strict: f.Level == Strict, Withheld: !f.level().wanted(s), problem: f.Problem, remedy: f.Remedy}
		fault.Site, fault.Path = f.site, f.Path
		fault.Category = string(f.level().Severity())
		fault.Pos, fault.End = exprs.extent(pass.Fset, f.At)
		fault.Repair, fault.quorum = f.repair()
		fault.Callers = relate("such a request comes from here", f.Callers...)
		fault.note = f.note()
		if f.Cause.InHelper() {
			fault.Related = relate(f.CauseName+" is here", f.Cause.Pos)
		}
		if wanted.contains(f.placeToFix()) {
			fault.shared = &fault.Related[0]
		}
		own := pass.Fset.Position(f.At)
		fault.where = retry.Place{Package: known.PackageName(pass.Pkg.Path()), File: filepath.Base(own.Filename), Line: own.Line}
		fault.Message = fault.message(fault.note)
		if f.Fix != nil && !fault.Withheld {
			fault.SuggestedFixes = f.Fix(pass)
		}
		faults = append(faults, fault)
	}
	return faults
}
