package inventory

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// A route is an operation that a site repeats, with where it goes.
type route struct {
	behavior
	from      *entry // set by targetsOf
	to        destination
	operation string
	isRequest bool // the operation is an HTTP request
	handed    bool // a caller in the site's package makes the request
	key       keyUse

	// call makes the operation. If it is set, its callee may yet name the destination.
	call callSite

	// via are the calls that lead from the site to the operation.
	via []home
}

// routesOf returns the routes of a site in the package of this name.
func routesOf(site *retry.Site, paths []*retry.Path, pkgName string, moreKeys []string) (routes []*route) {
	if site.Form == trace.ClientSetup {
		return nil // its requests are listed where they are sent
	}
	if site.Trace.Wired {
		pkgName = site.Trace.Start.PackageName
	}
	for _, p := range paths {
		// What a helper's callback reaches is listed with each of its callers.
		if !p.Op.Remote || p.Op.Callback {
			continue
		}
		for _, request := range requestsOf(p.Op) {
			r := &route{
				behavior:  behaviorOf(p),
				to:        destination{unnamed, "from package " + pkgName},
				operation: cmp.Or(requestName(request), p.Op.Name),
				isRequest: p.Op.HTTP,
				handed:    request.Caller.IsValid(),
				via:       callsTo(p.Op.Trace.At),
			}
			if len(p.Op.Requests) > 0 {
				protection, _ := known.ProtectionOf(request, moreKeys)
				r.key = keyUses[protection]
			}
			r.aim(p.Op, request)
			routes = append(routes, r)
		}
	}
	return routes
}

// requestsOf returns what an operation sends, which is one blank request if that is
// unknown. Those that callers hand to a helper replace the helper's own, which is any.
func requestsOf(op retry.Operation) []retry.Request {
	switch len(op.Requests) {
	case 0:
		return make([]retry.Request, 1)
	case 1:
		return op.Requests
	}
	return op.Requests[1:]
}

// requestName names a request that a caller hands over, as the operation names any other.
func requestName(r retry.Request) string {
	if !r.Caller.IsValid() || r.Method == "" {
		return ""
	}
	return r.Method + " " + cmp.Or(r.URL.Path(), "request")
}

// aim sets the destination, or the call that may show it.
func (r *route) aim(op retry.Operation, request retry.Request) {
	switch to, ok := hostOf(request.URL); {
	case ok:
		r.to = to
	case op.Trace.SDK != nil:
		r.to = libraryAt(op.Trace.SDK.Path)
	case !op.HTTP: // the library that sends a request says nothing of its host
		at := op.Trace.At
		r.call = callSite{at.Package, at.File, at.Line, at.Column}
	}
}

// callsTo returns the calls that lead to a location, as the homes that they have
// if they hand a request to a retry loop.
func callsTo(l *trace.Location) (calls []home) {
	for l = l.Caller; l != nil; l = l.Caller {
		calls = append(calls, home{l.Package, l.File, l.Line, trace.Through})
	}
	return calls
}

// unreportedSenders returns the calls that hand a request to another package's retry
// loop, and that the rules skip because that package has the finding itself.
func unreportedSenders(others []*retry.Site) (senders []*retry.Site) {
	for _, s := range others {
		helper := s.Trace.Helper
		if s.Form != trace.Through || helper == nil || !helper.Claimed || helper.Start.Code == trace.Here {
			continue
		}
		if slices.ContainsFunc(others, func(caller *retry.Site) bool { return slices.Contains(caller.Trace.Via, s.Pos) }) {
			continue // its callers know more about the request
		}
		sender := classify.Site(s.Trace)
		sender.Paths = slices.DeleteFunc(sender.Paths, func(p *retry.Path) bool { return requestsOf(p.Op)[0].Method == "" })
		senders = append(senders, sender)
	}
	return senders
}

// splitSenders separates the calls that only hand a request to another package's retry
// loop. They are no sites, but they alone may know where that loop's attempts go.
func splitSenders(entries []*entry) (sites, senders []*entry) {
	byHome := make(map[home]*entry)
	passed := make(map[home]bool) // a site further up has the whole story
	for _, e := range entries {
		if e.form == trace.Through {
			senders = append(senders, e)
			continue
		}
		sites, byHome[e.home] = append(sites, e), e
		for _, r := range e.routes {
			for _, call := range r.via {
				passed[call] = passed[call] || r.to.kind != unnamed
			}
		}
	}
	senders = slices.DeleteFunc(senders, func(e *entry) bool {
		return passed[e.home] && !slices.ContainsFunc(e.routes, func(r *route) bool { return r.to.kind != unnamed })
	})
	for _, e := range senders {
		e.limit = limit{}
		for _, r := range e.routes {
			r.passThrough(e.loop, byHome[e.loop.home])
		}
	}
	return sites, senders
}

// A loopRef names the retry loop that a sender hands its request to.
type loopRef struct {
	home     home
	function string
}

// passThrough moves the attempts of a sender's route to the loop that makes them. If
// that is listed, its entry knows how it is set up.
func (r *route) passThrough(loop loopRef, listed *entry) {
	n := nestedSite{name: loop.function, file: loop.home.file, line: loop.home.line, attempts: r.attempts, listed: listed}
	if listed != nil && len(listed.wiredAt) > 0 {
		n.attempts = listed.attempts()
	}
	r.attempts, r.nested = count{value: 1}, slices.Insert(r.nested, 0, n)
}
