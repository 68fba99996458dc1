// Package classify draws conclusions from traces: whether code retries, after
// which failures, how long it waits and what ends it. All of it is a pure
// function of the traces.
package classify

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// A Result holds the conclusions about one package, in source order.
type Result struct {
	// Sites are for the rules to judge. Others are the remaining loops and
	// candidates, each with the reason why it is no site.
	Sites, Others []*retry.Site

	// Claimed names the helpers through which the package itself sends a POST with no key.
	Claimed []string

	// Retrying names the declarations whose sites an importer may call or wire up.
	Retrying []string

	// Relaying names those of them that repeat requests of whatever method they are handed.
	Relaying []string
}

// Package classifies the traces of a package.
func Package(traced []*trace.Site) Result {
	var result Result
	sites := make(memo)
	for _, s := range traced {
		sites.of(s)
	}
	settleLocality(traced, sites)
	result.Claimed = deliverRequests(traced, sites)
	for _, s := range traced {
		if site := sites[s]; len(site.Paths) > 0 || len(site.Slips) > 0 || len(site.Endings.Repeats) > 0 || site.Unjudged != "" {
			result.Sites = append(result.Sites, site)
		} else {
			result.Others = append(result.Others, site)
		}
		if mattersToImporters(sites[s]) {
			result.Retrying = append(result.Retrying, s.Func)
			if s.RelaysRequests() {
				result.Relaying = append(result.Relaying, s.Func)
			}
		}
	}
	slices.Sort(result.Retrying)
	result.Retrying = slices.Compact(result.Retrying)
	return result
}

// mattersToImporters reports whether another package can learn more of a site, or has to
// know of it. A daemon whose operation is in sight has been judged once and for all.
func mattersToImporters(site *retry.Site) bool {
	has := func(test func(*trace.Operation) bool) bool { return slices.ContainsFunc(site.Trace.Operations, test) }
	switch {
	case site.Trace.Wired:
		return false
	case site.Unjudged != "", len(site.Slips) > 0, has(func(op *trace.Operation) bool { return op.Callback }):
		return true
	case site.Kind == retry.Loop:
		return !has(func(op *trace.Operation) bool { return op.Reach == trace.Remote })
	}
	return len(site.Paths) > 0
}

// A memo classifies each site once, also where it is the helper of others.
type memo map[*trace.Site]*retry.Site

func (m memo) of(s *trace.Site) *retry.Site {
	if m[s] == nil {
		m[s] = Site(s)
		if s.Helper != nil {
			m[s].Helper = m.of(s.Helper)
		}
	}
	return m[s]
}

// Site classifies one site, apart from its helper and its callers.
func Site(s *trace.Site) *retry.Site {
	site := &retry.Site{
		Form: s.Form, Kind: retry.Other, Pos: s.Pos, End: s.End, Func: s.Func, Library: s.Library,
		Unjudged: s.Unjudged, Reason: s.Skipped, Trace: s,
	}
	if s.Form == trace.Callback {
		site.Loop = site.PlaceOf(s.Loop)
	}
	if s.Wired {
		site.Home = site.PlaceOf(s.Start)
	}
	for _, slip := range s.Slips {
		site.Slips = append(site.Slips, slipAt(site, &slip))
	}
	for _, o := range classified(site) {
		kind := o.kind
		if kind == retry.Other {
			o.dismiss(o.Success, o.reason)
			o.addRepeatedSuccess()
			continue
		}
		paths := o.paths()
		if len(paths) > 0 && (len(site.Paths) == 0 || kind == retry.Loop || kind == retry.Poll && site.Kind != retry.Loop) {
			site.Kind = kind
		}
		site.Paths = append(site.Paths, paths...)
		o.addEndings(paths)
	}
	return site
}

// classified returns the operations of a site with their kinds. A call of a helper whose
// success ends the site does so even if the success of some of its steps alone does not.
func classified(site *retry.Site) (ops []*operation) {
	ending := map[*trace.Location]bool{}
	for _, op := range site.Trace.Operations {
		o := &operation{Operation: op, site: site}
		if o.kind, o.reason = o.classify(); o.kind == retry.Retry && op.At.OwnCall() != nil {
			ending[op.At.OwnCall()] = true
		}
		ops = append(ops, o)
	}
	for _, o := range ops {
		if o.kind != retry.Other && ending[o.At.OwnCall()] {
			o.kind = retry.Retry
		}
	}
	return ops
}

// An operation is one of a site's operations, while it is being classified.
type operation struct {
	*trace.Operation
	site   *retry.Site
	kind   retry.Kind
	reason string // why it is Other
}

// dismiss records why a trial shows no retry.
func (o *operation) dismiss(t *trace.Trial, reason string) {
	o.site.Dismissed = append(o.site.Dismissed, retry.Dismissal{Op: o.Operation, Trial: t, Reason: reason})
}

// settleLocality takes the callback of an unexported helper for local if no call
// is seen to hand it a remote one, and either some call is seen or the callback
// is of one particular use.
func settleLocality(traced []*trace.Site, sites memo) {
	used, usedRemotely := map[*trace.Site]bool{}, map[*trace.Site]bool{}
	for _, s := range traced {
		if paths := sites[s].Paths; s.Form == trace.Callback && len(paths) > 0 {
			used[s.Helper] = true
			if s.Skipped != "" || slices.ContainsFunc(paths, func(p *retry.Path) bool { return p.Op.Remote }) {
				usedRemotely[s.Helper] = true
			}
		}
	}
	for _, s := range traced {
		isGeneric := slices.ContainsFunc(s.Operations, func(op *trace.Operation) bool { return op.Callback && (used[s] || op.TakesData) })
		if !isGeneric || usedRemotely[s] || token.IsExported(s.Func[strings.LastIndexByte(s.Func, '.')+1:]) {
			continue
		}
		for _, p := range sites[s].Paths {
			p.Op.Remote = p.Op.Remote && !p.Op.Assumed
		}
	}
}
