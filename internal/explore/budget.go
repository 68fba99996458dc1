package explore

import (
	"slices"
	"sync"

	"github.com/retrylint/retrylint/internal/sketch"
)

// This file decides how many steps a site gets, and how deep they take it.

// The budgets of a site, in steps, besides an allowance for its own length.
const (
	shortRound      = 2_000
	discoveryBudget = 10_000
	thoroughBudget  = 8_000
	siteBudget      = 40_000
	mostOperations  = 6
	fewestRounds    = 8   // that it takes to see a success and a path
	mostOwnRounds   = 200 // the rounds of its own code that a site may take, however long it is
)

// studyInDepth follows calls as far as the budget allows. Most loops with
// long rounds are no sites, which shows without following their helpers far.
func (m *machine) studyInDepth(c *candidate) *study {
	shallow := sync.OnceValue(func() *study { return m.study(c, shallowest, discoveryBudget) })
	depths := []int{deepest, deepestRoutine}
	if !c.isCall() {
		switch s := m.study(c, deepest, shortRound); {
		case s.unjudged != tooComplex:
			return s
		case s.budget > 0: // the round is short enough, and its trials are not
			depths = depths[1:]
		default:
			probe := &study{machine: m, candidate: c, stopsAtPath: true}
			if probe.carryOut(shallowest, discoveryBudget); len(probe.d.Paths) == 0 {
				return probe
			}
		}
	}
	for _, depth := range depths {
		switch s := m.study(c, depth, discoveryBudget); {
		case c.onlyWrites():
			return s
		case s.unjudged == tooComplex:
		case c.isCall() && len(s.d.Paths) == 0 && s.isHurried() && len(shallow().d.Paths) > 0:
			return shallow() // its steps have gone on operations far down
		default:
			return s
		}
	}
	return shallow()
}

// study describes a candidate, if its operations can be found in so many steps.
func (m *machine) study(c *candidate, depth, steps int) *study {
	s := &study{machine: m, candidate: c}
	s.carryOut(depth, steps)
	return s
}

func (s *study) carryOut(depth, steps int) {
	s.d = s.blank()
	s.unjudged = s.within(steps+4*s.size(), depth, s.describe)
	if s.budget > 0 && s.steps < 0 {
		s.overruns = append(s.overruns, overrun{s.loop.head, s.oneRound})
	}
}

// An overrun is a study whose trials have used up their budget.
type overrun struct {
	loop     *sketch.Instr
	oneRound int
}

// isLikeOverrun reports whether the study would only spend its budget as an
// earlier one has: it runs the same loop, in rounds that are hardly shorter.
func (s *study) isLikeOverrun() bool {
	return slices.ContainsFunc(s.overruns, func(o overrun) bool { return o.loop == s.loop.head && s.oneRound > o.oneRound*9/10 })
}

func (c *candidate) size() int {
	if c.in != nil && c.in.Kind == sketch.Loop {
		return int(c.in.Target - c.pc)
	}
	return len(c.fn.Code)
}

// isHurried reports whether so much of the budget is spent that only the
// plainest failures are still tried.
func (s *study) isHurried() bool { return s.spent() > thoroughBudget }

func (s *study) spent() int { return s.budget - s.steps }

// mayPass reports whether one more scenario may take the study past so many steps.
func (s *study) mayPass(steps int) bool { return s.spent()+s.dearest > steps }

// hasTriedEnough reports whether the operations that are left go untried.
func (s *study) hasTriedEnough() bool {
	if len(s.d.Paths) > 0 {
		return s.stopsAtPath || s.isHurried()
	}
	return s.isHurried() && s.mayPass(siteBudget/2)
}

// isTooDear reports whether an operation whose success took so many steps leaves
// no room for its failures. A shallower study may do better.
func (s *study) isTooDear(steps int) bool { return s.depth > shallowest && steps > s.budget/5 }

// isBarren reports whether three eighths of the budget have shown no retry. The dearest
// loops are of this sort: daemons that do much, and repeat nothing.
func (q *inquiry) isBarren() bool {
	return len(q.paths)+len(q.d.Paths) == 0 && q.mayPass(q.budget*3/8)
}
