package baseline

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/report"
)

// A claim is a line of today's code that needs an entry: a fault's own, or
// that of one of its callers.
type claim struct {
	entry
	fault    *report.Fault
	call     analysis.RelatedInformation
	accepted bool
	inGroup  bool // an entry with Group accepts it
}

// A likeness says what must be equal, beside the function, for an entry to
// serve a claim.
type likeness struct{ code, strict bool }

// likenesses go from the closest to the loosest. A function may thus have as
// many faults as there are entries for it, and if it has more, those that read
// as they did are taken for the old.
var likenesses = []likeness{{code: true, strict: true}, {code: true}, {strict: true}, {}}

func (l likeness) key(e entry) entry {
	key := entry{Func: e.Func, Caller: e.Caller, Strict: l.strict && e.Strict}
	if l.code {
		key.Code = e.Code
	}
	return key
}

// A group is the faults that are mended together, or else a single one.
type group struct {
	repair report.Repair
	single *report.Fault
}

func (c *claim) group() group {
	if c.fault.Repair == (report.Repair{}) {
		return group{single: c.fault}
	}
	return group{repair: c.fault.Repair}
}

// settle marks the claims that the entries accept, and tells which of the entries
// that takes. All are of one scope.
func settle(claims []claim, entries []entry) (used []bool) {
	used = make([]bool, len(entries))
	whole := make(map[group]bool) // accepted by an entry of version 1
	for _, l := range likenesses {
		free := make(map[entry][]int)
		for i, e := range entries {
			if !used[i] {
				free[l.key(e)] = append(free[l.key(e)], i)
			}
		}
		for i := range claims {
			c := &claims[i]
			key := l.key(c.entry)
			if c.accepted || len(free[key]) == 0 {
				continue
			}
			if whole[c.group()] && !l.code {
				continue // it needs no entry, and another line may
			}
			first := free[key][0]
			e := entries[first]
			if c.fault.Withheld && c.Strict && !e.Strict && !e.Group {
				continue // that entry was written for a graver fault
			}
			c.accepted, used[first], free[key] = true, true, free[key][1:]
			if e.Group {
				whole[c.group()] = true
			}
		}
	}
	for i := range claims {
		if c := &claims[i]; whole[c.group()] {
			c.accepted, c.inGroup = true, true
		}
	}
	return used
}

// unaccepted returns the faults with a claim that is not accepted, each with
// only the callers that are not.
func unaccepted(claims []claim) (faults []report.Fault) {
	var last *report.Fault
	for _, c := range claims {
		if c.accepted {
			continue
		}
		if c.fault != last {
			last = c.fault
			faults = append(faults, *last)
			faults[len(faults)-1].Callers = nil
		}
		if f := &faults[len(faults)-1]; c.Caller {
			f.Callers = append(f.Callers, c.call)
		}
	}
	return faults
}
