package classify_test

import (
	"go/token"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

func TestKind(t *testing.T) {
	var (
		done    = undecided(testLine, trace.Test, origin.Answer)
		counted = undecided(loopLine, trace.Limit, origin.Counter)
		ok      = errIsNil(true)
		tick    = trace.Event{Kind: trace.Wait, Wait: trace.Timer, At: line(waitLine)}
	)
	stopped := ending(rounds())
	stopped.Exits[0].Cause = &trace.Event{At: line(testLine), Value: trace.Value{Shape: trace.Done}, Ways: trace.WhenTrue}
	for name, test := range map[string]struct {
		success *trace.Trace
		want    retry.Kind
	}{
		"success leaves":                       {leaves(), retry.Retry},
		"a header asks for another attempt":    {until(undecided(testLine, trace.Test, origin.Answer|origin.Header), ok), retry.Retry},
		"a caller's function judges an answer": {until(undecided(testLine, trace.Verdict, origin.Answer), ok), retry.Retry},
		"the answer says not yet":              {until(done, ok), retry.Poll},
		"the answer names the next page":       {changing(until(done, ok), origin.Answer), retry.Paging},
		"a count of chunks":                    {changing(until(counted, ok), origin.Counter), retry.Paging},
		"a cursor that moves at each tick":     {changing(until(done, ok, tick), origin.Answer), retry.Loop},
		"success repeats for ever":             {repeats(ok), retry.Loop},
		"only a signal to stop leaves":         {stopped, retry.Loop},
		"a set number of the same calls":       {until(counted, ok), retry.Other},
		"success never gets there":             {new(trace.Trace), retry.Other},
	} {
		site := classify.Site(loop(test.success, trial(repeats(errIsNil(false)))))
		if site.Kind != test.want {
			t.Errorf("%s: got %v, want %v; dismissed: %v", name, site.Kind, test.want, site.Dismissed)
		}
	}
}

// Whatever is no retry has a reason, for "retrylint why" to give.
func TestNoRetry(t *testing.T) {
	failed := errIsNil(false)
	take := trace.Event{Kind: trace.Take, At: line(testLine)}
	isLocal := func(op *trace.Operation) { op.Reach = trace.Local }
	takesNext := func(op *trace.Operation) { op.TakesNext = true }
	for _, test := range []struct {
		reason string // a part of it
		site   *trace.Site
	}{
		{"not repeated", retrying(trial(leaves()))},
		{"status is not looked at", retrying(trial(repeats(), 500))},
		{"interrupted", retrying(meeting(trial(repeats()), trace.Condition{Class: trace.Interrupted}))},
		{"new item", retrying(trial(repeats(take)))},
		{"new item", retrying(trial(changing(repeats(), origin.Counter)))},
		{"other inputs", retrying(trial(changing(repeats(), origin.Setting)))},
		{"bad item", with(retrying(trial(repeats())), takesNext)},
		{"another name", with(retrying(trial(changing(repeats(), origin.Random|origin.Unseen))), isLocal)},
		{"polls", retrying(trial(sending(repeats(statusIs(testLine, token.EQL, 202)), trace.Request{Method: "GET"}), 202))},
		{"local work", with(loop(repeats(), trial(repeats(failed))), isLocal)},
		{"as it treats success", loop(repeats(), trial(repeats()))},
		{"for an answer", loop(repeats(), trial(changing(repeats(failed), origin.Failure)))},
	} {
		result := classify.Package([]*trace.Site{test.site})
		if len(result.Sites) > 0 {
			t.Errorf("%s: it is taken for a site", test.reason)
			continue
		}
		if got := result.Others[0].Dismissed; len(got) != 1 || !strings.Contains(got[0].Reason, test.reason) {
			t.Errorf("got %v, want a reason with %q", got, test.reason)
		}
	}
}

func TestCorrective(t *testing.T) {
	var (
		write  = trace.Event{Kind: trace.Write, At: line(otherTestLine)}
		count  = trace.Event{Kind: trace.Write, At: line(otherTestLine), Value: trace.Value{Shape: trace.Number}}
		call   = trace.Event{Kind: trace.Call, At: line(otherTestLine)}
		pick   = trace.Event{Kind: trace.Pick, At: line(otherTestLine)}
		status = func(n int, then trace.Event) *trace.Trial {
			return trial(repeats(statusIs(testLine, token.EQL, n), then), n)
		}
	)
	for name, test := range map[string]struct {
		failure             *trace.Trial
		corrective, rereads bool
	}{
		"nothing changes":                {failure: trial(repeats())},
		"another server":                 {failure: trial(repeats(pick)), corrective: true},
		"the failure names the next try": {failure: trial(changing(repeats(), origin.Failure)), corrective: true},
		"it connects again":              {failure: trial(repeats(call)), corrective: true},
		"a write after a 401":            {failure: status(401, write), corrective: true},
		"a count after a 403":            {failure: status(403, count)},
		"a write after a 429":            {failure: status(429, write)},
		"a write after a 500":            {failure: status(500, write)},
		"a fresh read":                   {failure: trial(changing(repeats(), origin.Answer)), rereads: true},
	} {
		if p := onlyPath(t, retrying(test.failure)); p.Corrective != test.corrective || p.Rereads != test.rereads {
			t.Errorf("%s: got corrective %t and rereads %t", name, p.Corrective, p.Rereads)
		}
	}
}
