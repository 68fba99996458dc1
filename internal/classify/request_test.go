package classify_test

import (
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// sending has the attempts of a run send these requests, and then the last one again.
func sending(t *trace.Trace, requests ...trace.Request) *trace.Trace {
	for i := range t.Attempts {
		t.Attempts[i].Request = &requests[min(i, len(requests)-1)]
	}
	return t
}

func TestOperation(t *testing.T) {
	const host = "https://shop.example"
	for _, test := range []struct {
		method, url string
		statusOnly  bool
		name        string
		probe       bool
	}{
		{method: "POST", url: host + "/orders", name: "POST /orders"},
		{method: "POST", url: host + "/healthz", statusOnly: true, name: "POST /healthz"},
		{method: "GET", url: host + "/healthz", name: "GET /healthz", probe: true},
		{method: "GET", url: "…", statusOnly: true, name: "GET request", probe: true},
		{method: "GET", url: "…", name: "GET request"},
		{url: host + "/orders", name: "HTTP request"},
	} {
		site := retrying(trial(sending(repeats(), trace.Request{Method: test.method, URL: test.url})))
		got := onlyPath(t, with(site, func(op *trace.Operation) { op.HTTP, op.StatusOnly = true, test.statusOnly })).Op
		if got.Name != test.name || got.Probe != test.probe {
			t.Errorf("%+v: got %q and probe %t", test, got.Name, got.Probe)
		}
	}
}

func TestFields(t *testing.T) {
	key := func(v trace.Value) trace.Request {
		return trace.Request{Method: "POST", Fields: []trace.Field{{Name: "Idempotency-Key", Header: true, Value: v, Text: "abc"}}}
	}
	for name, test := range map[string]struct {
		first, second trace.Value
		fresh         bool
		constant      string
	}{
		"drawn once":        {first: trace.Value{ID: 1, From: origin.Random}, second: trace.Value{ID: 1, From: origin.Random}},
		"drawn anew":        {first: trace.Value{ID: 1, From: origin.Random}, second: trace.Value{ID: 2, From: origin.Random}, fresh: true},
		"from the clock":    {first: trace.Value{ID: 1, From: origin.Clock}, second: trace.Value{ID: 2, From: origin.Clock}, fresh: true},
		"from out of sight": {first: trace.Value{ID: 1, From: origin.Unseen}, second: trace.Value{ID: 2, From: origin.Unseen}},
		"a constant":        {first: trace.Value{ID: 1, Known: true}, second: trace.Value{ID: 1, Known: true}, constant: "abc"},
	} {
		got := onlyPath(t, retrying(trial(sending(repeats(), key(test.first), key(test.second))))).Op.Requests[0].Fields[0]
		if got.Fresh != test.fresh || got.Value != test.constant {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDrainedBody(t *testing.T) {
	for class, want := range map[trace.Class]bool{trace.Broken: true, trace.Timeout: true, trace.Unsent: false} {
		run := sending(repeats(), trace.Request{Method: "PUT"}, trace.Request{Method: "PUT", Drained: true})
		if got := onlyPath(t, retrying(meeting(trial(run), trace.Condition{Class: class}))).Op.Requests[0].Drained; got != want {
			t.Errorf("class %v: got drained %t, want %t", class, got, want)
		}
	}
}

// A request that is handed to a helper is judged once: at the helper if its package
// sends such a one, and otherwise at the call.
func TestRequestThroughHelper(t *testing.T) {
	post := trace.Request{Method: "POST", URL: "https://shop.example/orders"}
	keyed := post
	keyed.Fields = []trace.Field{{Name: "Idempotency-Key", Header: true}}

	for name, test := range map[string]struct {
		request           trace.Request
		imported, claimed bool
		judgedAt          string
		claims            []string
	}{
		"in its own package":        {request: post, judgedAt: "helper", claims: []string{"helper"}},
		"with a key":                {request: keyed, judgedAt: "helper"},
		"of an unknown method":      {},
		"in another package":        {request: post, imported: true, judgedAt: "call"},
		"in one that has a finding": {request: post, imported: true, claimed: true},
	} {
		helper, call := retrying(trial(sending(repeats(), trace.Request{}))), retrying(trial(sending(repeats(), test.request)))
		helper.Func, helper.Claimed = "helper", test.claimed
		call.Func, call.Form, call.Helper = "call", trace.Through, helper
		traced := []*trace.Site{helper, call}
		if test.imported {
			helper.Start, traced = &trace.Location{Package: "m/api", Code: trace.Project}, traced[1:]
		}

		result, judgedAt := classify.Package(traced), ""
		for _, site := range result.Sites {
			if slices.ContainsFunc(site.Paths[0].Op.Requests, func(r retry.Request) bool { return r.Method == "POST" }) {
				judgedAt += site.Func
			}
		}
		if judgedAt != test.judgedAt || !slices.Equal(result.Claimed, test.claims) {
			t.Errorf("%s: it is judged at %q with claims %v, want %q and %v", name, judgedAt, result.Claimed, test.judgedAt, test.claims)
		}
	}
}
