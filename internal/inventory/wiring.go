package inventory

import (
	"reflect"
	"slices"

	"github.com/retrylint/retrylint/internal/trace"
)

// A home says where the code of a site is, in terms that all packages share.
type home struct {
	pkg, file string
	line      int
	form      trace.Form
}

func homeOf(s *trace.Site) home {
	if s.Start == nil {
		return home{}
	}
	return home{s.Start.Package, s.Start.File, s.Start.Line, s.Form}
}

// applyWirings puts what the calls that set a site up know of it in the place of what
// its own package does. A wiring whose site is not listed stays only for its findings,
// or for its routes if it is a sender.
func applyWirings(entries []*entry) (sites []*entry) {
	var wirings []*entry
	byHome := make(map[home]*entry)
	for _, e := range entries {
		if len(e.wiredAt) > 0 {
			wirings = append(wirings, e)
		} else {
			sites, byHome[e.home] = append(sites, e), e
		}
	}
	slices.SortStableFunc(wirings, func(a, b *entry) int { return a.position.compare(b.position) })
	bySite := make(map[*entry][]*entry)
	for _, wiring := range wirings {
		if site := byHome[wiring.home]; site != nil {
			bySite[site] = append(bySite[site], wiring)
		} else if len(wiring.findings) > 0 || wiring.form == trace.Through {
			sites = append(sites, wiring)
		}
	}
	for site, wirings := range bySite {
		site.wire(wirings)
	}
	return sites
}

// wire describes a site by the ways in which it is set up, and notes those that tell something new.
func (e *entry) wire(wirings []*entry) {
	var policies []*policy
	var routes []*route
	e.retryAfter, e.key, e.unjudged = noAdvice, noKeyNeeded, ""
	for _, wiring := range wirings {
		behavesAlike := func(p, q *policy) bool { return reflect.DeepEqual(p.behavior, q.behavior) }
		if !slices.EqualFunc(e.policies, wiring.policies, behavesAlike) {
			e.wiredAt = appendNew(e.wiredAt, wiring.position)
		}
		if wiring.countLine != e.countLine {
			e.limit = limit{} // something else may end the attempts here
		}
		policies = append(policies, wiring.policies...)
		routes = append(routes, wiring.routes...)
		e.retryAfter, e.key = max(e.retryAfter, wiring.retryAfter), max(e.key, wiring.key)
		e.findings = append(e.findings, wiring.findings...)
	}
	e.policies = grouped(policies)

	// No wiring sees the requests that the site's own package hands to it.
	for _, r := range e.routes {
		if r.handed {
			r.attempts = e.attempts()
			routes = append(routes, r)
		}
	}
	e.routes = routes
}
