package baseline

import (
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
)

// A Survey makes the successor of a baseline from a run. That lists the faults
// of the run, and keeps each old entry unless the run shows its fault to be gone.
type Survey struct {
	old      *Baseline
	coverage *coverage

	found    []entry
	withheld []entry // faults that old accepts, and that -strict or -severity keeps from this run
}

// NewSurvey starts a survey.
func NewSurvey(old *Baseline, run Run) *Survey {
	return &Survey{old: old, coverage: newCoverage(run)}
}

// Add records a package of the run, and its faults.
func (s *Survey) Add(pkg *load.Package, faults finding.Faults) {
	src := sourceOf(pkg)
	for rule, faults := range faults {
		claims, _ := s.old.judge(src, rule, faults)
		for _, c := range claims {
			c.Group = c.inGroup && src.partial() // others of the group may be in other files
			if !c.fault.Withheld {
				s.found = append(s.found, c.entry)
			} else if c.accepted {
				s.withheld = append(s.withheld, c.entry)
			}
		}
	}
	s.coverage.add(visitOf(pkg, src.home, s.coverage.run.Settings))
}

// Baseline returns the new baseline, and how many of its entries are there
// only because the old one had them.
func (s *Survey) Baseline() (_ *Baseline, kept int, _ error) {
	b := &Baseline{modules: s.coverage.modulesWith(s.old)}

	successors := make(map[entry]int)
	for _, e := range slices.Concat(s.found, s.withheld) {
		b.add(e)
		successors[e.line()]++
		if e.Package != load.FileArguments { // as version 1 may have listed it
			e.Package = load.FileArguments
			successors[e.line()]++
		}
	}
	for _, entries := range s.old.entries {
		for _, e := range entries {
			if successors[e.line()] > 0 {
				successors[e.line()]--
				continue
			}
			gone, err := s.coverage.showsGone(e, b.modules)
			if err != nil {
				return nil, 0, err
			}
			if !gone {
				b.add(e)
			}
		}
	}
	return b, b.Len() - len(s.found), nil
}

// line strips an entry of all but the line that it is about.
func (e entry) line() entry {
	e.Hash, e.Strict, e.Group = "", false, false
	return e
}
