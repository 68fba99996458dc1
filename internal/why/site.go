package why

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/steps"
	"github.com/retrylint/retrylint/internal/trace"
)

var forms = map[trace.Form]string{
	trace.ForLoop:     "the loop",
	trace.Iterator:    "the loop",
	trace.Goto:        "the goto",
	trace.Recursion:   "the recursion",
	trace.Callback:    "the call",
	trace.ClientSetup: "the client that is made",
	trace.ClientSend:  "the request on a retrying client",
	trace.Through:     "the request through a retry helper",
}

var kinds = map[retry.Kind]string{
	retry.Retry:  "is a retry: success leaves it",
	retry.Loop:   "is a long-running loop: it repeats after a success too",
	retry.Paging: "is paging: success moves on to the next part",
	retry.Poll:   "is a poll: it asks until the answer says done",
}

// introduce says what a site is.
func (a *answer) introduce(s *retry.Site) string {
	subject := forms[s.Form] + " in " + s.Func
	switch {
	case s.Unjudged != "":
		return s.Func + " was not judged here: " + s.Unjudged
	case s.Trace.Wired:
		subject += " (" + a.place(a.source.Position(s.Trace.Start)) + "), as this call wires it up,"
	case s.Library != "":
		subject += ", with " + s.Library + ","
	}
	switch {
	case len(s.Paths) > 0:
		return subject + " " + kinds[s.Kind]
	case s.Reason != "":
		return subject + " is no retry site: " + s.Reason
	}
	return subject + " is no retry site"
}

// describeOther says why code that repeats is no site.
func (a *answer) describeOther(s *retry.Site) {
	a.heading(a.position(s.Pos), a.introduce(s))
	a.listDismissed(s)
	a.listAssumptions(s)
}

func (a *answer) describeSite(s *retry.Site) {
	a.heading(a.position(s.Pos), a.introduce(s))
	if s.Unjudged != "" {
		return
	}
	if len(s.Paths) > 0 && s.Reason != "" {
		a.paragraph("Not all was tried: " + s.Reason)
	}
	a.listPaths(s)
	a.listDismissed(s)
	a.listRules(s)
	a.listAssumptions(s)
}

// A story is the steps that follow one failure.
type story struct {
	path  *retry.Path
	steps []steps.Step
}

// listPaths tells what happens under each failure. Failures that differ only in
// the tests that they pass are told together.
func (a *answer) listPaths(s *retry.Site) {
	type behaviour struct {
		op      *trace.Operation
		actions string
	}
	var alike grouping[behaviour, story]
	for _, p := range s.Paths {
		all := a.source.Of(s, p)
		actions := slices.DeleteFunc(slices.Clone(all[1:]), func(step steps.Step) bool { return step.Kind == steps.Test })
		alike.add(behaviour{p.Op.Trace, fmt.Sprint(actions)}, story{p, all})
	}
	var above []row
	for _, key := range alike.keys {
		stories := alike.values[key]
		var failures []steps.Failure
		for _, story := range stories {
			failures = append(failures, steps.FailureOf(story.path))
		}
		rows := a.merge(stories)
		a.table("After "+steps.Failures(failures...)+":", abridge(rows, above))
		above = rows
	}
}

// abridge puts one row for a long ending that the table above has too.
func abridge(rows, above []row) []row {
	const long = 3
	same := 0
	for same < min(len(rows)-1, len(above)) && rows[len(rows)-1-same] == above[len(above)-1-same] {
		same++
	}
	if same < long {
		return rows
	}
	from := len(rows) - same
	return append(rows[:from:from], row{rows[from].label, "goes on as above"})
}

// merge returns the steps that all stories share, and among those the last test
// that sets each story apart.
func (a *answer) merge(stories []story) (rows []row) {
	isShared := func(step steps.Step) bool {
		return !slices.ContainsFunc(stories, func(s story) bool { return !slices.Contains(s.steps, step) })
	}
	shared := slices.DeleteFunc(slices.Clone(stories[0].steps[1:]), func(step steps.Step) bool { return !isShared(step) })
	apart := make([]grouping[steps.Step, steps.Failure], len(shared)+1) // by how many shared steps come before
	for _, s := range stories {
		before := len(shared)
		for _, step := range slices.Backward(s.steps[1:]) {
			if !isShared(step) {
				apart[before].add(step, steps.FailureOf(s.path))
				break
			}
			before--
		}
	}

	first := stories[0]
	rows = append(rows, row{a.place(first.steps[0].Pos), steps.Fails(first.path)})
	for i, tests := range apart {
		for _, step := range tests.keys {
			rows = append(rows, row{a.place(step.Pos), step.Text + " for " + steps.Failures(tests.values[step]...)})
		}
		if i < len(shared) {
			rows = append(rows, row{a.place(shared[i].Pos), shared[i].Text})
		}
	}
	return rows
}

// listDismissed gives the classifier's reason for each trial that shows no retry.
func (a *answer) listDismissed(s *retry.Site) {
	type verdict struct {
		op     *trace.Operation
		exit   steps.Step
		reason string
	}
	var rows []row
	var dismissed grouping[verdict, steps.Failure]
	for _, d := range s.Dismissed {
		if d.Trial.Succeeds {
			rows = append(rows, row{a.place(a.source.Position(d.Op.At)), nameOf(d.Op) + ": " + d.Reason})
			continue
		}
		v := verdict{op: d.Op, exit: steps.Step{Pos: a.source.Position(d.Op.At)}, reason: d.Reason}
		if exit, ok := a.source.Exit(d.Trial.Real); ok {
			v.exit = exit
		}
		dismissed.add(v, steps.FailuresOf(d.Trial.Outcome)...)
	}
	for _, v := range dismissed.keys {
		text := fmt.Sprintf("%s, after %s: %s", nameOf(v.op), steps.Failures(dismissed.values[v]...), v.reason)
		if v.exit.Text != "" {
			text += "; it leaves once " + v.exit.Text
		}
		rows = append(rows, row{a.place(v.exit.Pos), text})
	}
	a.table("No retry:", rows)
}

func nameOf(op *trace.Operation) string { return cmp.Or(op.Name, "the call") }
