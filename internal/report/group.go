package report

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/trace"
)

// A Fault is a finding that is ready to be reported, alone or in a group.
type Fault struct {
	// Diagnostic reports the fault alone, and without its callers.
	analysis.Diagnostic

	// Site and Path are the evidence. Either is nil for a fault that rests on none.
	Site *retry.Site
	Path *retry.Path

	// Callers are the calls of the package that hand over a request with the fault.
	Callers []analysis.RelatedInformation

	// Strict means that only -strict reports the fault. Withheld means that
	// this run does not, for that reason or for its severity.
	Strict, Withheld bool

	// Repair is equal for the faults of a rule that one change can mend.
	// It is zero for a fault that needs a change of its own.
	Repair Repair

	// quorum is how many faults must share the repair to be reported as one.
	quorum int

	// shared is where the faults with this repair stand when they are reported
	// as one. It is nil if the first stands for the rest where it is.
	shared *analysis.RelatedInformation

	// where names the fault's own line, for a message that stands elsewhere.
	where retry.Place

	// The parts of the message.
	problem, note, remedy string
}

// A Repair is a change to one line of a helper.
type Repair struct {
	line  retry.Place // with no token.Pos, which differs from site to site
	fault string
}

// crowd is how many sites of a package must have one cause in a helper for
// that helper to be the news, and not they.
const crowd = 4

// repair tells which other findings are mended with this one: those about the
// same loop of a helper, the requests that go through one loop of another
// package, or a crowd with one cause.
func (f *Finding) repair() (_ Repair, quorum int) {
	if f.site == nil || !f.Cause.InHelper() {
		return Repair{}, 0
	}
	shared := Repair{retry.Place{Package: f.Cause.Package, File: f.Cause.File, Line: f.Cause.Line}, f.Fault}
	switch {
	case f.Mended == InCause && !f.Cause.Foreign:
		return shared, 1
	case f.site.Form == trace.Through:
		return shared, 2
	case f.Cause.Foreign:
		return Repair{}, 0 // each site has to be given other options
	case f.Mended == AtCause:
		return shared, 2
	case f.Mended == AtEither:
		return shared, crowd
	}
	return Repair{}, 0
}

// placeToFix returns the line of a helper in this package that is all that needs
// to change, or else no position. A helper's loop is not such a line: where the
// fault shows only at a call, it lies in what the call passes.
func (f *Finding) placeToFix() token.Pos {
	if f.Mended != AtCause && f.Mended != InCause || !f.Cause.InHelper() || f.site == nil {
		return token.NoPos
	}
	if f.Cause == f.site.Loop {
		return token.NoPos
	}
	return f.Cause.Pos
}

// Group returns the faults of a rule in one package as they are reported. Of
// those that are mended together, the first of the highest severity stands
// for the rest, at the place to fix if the package holds it.
func Group(faults []Fault) (reported []Fault) {
	faults = slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return f.Withheld })
	groups := make(map[Repair][]*Fault)
	for i, f := range faults {
		groups[f.Repair] = append(groups[f.Repair], &faults[i])
	}
	for _, group := range groups {
		if i := slices.IndexFunc(group, (*Fault).isError); i > 0 {
			lead := group[i]
			copy(group[1:], group[:i])
			group[0] = lead
		}
	}
	for i, f := range faults {
		switch group := groups[f.Repair]; {
		case f.Repair == Repair{}, len(group) < group[0].quorum, len(group) == 1 && f.shared == nil:
			reported = append(reported, f.alone())
		case group[0] != &faults[i]: // it is reported with the first
		case f.shared != nil:
			reported = append(reported, atPlaceToFix(group))
		default:
			reported = append(reported, f.standingFor(group[1:]))
		}
	}
	return reported
}

// StandsAtCause reports whether the fault is reported in a helper even if no other site shares it.
func (f *Fault) StandsAtCause() bool { return f.quorum == 1 && f.shared != nil }

func (f *Fault) isError() bool { return f.Category == string(settings.Error) }

func (f *Fault) alone() Fault {
	d := *f
	d.Related = slices.Concat(d.Related, f.Callers)
	return d
}

func (f *Fault) standingFor(others []*Fault) Fault {
	d := f.alone()
	for _, other := range others {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: other.Pos, End: other.End, Message: "this call has the same fault"})
	}
	more := "the call at " + placesOf(others) + " has the same fault"
	if len(others) > 1 {
		more = "the calls at " + placesOf(others) + " have the same fault"
	}
	d.Message = f.message(f.note + ", and " + more)
	return d
}

// atPlaceToFix reports a group in the helper that its sites share.
func atPlaceToFix(group []*Fault) Fault {
	d := *group[0]
	d.Pos, d.End, d.Related = d.shared.Pos, d.shared.End, nil
	for _, f := range group {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: f.Pos, End: f.End, Message: "this retry has the fault"})
	}
	users := "for the retries at "
	if len(group) == 1 {
		users = "for the retry at "
	}
	d.Message = d.message(users + placesOf(group))
	return d
}

// placesOf lists where the first few of some faults are.
func placesOf(faults []*Fault) string {
	const mostNamed = 3
	var names []string
	for _, f := range faults[:min(len(faults), mostNamed)] {
		names = append(names, f.where.String())
	}
	if more := len(faults) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return evidence.List(names, "and")
}

// message keeps the URLs and names that it quotes from breaking its line or
// steering a terminal.
func (f *Fault) message(note string) string {
	if note != "" {
		note = " (" + note + ")"
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, f.problem+note+"; "+f.remedy)
}
