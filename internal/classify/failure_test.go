package classify_test

import (
	"go/token"
	"testing"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

func TestFailure(t *testing.T) {
	type condition = trace.Condition
	var (
		notOK = statusIs(testLine, token.EQL, 200)
		here  = retry.Place{At: testLine, Pos: testLine, File: "a.go", Line: testLine}
	)
	status := func(n int, gap ...trace.Event) *trace.Trial { return trial(repeats(gap...), n) }
	err := func(conditions ...condition) *trace.Trial { return meeting(trial(repeats()), conditions...) }

	for name, test := range map[string]struct {
		trial *trace.Trial
		want  retry.Failure
	}{
		"any error":              {err(), retry.Failure{}},
		"a timeout":              {err(condition{Class: trace.Timeout}), retry.Failure{Class: trace.Timeout}},
		"the most telling class": {err(condition{Class: trace.Broken}, condition{Class: trace.Particular}), retry.Failure{Class: trace.Broken}},
		"the project's error":    {err(condition{Class: trace.Particular, Own: true}), retry.Failure{Class: trace.Particular, OwnError: true}},
		"a hook decides":         {err(condition{Class: trace.Particular, Hook: true}), retry.Failure{Delegated: true}},
		"a gRPC code": {
			err(condition{Class: trace.Particular, Code: 14, Coded: true, Exact: true, GRPC: "Unavailable"}),
			retry.Failure{Code: "Unavailable", Class: trace.Particular, Test: here, Named: true, Own: true},
		},
		"a status in an SDK's error": {
			err(condition{Class: trace.Particular, Code: 429, Coded: true, Exact: true}),
			retry.Failure{Status: 429, Test: here, Named: true, Own: true},
		},
		"a broad test":  {status(400, notOK), retry.Failure{Status: 400, Test: here, Own: true}},
		"a whole class": {status(503, statusIs(testLine, token.QUO, 5)), retry.Failure{Status: 503, Test: here, Own: true}},
		"a name before a broad test": {
			status(429, statusIs(testLine, token.EQL, 429), statusIs(otherTestLine, token.EQL, 200)),
			retry.Failure{Status: 429, Test: here, Named: true, Own: true},
		},
		"not a test for another status": {
			status(400, notOK, statusIs(otherTestLine, token.EQL, 404)),
			retry.Failure{Status: 400, Test: here, Own: true},
		},
		"a status and a code in the body": {
			meeting(status(400, notOK), condition{Class: trace.Particular, Code: 7042, Coded: true, Exact: true}),
			retry.Failure{Status: 400, Test: here, Own: true, Narrowed: true},
		},
	} {
		if got := onlyPath(t, retrying(test.trial)).Failure; got != test.want {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, test.want)
		}
	}
}

func TestStatusTestInHelper(t *testing.T) {
	test := statusIs(testLine, token.GTR, 499)
	test.At = &trace.Location{Package: "m/api", PackageName: "api", File: "b.go", Line: 40, Func: "IsBad", Code: trace.Project, Caller: line(testLine)}
	got := onlyPath(t, retrying(trial(repeats(test), 500))).Failure
	if got.Own || got.Test.At != testLine || got.Test.String() != "api/b.go:40" {
		t.Errorf("got %+v, want the helper's test, as the site calls it", got)
	}
}
