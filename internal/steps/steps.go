// Package steps tells what happens on a retry path, step by step: the attempt,
// the tests that lead round, the wait, and what ends the retrying. The steps
// are what "retrylint why" prints, and a finding's code flow in SARIF.
package steps

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A Step is something that happens at a line of the project.
type Step struct {
	Kind Kind
	Pos  token.Position
	Text string
}

// A Kind is a kind of step.
type Kind uint8

const (
	Attempt Kind = iota // the operation fails
	Test                // a branch is taken
	Action              // a wait, or another thing that is done between attempts
	End                 // what ends the retrying, that nothing does, or a return that hides the failure
)

// Of returns the steps of one of a site's paths. The first is the attempt.
func (s *Source) Of(site *retry.Site, p *retry.Path) []Step {
	attempt := Fails(p) + " with " + Failures(FailureOf(p))
	if p.Trial.Succeeds {
		attempt = evidence.Operation(p) + " succeeds"
	}
	steps := []Step{s.step(Attempt, p.Op.Trace.At, attempt)}
	for _, e := range eventsBetween(p.Trial.Real) {
		if text, ok := s.test(e); ok {
			steps = append(steps, s.step(Test, e.At, text))
		} else if text := action(e, p); text != "" {
			steps = append(steps, s.step(Action, e.At, text))
		}
	}
	again := "tries again"
	if neverWaits(p) {
		again += " with no wait"
	}
	if p.Corrective {
		again += ", having changed something"
	}
	steps = append(steps, s.step(Action, site.Trace.Loop, again))
	return withoutRepeats(slices.Concat(steps, s.ends(site, p), s.losses(site, p)))
}

// Fails says that the operation of a path fails.
func Fails(p *retry.Path) string { return evidence.Operation(p) + " fails" }

// Exit returns the last test on the way out of a trace that makes no second
// attempt, unless there are several such ways.
func (s *Source) Exit(t *trace.Trace) (Step, bool) {
	if t.Repeats() {
		return Step{}, false
	}
	for _, exit := range t.Exits {
		if exit.After == 0 || exit.Cause != nil {
			continue
		}
		for _, e := range slices.Backward(exit.Events) {
			if e.Kind == trace.Branch && e.At.Code <= trace.Project {
				text, ok := s.test(e)
				return s.step(Test, e.At, text), ok
			}
		}
	}
	return Step{}, false
}

func (s *Source) step(kind Kind, at *trace.Location, text string) Step {
	if at.Code > trace.Project && kind != Attempt {
		text += " (in " + cmp.Or(at.PackageName, "a library") + ")"
	}
	return Step{kind, s.Position(at), text}
}

func neverWaits(p *retry.Path) bool { return len(slices.Concat(p.Schedule.Gaps...)) == 0 }

func withoutRepeats(steps []Step) (distinct []Step) {
	for _, step := range steps {
		if !slices.Contains(distinct, step) {
			distinct = append(distinct, step)
		}
	}
	return distinct
}

// eventsBetween returns what happens between the first two attempts, and then the
// waits that only later rounds make. Of a loop further down it keeps only that it ran.
func eventsBetween(t *trace.Trace) []trace.Event {
	events := afterInnerLoops(t.Attempts[1].Before)
	for _, later := range t.Attempts[2:] {
		for _, e := range afterInnerLoops(later.Before) {
			if e.Kind == trace.Wait && !slices.ContainsFunc(events, sameAs(e)) {
				events = append(events, e)
			}
		}
	}
	return events
}

func afterInnerLoops(gap []trace.Event) (events []trace.Event) {
	isLoop := func(e trace.Event) bool { return e.Kind == trace.Inner }
	for i, e := range gap {
		isWithin := e.Inner || slices.ContainsFunc(gap[i:], isLoop)
		if isLoop(e) || !isWithin {
			events = append(events, e)
		}
	}
	return events
}

func sameAs(e trace.Event) func(trace.Event) bool {
	return func(other trace.Event) bool { return other.Kind == e.Kind && other.At == e.At }
}

// test describes a branch that the path must take.
func (s *Source) test(e trace.Event) (string, bool) {
	if e.Kind != trace.Branch || e.Maybe || e.Ways == trace.BothWays {
		return "", false
	}
	c, ok := s.conditionAt(e.At)
	if !ok {
		return "", false
	}
	outcome := c.fails
	if (e.Ways == trace.WhenTrue) != e.Negated {
		outcome = c.holds
	}
	return c.quote(e.Value.From.Has(origin.Failure|origin.Content)) + " " + outcome, true
}

// action describes an event other than a branch. It is empty for one that tells little.
func action(e trace.Event, p *retry.Path) (text string) {
	switch e.Kind {
	case trace.Wait:
		text = wait(e, p)
	case trace.Turn:
		if neverWaits(p) && e.At.Code <= trace.Project {
			text = "repeats"
		}
	case trace.Inner:
		text = "a loop further down retries it first"
	case trace.Call:
		text = "calls " + e.Text + ", which succeeds"
	case trace.Pick:
		text = "picks another server or key"
	case trace.ReadAdvice:
		text = "reads " + cmp.Or(e.Text, "the server's advice")
	case trace.MissAdvice:
		text = "looks up " + e.Text + ", which can never match"
	case trace.Clip:
		text = "cuts the advised wait to " + evidence.Duration(trace.Duration(e.Value.Max))
	case trace.UseNil:
		text = "reads " + e.Text + " of a nil response"
	}
	if text != "" && e.Maybe {
		text += ", on some branches"
	}
	return text
}

// wait describes a wait, with its lengths in the first rounds.
func wait(e trace.Event, p *retry.Path) string {
	switch e.Wait {
	case trace.Opaque:
		return "may wait, out of sight"
	case trace.Signal:
		return "waits for an event"
	}
	text := "waits " + lengths(e, p)
	if e.Value.From.Has(origin.Advice) {
		text += fmt.Sprintf(", if the server asks for %s", evidence.Duration(trace.AdvisedWait))
	}
	if e.Value.From.Has(origin.Random) {
		text += ", with jitter"
	}
	return text
}

func lengths(wait trace.Event, p *retry.Path) string {
	const most = 4
	var all []string
	for _, attempt := range p.Trial.Real.Attempts[1:] {
		i := slices.IndexFunc(attempt.Before, sameAs(wait))
		if i < 0 {
			all = append(all, "0s")
			continue
		}
		length := attempt.Before[i].Value
		if !length.Known {
			return unknownLength(length, p.Schedule.Growth)
		}
		all = append(all, evidence.Span(retry.Span{Min: trace.Duration(length.Min), Max: trace.Duration(length.Max)}))
	}
	isWhole := p.Trial.Real.Ended || p.Trial.Real.Steady || len(all) > most
	if isWhole && len(slices.Compact(slices.Clone(all))) == 1 {
		return all[0]
	}
	if len(all) > most || !p.Trial.Real.Ended {
		all = append(all[:min(most, len(all))], retry.Ellipsis)
	}
	return strings.Join(all, ", ")
}

func unknownLength(length trace.Value, growth retry.Growth) string {
	text := "for a time that is not in sight"
	if length.Name != "" {
		text = "for a time that depends on " + length.Name
	}
	switch growth {
	case retry.Exponential:
		text += ", and grows exponentially"
	case retry.Polynomial:
		text += ", and grows"
	}
	return text
}

// ends describes each bound of a path at its test.
func (s *Source) ends(site *retry.Site, p *retry.Path) (steps []Step) {
	if p.Cancelled {
		return []Step{s.step(End, site.Trace.Loop, "the end of the context does not stop it")}
	}
	if test := locate(site, p, p.IdleLimit); test != nil && !evidence.Limited(p) {
		steps = append(steps, s.step(End, test, "this test of a limit never ends it"))
	}
	for _, b := range p.Bounds {
		steps = append(steps, s.step(End, cmp.Or(locate(site, p, b.Place), site.Trace.Loop), evidence.Ending(p, b)))
	}
	if len(p.Bounds) == 0 && !p.Trial.Succeeds {
		steps = append(steps, s.step(End, site.Trace.Loop, "nothing ends it while this failure lasts"))
	}
	return steps
}

// losses follows each way of giving up that passes for a success on to its return.
func (s *Source) losses(site *retry.Site, p *retry.Path) (steps []Step) {
	for _, lost := range site.Endings.Lost {
		if lost.Path.Trial != p.Trial {
			continue
		}
		for _, e := range afterInnerLoops(lost.Way.Events) {
			if text, ok := s.test(e); ok {
				steps = append(steps, s.step(Test, e.At, text))
			}
		}
		steps = append(steps, s.step(End, lost.Way.At, "returns a nil error "+lost.Occasion()))
	}
	return steps
}

// locate returns the test of the path's operation that stands at a place, or nil.
func locate(site *retry.Site, p *retry.Path, place retry.Place) *trace.Location {
	var tests []*trace.Location
	for _, attempt := range p.Trial.Free.Attempts {
		for _, e := range attempt.Before {
			if e.Kind == trace.Branch {
				tests = append(tests, e.At)
			}
		}
	}
	for _, trial := range p.Op.Trace.Failures {
		for _, c := range trial.Conditions {
			tests = append(tests, c.At)
		}
	}
	if i := slices.IndexFunc(tests, func(l *trace.Location) bool { return site.PlaceOf(l) == place }); i >= 0 {
		return tests[i]
	}
	return nil
}
