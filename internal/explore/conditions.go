package explore

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/effect"
	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file decides the tests about the failure. Each fails unless the outcome on
// trial says otherwise, and is offered as the condition of another outcome.

// An outcome is a trace.Outcome as the machine keeps it.
type outcome struct {
	succeeds   bool
	status     int // 0 for an error
	conditions []condition

	dated     bool // Retry-After holds a date
	cancelled bool // every context ends once the first attempt has begun
}

type condition struct {
	trace.Condition
	sym   interp.Sym // of the test, or with a code of the number that is tested
	at    point
	inner bool // only a retry within the operation makes the test
}

func (c condition) equals(other condition) bool { return c.sym == other.sym && c.Code == other.Code }

// meets tells whether the failure passes a test.
func (r *runner) meets(test *value, at point) bool {
	t := r.trial
	aboutContext := strings.Contains(test.Name, "context.") || strings.Contains(test.Name, "context canceled") || strings.Contains(test.Name, "context deadline")
	if t.cancelled && t.context != nil && (aboutContext || effect.ClassOf(test.Name) == trace.Stopped) {
		return true
	}
	if slices.ContainsFunc(t.conditions, func(c condition) bool {
		return c.sym == test.Sym || c.Label == test.Name && c.at.At == at.At && !c.Coded
	}) {
		return true
	}
	if test.Is.Has(interp.Declared) && r.isForeignOperation() {
		return false
	}
	c := condition{sym: test.Sym, at: at}
	c.Label, c.Hook, c.Own, c.Context = test.Name, test.From.Has(origin.Unseen), test.Is.Has(interp.Declared), aboutContext
	c.Phrase = test.From.Has(origin.Content)
	if status := effect.StatusIn(test.Name); status != 0 && c.Phrase {
		c.Code, c.Coded, c.Exact = status, true, true
	} else if status := t.statusTestedBy(test); status != 0 {
		c.Code, c.Coded, c.Exact = status, true, true
	}
	t.offer(c)
	return false
}

func (t *trial) offer(c condition) {
	c.inner = t.isInInnerRetry(c.at.Frame)
	if i := slices.IndexFunc(t.offered, c.equals); i >= 0 {
		t.offered[i].inner = t.offered[i].inner && c.inner
		return
	}
	t.offered = append(t.offered, c)
}

// isInInnerRetry reports whether a frame is run by a loop that lies between the
// site and the operation.
func (t *trial) isInInnerRetry(fr *frame) bool {
	return t.op != nil && slices.ContainsFunc(t.op.loops, func(l *interp.Loop) bool {
		isRunning := l.Head == nil || l.PC <= l.Frame.PC && l.Frame.PC < l.Head.Target
		isBelow := l.Frame != t.loop.Frame && l.Frame.IsUnder(t.loop.Frame)
		return isRunning && isBelow && !l.OverItems() && fr.IsUnder(l.Frame)
	})
}

// classified returns a condition that is ready to be part of an outcome.
func (c condition) classified() condition {
	switch {
	case c.GRPC != "":
		c.Class = effect.ClassOf(c.GRPC)
	case c.Coded && !c.Exact:
		c.Class = trace.Transient
	default:
		c.Class = effect.ClassOf(c.Label)
	}
	c.Expiry = effect.SaysExpired(c.Label)
	return c
}

// compare decides a comparison of two numbers if it is about the failure, and
// otherwise returns nil.
func (r *runner) compare(st *state, at point, op token.Token, x, y *value) *value {
	t, from := r.trial, x.From|y.From
	if from.Has(origin.Counter) && (x.Known && y.Known || x.Sym == y.Sym) {
		t.usesCount = true
	}
	isUnseenEntry := func(v *value) bool { return !v.Known && v.Is.Has(interp.Listed) && v.From.Has(origin.Setting) }
	switch {
	case t.past && t.free && from.Has(origin.Counter):
		return r.Undecided(op, x, y) // the counter has not been run up to its limit
	case from.Has(origin.Status) && x.Exact() && y.Exact():
		t.noteStatusTest(st, at, op, x, y)
		return interp.BoolOf(interp.Holds(op, x.Lo, y.Lo))
	case from.Has(origin.Status) && op == token.EQL && (isUnseenEntry(x) || isUnseenEntry(y)):
		return &value{Kind: interp.Bool, Sym: at.Frame.Here(), From: origin.Status | origin.Failure | origin.Unseen} // as slices.Contains is
	case x.Is.Has(interp.IndexOf) && y.Exact() && y.Lo <= 0:
		return foundInText(x, interp.Holds(op, -1, y.Lo))
	case y.Is.Has(interp.IndexOf) && x.Exact() && x.Lo <= 0:
		return foundInText(y, interp.Holds(op, x.Lo, -1))
	case from.Has(origin.Advice):
		return r.compareAdvice(st, at, op, x, y)
	case from.Has(origin.Failure) && x.Known != y.Known && !from.Has(origin.Counter):
		return r.compareCode(st, at, op, x, y)
	}
	return nil
}

// foundInText turns a test of a phrase's position into one of whether it is there.
func foundInText(position *value, holdsIfAbsent bool) *value {
	return &value{Kind: interp.Bool, Sym: position.Sym, From: position.From, Name: position.Name, Not: holdsIfAbsent}
}

// compareAdvice lets a threshold go both ways, since the server may name any positive delay.
func (r *runner) compareAdvice(st *state, at point, op token.Token, x, y *value) *value {
	if (x.From | y.From).Has(origin.Index) {
		st.Note(trace.CountDown, at)
	}
	isNoDelay := func(v *value) bool { return v.Exact() && (v.Lo == 0 || v.Lo < 0 && v.Is.Has(interp.Literal)) }
	if isNoDelay(x) || isNoDelay(y) {
		return interp.BoolOf(interp.Holds(op, x.Hi, y.Hi))
	}
	noteScale(st, at, x, y)
	test := r.Undecided(op, x, y)
	test.From &^= origin.Failure
	if r.trial.dated || test.From.Has(origin.Epoch) {
		test.From &^= origin.Clock // it is in the advice, and no deadline
	}
	return test
}

func (t *trial) noteStatusTest(st *state, at point, op token.Token, x, y *value) {
	if !x.From.Has(origin.Status) {
		if x, y = y, x; op == token.LSS {
			op = token.GTR
		}
	}
	test := trace.StatusTest{Op: op, Against: int(y.Lo), Listed: y.Is.Has(interp.Listed)}
	if x.Lo != float64(t.status) && x.Lo < 100 {
		test.Against *= 100
		switch op {
		case token.EQL:
			test.Op, test.Against = token.QUO, int(y.Lo)
		case token.GTR:
			test.Against += 99
		}
	}
	i := slices.Index(t.statusTests, test)
	if i < 0 {
		i, t.statusTests = len(t.statusTests), append(t.statusTests, test)
	}
	if st.Hits > 0 {
		st.Record(interp.Event{Kind: trace.Compare, At: at, N: i})
	}
}

// leastOwnCode is where the ranges of a server's own error codes start, as in 40000 to 49999.
const leastOwnCode = 1000

// compareCode compares a number that comes with the failure to a constant.
// Unless the outcome gives it a value, it is a code that no test names.
func (r *runner) compareCode(st *state, at point, op token.Token, x, y *value) *value {
	t, code, constant := r.trial, x, y
	if x.Known {
		code, constant = y, x
	}
	if !constant.Exact() {
		return nil
	}
	if code.Is.Has(interp.Verdict) {
		st.Record(interp.Event{Kind: trace.Assume, At: at, Value: code, Text: "a function that is out of sight judges the failure"})
	}
	n := -1.0
	if i := slices.IndexFunc(t.conditions, func(c condition) bool { return c.sym == code.Sym && c.Coded }); i >= 0 {
		n = float64(t.conditions[i].Code)
	}
	switch isStatus := 100 <= constant.Lo && constant.Lo < 600; {
	case constant.Lo <= 0:
		n = max(n, 1)
	case op != token.EQL && constant.Lo >= leastOwnCode && !constant.IsDuration() && !code.From.Has(origin.Length):
		test := r.Undecided(op, x, y)
		test.From = test.From&^origin.Failure | origin.Content
		return test
	case op != token.EQL && !isStatus:
		return nil
	default:
		c := condition{sym: code.Sym, at: at}
		c.Label, c.Code, c.Coded, c.Exact, c.Listed = code.Name, int(constant.Lo), true, op == token.EQL, constant.Is.Has(interp.Listed)
		if op == token.LSS && constant == x {
			c.Code++
		}
		switch constant.TypeName() {
		case "syscall.Errno":
			c.Label = constant.Text
		case known.GRPCCodeType:
			c.GRPC = known.GRPCCode(int64(c.Code))
		}
		t.offer(c)
	}
	if code == x {
		return interp.BoolOf(interp.Holds(op, n, constant.Lo))
	}
	return interp.BoolOf(interp.Holds(op, constant.Lo, n))
}

// statusTestedBy returns the status that a predicate of the operation's SDK stands for, or 0.
func (t *trial) statusTestedBy(test *value) int {
	if t.op == nil || t.op.SDK == nil {
		return 0
	}
	predicate := test.Name[strings.LastIndexByte(test.Name, ' ')+1:]
	return known.SDKOf(t.op.SDK.Path).Predicates[predicate]
}
