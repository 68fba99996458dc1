package explore

import (
	"slices"

	"github.com/retrylint/retrylint/internal/scan"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/walk"
)

// A candidate is code that may be a retry site. One with no instruction is a recursion.
type candidate = walk.Goal

// sizeOf counts the instructions of a candidate.
func sizeOf(c *candidate) int {
	if c.In != nil && c.In.Kind == sketch.Loop {
		return int(c.In.Target - c.PC)
	}
	return len(c.Fn.Code)
}

// blank returns the candidate as a site with no traces.
func blank(c *candidate) *site {
	s := &trace.Site{Func: scan.DeclName(c.Fn), Form: trace.Recursion, Exported: c.Fn.Outermost().Exported}
	s.Claimed, s.Yields = slices.Contains(c.Fn.Package().Claimed, s.Func), scan.IsIterator(c.Fn)
	extent := c.Fn.Extent()
	switch {
	case c.In == nil:
	case c.Client != nil:
		s.Form, extent.Pos = trace.ClientSetup, c.In.Extent().Pos
	case c.In.Kind == sketch.Call:
		s.Form, extent = trace.Callback, c.In.Extent()
	case c.In.Mark&sketch.Label != 0:
		s.Form = trace.Goto
	case c.In.X != nil:
		s.Form, extent = trace.Iterator, c.In.Extent()
	default:
		s.Form, extent = trace.ForLoop, c.In.Extent()
	}
	s.Pos, s.End = extent.Pos, extent.End
	return &site{s, c.Fn, c.In}
}

// candidatesIn appends the candidates of a function and its closures. Loops come
// first, since a call may be of a closure that holds one.
func (x *explorer) candidatesIn(fn *sketch.Func, found []*candidate) []*candidate {
	if fn.Recursive && scan.MayGoOn(fn, 0, scan.LastRecursion(fn)) {
		found = append(found, &candidate{Fn: fn})
	}
	for pc := range int32(len(fn.Code)) {
		in := &fn.Code[pc]
		if in.Kind == sketch.Loop && scan.WhyNoCandidate(fn, pc) == "" || in.Kind == sketch.Call && x.mayLeadToLoop(fn, in) {
			found = append(found, &candidate{Fn: fn, In: in, PC: pc})
		}
	}
	for _, closure := range fn.Closures {
		found = x.candidatesIn(closure, found)
	}
	if fn.Parent() == nil {
		rank := map[bool]int{true: 1}
		slices.SortStableFunc(found, func(a, b *candidate) int { return rank[a.IsCall()] - rank[b.IsCall()] })
	}
	return found
}

// appendPassedOver adds the loops of a function that are no candidates.
func appendPassedOver(sites []*trace.Site, fn *sketch.Func) []*trace.Site {
	for pc := range int32(len(fn.Code)) {
		if in := &fn.Code[pc]; in.Kind == sketch.Loop {
			if reason := scan.WhyNoCandidate(fn, pc); reason != "" {
				s := blank(&candidate{Fn: fn, In: in}).Site
				s.Skipped, sites = reason, append(sites, s)
			}
		}
	}
	for _, closure := range fn.Closures {
		sites = appendPassedOver(sites, closure)
	}
	return sites
}
