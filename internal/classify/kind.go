package classify

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file tells retries from the other code that repeats.

// classify tells what the site does when the operation succeeds. For Other it gives the reason.
func (o *operation) classify() (retry.Kind, string) {
	t := o.Success.Real
	switch {
	case len(t.Attempts) == 0:
		return retry.Other, "it is not reached while all else succeeds"
	case !t.Repeats() && t.Ended && finishes(t):
		return retry.Retry, ""
	}
	advances := t.Repeats() && o.changeAt(t, 1).Some
	ending := o.endingTests(t, advances)
	answerEnds := len(ending) > 0
	switch {
	case answerEnds && !advances && o.isJudged(t, ending):
		return retry.Retry, ""
	case o.Reach == trace.Local:
		return retry.Other, "it is local work, which is also repeated after success"
	case advances && answerEnds && !slices.ContainsFunc(firstGap(t), isTick):
		return retry.Paging, ""
	case answerEnds && !advances && t.Repeats():
		return retry.Poll, ""
	case answerEnds || !slices.ContainsFunc(o.endingForks(o.Success.Free), o.countsEveryRound):
		return retry.Loop, ""
	case advances:
		return retry.Paging, ""
	}
	return retry.Other, "it is run a set number of times, whatever comes of it"
}

// finishes reports whether the site leaves after an attempt, and not for being stopped.
func finishes(t *trace.Trace) bool {
	return slices.ContainsFunc(t.Exits, func(e trace.Exit) bool {
		stopped := e.Cause != nil && e.Cause.Value.Shape == trace.Done && e.Cause.Ways == trace.WhenTrue
		return e.After > 0 && !stopped
	})
}

// endingTests returns the tests by which a good answer may end the site.
func (o *operation) endingTests(t *trace.Trace, advances bool) (tests []trace.Event) {
	testsAnswer := func(e trace.Event) bool {
		return e.Value.From.Has(origin.Answer) && (advances || !e.Value.From.Has(origin.Counter))
	}
	for _, exit := range t.Exits {
		if exit.Cause != nil && testsAnswer(*exit.Cause) {
			tests = append(tests, *exit.Cause)
		}
	}
	// The ways out may have met, and forgotten why they leave.
	if !o.site.Form.IsCall() && t.Repeats() && finishes(t) {
		tests = append(tests, filter(forks(firstGap(t)), func(e trace.Event) bool { return steers(e) && testsAnswer(e) && e.At.Own })...)
	}
	return tests
}

// isJudged reports whether a good answer is repeated only if it is taken for a failure:
// by a function that callers set, by the operation's own verdict, or for a header.
func (o *operation) isJudged(t *trace.Trace, ending []trace.Event) bool {
	if o.Hook && o.Judges {
		return true
	}
	isVerdict := func(e trace.Event) bool {
		return e.Value.Shape == trace.Verdict && e.Value.From.Has(origin.Answer) && steers(e)
	}
	readsBody := func(e trace.Event) bool { return !e.Value.From.Has(origin.Header) }
	return t.Repeats() && (slices.ContainsFunc(forks(firstGap(t)), isVerdict) || !slices.ContainsFunc(ending, readsBody))
}

func isTick(e trace.Event) bool {
	return e.Kind == trace.Wait && (e.Wait == trace.Timer || e.Wait == trace.Tick || e.Wait == trace.Signal)
}

// countsEveryRound reports whether a test is of a count that nothing sets back.
func (o *operation) countsEveryRound(test trace.Event) bool {
	loop := o.site.Trace.Loop
	inHeader := test.At.Caller == loop.Caller && test.At.Line == loop.Line
	return boundOf(test.Value).Kind == retry.Counted && (inHeader || !test.Value.From.Has(origin.Cap))
}

// changeAt returns how attempt i+1 differs from the one before, which it also does by
// taking up a new item.
func (o *operation) changeAt(t *trace.Trace, i int) trace.Change {
	if o.takesItem(t.Attempts[i].Before) {
		return trace.Change{From: origin.Item, Some: true}
	}
	return t.Attempts[i].Change
}

func (o *operation) takesItem(events []trace.Event) bool {
	return slices.ContainsFunc(events, func(e trace.Event) bool {
		// In a recursion, and in code that goes on after success too, it is enough that it may.
		return e.Kind == trace.Take && (!e.Maybe || o.kind != retry.Retry || o.site.Form == trace.Recursion) && !e.Inner && !o.isWorkings(e)
	})
}

// A relation is that of an attempt to the one before.
type relation uint8

const (
	same      relation = iota
	corrected          // the same work, done in another way
	reread             // the same work, on a fresh answer of another operation
	newWork
)

func relationOf(c trace.Change) relation {
	switch {
	case !c.Some:
		return same
	case c.From.Has(origin.Pick):
		return corrected
	case c.From.Has(origin.Item), c.From.Has(origin.Counter) && !c.From.Has(origin.Answer|origin.Failure):
		return newWork
	case c.From.Has(origin.Answer) && !c.From.Has(origin.Failure):
		return reread
	}
	return corrected
}

// whyNoRetry returns the reason why a trial that repeats is no retry, or "" if it
// repeats the same work because it failed.
func (o *operation) whyNoRetry(trial *trace.Trial, f retry.Failure) string {
	t := trial.Real
	first, last := o.changeAt(t, 1), o.changeAt(t, min(len(t.Attempts), firstAttempts)-1)
	request := t.Attempts[0].Request
	isUnheeded := len(trial.Statuses) > 0 && !has(firstGap(t), trace.Compare) && !f.Delegated && !f.Named
	switch {
	case isUnheeded:
		return "the status is not looked at"
	case f.Class == trace.Interrupted:
		return "it resumes an interrupted call"
	case o.site.Form == trace.Callback && o.kind == retry.Retry && !o.takesItem(firstGap(t)):
		return "" // what is handed to a retry helper is the same work, however it is built
	case o.TakesNext && o.kind == retry.Retry:
		return "it skips a bad item"
	case relationOf(first) == newWork, relationOf(last) == newWork, o.PerItem && o.kind == retry.Paging:
		return "each round takes up a new item"
	case len(t.Attempts) > 2 && first.Some && last.Some && !o.HTTP && !last.From.Has(origin.Failure|origin.Answer|origin.Pick|origin.Shared|origin.Unseen):
		return "each round has other inputs"
	case last.From.Has(origin.Random) && (o.Reach != trace.Remote && !o.HTTP || f.Class == trace.Conflict && !last.From.Has(origin.Answer)):
		return "it draws another name"
	case f.Status == http.StatusAccepted && request != nil && request.Method == http.MethodGet:
		return "it polls"
	case f.Delegated && o.site.Trace.Yields:
		return "it goes on if its consumer does"
	case o.kind == retry.Retry:
		return ""
	case variesWithin(t):
		return "a helper has tried another way"
	case first.Some && first.From.Has(origin.Failure):
		return "it takes the failure for an answer"
	case !isToldFrom(t, o.Success.Real):
		return "it treats failure as it treats success"
	}
	return ""
}

// variesWithin reports whether a helper tries again, within one round, in another way.
func variesWithin(t *trace.Trace) bool {
	return slices.ContainsFunc(firstGaps(t), func(e trace.Event) bool {
		return e.Kind == trace.Try && e.Count > 0 || e.Kind == trace.Call && e.Inner
	})
}

// isToldFrom reports whether the site's own code treats a failure otherwise than success.
func isToldFrom(failure, success *trace.Trace) bool {
	backsOff := slices.ContainsFunc(early(failure), func(e trace.Event) bool { return e.Kind == trace.Wait && e.Value.From.Has(origin.Counter) })
	usual := waysTaken(success)
	for l, ways := range waysTaken(failure) {
		// Where success may also lead there, it is enough that failure must.
		if ways&^usual[l] != 0 || ways != usual[l] && backsOff {
			return true
		}
	}
	return false
}

func waysTaken(t *trace.Trace) map[*trace.Location]trace.Ways {
	ways := map[*trace.Location]trace.Ways{}
	for _, e := range slices.Concat(t.Attempts[0].Before, early(t), t.Idle) {
		if e.Kind == trace.Branch && e.At.Own {
			ways[e.At] |= e.Ways
		}
	}
	return ways
}
