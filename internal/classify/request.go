package classify

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file describes requests, and delivers those that a caller hands to a
// retry loop which repeats whatever it is given.

func (o *operation) requestOf(t *trace.Trace, f retry.Failure) (retry.Request, bool) {
	first, second := t.Attempts[0].Request, t.Attempts[1].Request
	// A made-up request tells nothing of a RoundTripper that only hands it on.
	if first == nil || second == nil || first.AnyMethod && !o.site.Form.OwnsPolicy() {
		return retry.Request{}, false
	}
	// A dial that fails closes the body, but reads none of it.
	unsent := f.Status == 0 && f.Class == trace.Unsent
	r := retry.Request{
		Method: first.Method, AnyMethod: first.AnyMethod, URL: retry.URLOf(first.URL), OpenHeaders: first.OpenHeaders,
		Drained: second.Drained && !unsent, Closed: second.Closed, Stream: first.Stream,
		Idempotent: o.Idempotent, ExpectsConflict: o.ExpectsConflict,
	}
	for _, now := range second.Fields {
		field := retry.Field{Name: now.Name, Header: now.Header, Constant: now.Value.Known, Drawn: now.Value.From.Has(origin.Random)}
		if field.Constant {
			field.Value = now.Text
		}
		i := slices.IndexFunc(first.Fields, func(old trace.Field) bool { return old.Name == now.Name && old.Header == now.Header })
		if i >= 0 && first.Fields[i].Value.ID != now.Value.ID && now.Value.From.Has(origin.Random|origin.Clock|origin.Counter) {
			field.Fresh, field.Made = true, o.site.PlaceOf(now.Made)
		}
		r.Fields = append(r.Fields, field)
	}
	return r, true
}

// deliverRequests moves the requests of the calls that only hand one on to the paths of
// their helpers. A call into another package stays a site, unless that package has
// the finding itself. It returns the helpers of which this package has.
func deliverRequests(traced []*trace.Site, sites memo) (claimed []string) {
	passed := map[token.Pos]bool{}
	for _, s := range traced {
		if s.Form == trace.Through && slices.ContainsFunc(sites[s].Paths, hasOwnRequest) {
			for _, call := range s.Via {
				passed[call] = true
			}
		}
	}
	for _, s := range traced {
		if s.Form != trace.Through {
			continue
		}
		call, helper := sites[s], sites[s].Helper
		paths := slices.DeleteFunc(call.Paths, func(p *retry.Path) bool { return !hasOwnRequest(p) || openPath(helper, p) == nil })
		call.Paths, call.Helper, call.Slips = nil, nil, nil
		switch {
		case len(paths) == 0:
			call.Reason = "it adds nothing to what is known of the retry loop that it calls"
		case passed[s.Pos]:
			call.Reason = "its own callers know more about the request"
		case s.Helper.Start.Code == trace.Here && !s.Wired:
			call.Reason = "its request is judged at the retry loop in " + helper.Func
			if deliver(paths, helper, s.Start.Pos) {
				claimed = append(claimed, helper.Func)
			}
		case s.Helper.Claimed:
			call.Reason = "the package of " + helper.Func + " sends such requests itself, and has the finding"
		default:
			for _, p := range paths {
				call.Paths = append(call.Paths, withRequestOf(p, openPath(helper, p), s.Pos))
			}
		}
	}
	slices.Sort(claimed)
	return slices.Compact(claimed)
}

// hasOwnRequest reports whether a call has a say in the request that a path repeats.
func hasOwnRequest(p *retry.Path) bool {
	return len(p.Op.Requests) > 0 && (p.Op.Requests[0].Method != "" || p.Op.Requests[0].Drained || p.Op.Requests[0].Closed)
}

// openPath returns the helper's path that a call's request takes, if the helper
// leaves the method to its callers.
func openPath(helper *retry.Site, p *retry.Path) *retry.Path {
	if helper == nil {
		return nil
	}
	for _, h := range helper.Paths {
		f, g := p.Failure, h.Failure
		isAlike := f.Status == g.Status && f.Class == g.Class && f.Narrowed == g.Narrowed && f.Delegated == g.Delegated
		if isAlike && !h.Cancelled && len(h.Op.Requests) > 0 && h.Op.Requests[0].Method == "" && !h.Op.Requests[0].AnyMethod {
			return h
		}
	}
	return nil
}

// deliver adds the requests of a call to its helper, and reports whether one of them lacks a key.
func deliver(paths []*retry.Path, helper *retry.Site, caller token.Pos) (unkeyed bool) {
	for _, p := range paths {
		h := openPath(helper, p)
		r := withRequestOf(p, h, caller).Op.Requests[0]
		r.Caller = caller
		h.Op.Requests = append(slices.Clip(h.Op.Requests), r)
		protection, _ := known.ProtectionOf(r, nil)
		unkeyed = unkeyed || protection >= known.Unkeyed && !known.HarmlessURL(r.URL, nil)
	}
	return unkeyed
}

// withRequestOf returns a helper's path as a call takes it.
func withRequestOf(call, helper *retry.Path, pos token.Pos) *retry.Path {
	p := *helper
	p.Op, p.Trial, p.Turn, p.Failure.Test = call.Op, call.Trial, pos, retry.Place{}
	r := call.Op.Requests[0]
	r.Drained = r.Drained && !helper.Op.Requests[0].Drained // the helper has that fault with any body
	p.Op.Requests = []retry.Request{r}
	return &p
}
