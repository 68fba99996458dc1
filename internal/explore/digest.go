package explore

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/trace"
)

// A digest is what the choice of further trials needs to know of one. Unlike the
// trial, it holds nothing of the machine's, and so outlasts a rollback.
type digest struct {
	outcome
	questions

	repeats bool
	change  trace.Change // from the first attempt to the second
	outline interp.Sym   // of the events between the two

	passesContext bool // the operation is given one that can end
	testsContext  bool
}

// The questions of a trial are those that the code has asked about the failure.
type questions struct {
	offered     []condition
	statusTests []trace.StatusTest
	seeksAdvice bool
}

func (t *trial) digest() *digest {
	d := &digest{outcome: t.outcome, questions: t.questions, repeats: t.repeats(), passesContext: t.context != nil}
	if !d.repeats {
		return d
	}
	d.change, d.outline = t.attempts[1].change, outline(t.attempts[1].log)
	for e := range t.attempts[len(t.attempts)-1].log.Backward() {
		d.testsContext = d.testsContext || e.Kind == trace.Branch && e.Value.Kind == interp.Done && e.Value.Sym != 0
	}
	return d
}

// outline sums up the events that can make a difference: all but the tests that are decided.
func outline(log *interp.Event) (s interp.Sym) {
	for e := range log.Backward() {
		switch {
		case e.Kind == trace.Wait:
			s = s.With(e.At.Frame.ID).With(e.Value.Sym)
		case e.Kind == trace.Branch && (e.N&effect.Forked != 0 || e.Value.Inner != nil), e.Kind == trace.Call, e.Kind == trace.Inner, e.Kind == trace.Write:
			s = s.With(e.At.Frame.ID).With(interp.Sym(e.At.At.Line)).With(interp.Sym(e.Ways))
		}
	}
	return s
}

// addsNothingTo reports whether a trial's last condition changes nothing about how
// the failure repeats, and is no rate limit.
func (d *digest) addsNothingTo(parent *digest) bool {
	if parent == nil || !d.repeats || !parent.repeats {
		return false
	}
	if last := d.conditions[len(d.conditions)-1]; last.Exact && trace.Advises(last.Code) {
		return false
	}
	return d.change == parent.change && d.outline == parent.outline
}

// tellApart reports whether anything in the trials of one status would treat another differently.
func tellApart(runs []*digest, a, b int, heeds func(trace.StatusTest) bool) bool {
	return slices.ContainsFunc(runs, func(d *digest) bool {
		differs := func(test trace.StatusTest) bool { return test.Passes(a) != test.Passes(b) && heeds(test) }
		isInBody := func(c condition) bool { return c.Coded && (c.Code == a || c.Code == b) }
		return d.seeksAdvice && (trace.Advises(a) != trace.Advises(b) || a == http.StatusForbidden || b == http.StatusForbidden) ||
			slices.ContainsFunc(d.statusTests, differs) || slices.ContainsFunc(d.offered, isInBody)
	})
}
