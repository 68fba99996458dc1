package classify_test

import (
	"go/token"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

func TestAdvice(t *testing.T) {
	const advised, seconds = trace.AdvisedWait, time.Duration(trace.AdvisedWait / time.Second)
	note := func(kind trace.Kind, header string) trace.Event {
		return trace.Event{Kind: kind, At: line(adviceLine), Text: header}
	}
	var (
		limited = statusIs(testLine, token.EQL, 429)
		read    = note(trace.ReadAdvice, "Retry-After")
		obey    = sleep(advised, origin.Advice)
		backOff = sleep(time.Second, 0)
		unseen  = trace.Event{Kind: trace.Wait, Wait: trace.Opaque, At: line(waitLine)}
	)
	for name, test := range map[string]struct {
		gap   events
		dated *trace.Trace
		want  retry.AdviceUse
	}{
		"not read":                {gap: events{backOff}, want: retry.Unread},
		"read in vain":            {gap: events{read, backOff}, want: retry.Dropped},
		"waited for":              {gap: events{read, obey}, want: retry.Obeyed},
		"a delay in the body":     {gap: events{sleep(time.Second, origin.Failure)}, want: retry.Obeyed},
		"with no unit":            {gap: events{read, sleep(seconds, origin.Advice)}, want: retry.AsNanoseconds},
		"in the wrong unit":       {gap: events{read, sleep(seconds*time.Millisecond, origin.Advice)}, want: retry.AsMilliseconds},
		"in the unit that it has": {gap: events{note(trace.ReadAdvice, "Retry-After-Ms"), sleep(seconds*time.Millisecond, origin.Advice)}, want: retry.Obeyed},
		"parsed as a duration":    {gap: events{read, note(trace.Unparsed, ""), backOff}, want: retry.Unparsed},
		"by a wrong name":         {gap: events{note(trace.MissAdvice, "retry-after"), backOff}, want: retry.Misspelled},
		"handed to what may wait": {gap: events{note(trace.HandOn, ""), unseen}, want: retry.HandedOn},
		"handed to what cannot":   {gap: events{note(trace.HandOn, ""), backOff}, want: retry.Unread},
		"a date is waited for":    {gap: events{read, obey}, dated: repeats(read, obey), want: retry.Obeyed},
		"a date gives up":         {gap: events{read, obey}, dated: leaves(), want: retry.Obeyed},
		"a date backs off":        {gap: events{read, obey}, dated: repeats(read, backOff), want: retry.DateBacksOff},
		"a date waits zero":       {gap: events{read, obey}, dated: repeats(read, sleep(0, 0)), want: retry.DateWaitsZero},
	} {
		failure := trial(repeats(append(events{limited}, test.gap...)...), 429)
		failure.Dated = test.dated
		if got := onlyPath(t, retrying(failure)).Advice.Use; got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// A path on which the server gave no advice is not to blame, if another of its status obeys.
func TestAdviceIsSharedWithinAStatus(t *testing.T) {
	broad := statusIs(testLine, token.GTR, 399)
	obeying := meeting(trial(repeats(broad, sleep(time.Second, origin.Failure)), 429), trace.Condition{Class: trace.Particular})
	paths := classify.Site(retrying(trial(repeats(broad), 429, 503), obeying)).Paths
	want := map[int]retry.AdviceUse{429: retry.Obeyed, 503: retry.Unread}
	if len(paths) != 3 {
		t.Fatalf("got %d paths, want 3", len(paths))
	}
	for _, p := range paths {
		if p.Advice.Use != want[p.Failure.Status] {
			t.Errorf("%d: got %v, want %v", p.Failure.Status, p.Advice.Use, want[p.Failure.Status])
		}
	}
}
