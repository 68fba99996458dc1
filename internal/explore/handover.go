package explore

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file describes requests, and follows those that a caller hands to a
// retry loop which repeats whatever it is given.

func (q *inquiry) requestOf(t *trial) (retry.Request, bool) {
	first, second := t.attempts[0].sent, t.attempts[1].sent
	if first == nil || second == nil {
		return retry.Request{}, false
	}
	// A dial that fails closes the body, but reads none of it.
	unsent := t.status == 0 && classOf(t.traits) == retry.Unsent
	if q.request == nil {
		q.request = &retry.Request{Idempotent: q.op.isIdempotent(), ExpectsConflict: namesConflict(q.fn.Outermost())}
	}
	r := *q.request
	r.URL, r.AnyMethod, r.OpenHeaders = retry.URLOf(visible(first.url)), first.method == anyMethod, first.openHeaders
	r.Drained, r.Closed = second.drained && !unsent, second.closed
	if first.method.known && !r.AnyMethod {
		r.Method = first.method.text
	}
	fields := func(before, after []part, header bool) {
		for _, p := range after {
			field := retry.Field{Name: p.name, Header: header}
			if v := p.value; v != nil && v.kind == text && v.known {
				field.Constant, field.Value = true, v.text
			}
			i := slices.IndexFunc(before, func(old part) bool { return old.name == p.name })
			if v := p.value; v != nil && i >= 0 && before[i].value != nil && before[i].value.sym != v.sym && v.from.has(fromRandom|fromClock|fromCounter) {
				if field.Fresh = true; v.made() != nil {
					field.Made = q.place(*v.made())
				}
			}
			r.Fields = append(r.Fields, field)
		}
	}
	fields(first.headers, second.headers, true)
	fields(first.parts, second.parts, false)
	return r, true
}

func (op *operation) isIdempotent() bool {
	for fr, in := op.frame, op.in; fr != nil; fr, in = fr.caller, fr.call {
		if fr.fn.Outermost().Idempotent || in != nil && in.Mark&sketch.Idempotent != 0 {
			return true
		}
	}
	return false
}

// namesConflict reports whether fn or a closure in it mentions status 409.
func namesConflict(fn *sketch.Func) bool {
	for i := range fn.Code {
		for e := range fn.Code[i].Exprs() {
			if e.Op == sketch.Int && e.N == http.StatusConflict {
				return true
			}
		}
	}
	return slices.ContainsFunc(fn.Closures, namesConflict)
}

// A handOver is a call that hands a request to a site further down.
type handOver struct {
	call   *description // as a site of its own, should it need to be one
	helper *description
	paths  []int           // of the helper, one for each path of the call
	via    []*sketch.Instr // the calls between the two
}

// handOver sends the candidate's request down each path of its helper.
func (s *study) handOver(ops []*operation) {
	helper := s.helperOf(s.loop)
	if helper == nil || s.fn.Package() != s.own || !s.fn.Outermost().Traits.Has(sketch.Writes) {
		return
	}
	h := &handOver{call: s.candidate.blank(), helper: helper}
	h.call.Form, h.call.Kind, h.call.Library = retry.Through, helper.Kind, helper.Library
	for fr := s.loop.frame; fr != nil && fr.caller != s.frame; fr = fr.caller {
		h.via = append(h.via, fr.call)
	}
	var tried []retry.Failure
	for i, route := range helper.routes {
		path := helper.Paths[i]
		j := slices.IndexFunc(ops, func(op *operation) bool { return op.in == route.op })
		if j < 0 || len(path.Op.Requests) == 0 || path.Op.Requests[0].Method != "" || path.Op.Requests[0].AnyMethod || path.Cancelled {
			continue
		}
		// Statuses of one hundred that a site treats alike need one trial.
		kind := retry.Failure{Status: path.Failure.Status / 100, Class: path.Failure.Class, Named: path.Failure.Status == http.StatusTooManyRequests, Delegated: path.Failure.Delegated, Own: path.Corrective}
		if slices.Contains(tried, kind) {
			continue
		}
		tried = append(tried, kind)
		q := &inquiry{study: s, op: ops[j]}
		t := q.try(route.scenario, false, 2)
		if len(t.attempts) > 0 && t.attempts[0].sent != nil && !t.attempts[0].sent.method.known && !t.attempts[0].sent.method.from.has(isEither) {
			return
		}
		if !t.goesRound() {
			continue
		}
		if r, ok := q.requestOf(t); ok {
			r.Drained = r.Drained && !path.Op.Requests[0].Drained // the helper has that fault with any body
			own := *path
			own.Op = retry.Operation{Name: q.op.name(t.attempts[0].sent), Place: s.place(q.op.at()), Remote: true, HTTP: true, Requests: []retry.Request{r}}
			own.Turn, own.Failure.Test = s.d.Pos, retry.Place{}
			h.call.Paths, h.paths = append(h.call.Paths, &own), append(h.paths, i)
		}
	}
	if len(h.paths) > 0 {
		s.handOvers = append(s.handOvers, h)
	}
}

// deliverRequests adds the requests that have been handed over to their sites,
// and returns a site for each that goes to another package.
func (x *explorer) deliverRequests() (sites []*retry.Site) {
	passed := map[*sketch.Instr]bool{}
	for _, h := range x.handOvers {
		for _, in := range h.via {
			passed[in] = true
		}
	}
	for _, h := range x.handOvers {
		decl := h.helper.fn.Outermost()
		switch {
		case passed[h.call.in]:
			// Its own callers know more about the request.
		case decl.Package() == x.own:
			for i, p := range h.call.Paths {
				r := p.Op.Requests[0]
				r.Caller = h.call.in.At.Pos()
				op := &h.helper.Paths[h.paths[i]].Op
				op.Requests = append(op.Requests, r)
				decl.Claimed = decl.Claimed || r.Method == http.MethodPost || r.Method == http.MethodPatch
			}
		case !decl.Claimed:
			sites = append(sites, h.call.Site)
		}
	}
	return sites
}
