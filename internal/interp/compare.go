package interp

import (
	"cmp"
	"go/token"
	"math"
	"strings"

	"github.com/retrylint/retrylint/internal/trace/origin"
)

// Compare returns the truth of "x op y". An unknown truth has a Sym that is
// shared by the other ways of writing the same test.
func (m *Machine) Compare(st *State, at Point, op token.Token, x, y *Value) *Value {
	switch op {
	case token.NEQ:
		return m.Negated(m.Compare(st, at, token.EQL, x, y))
	case token.GEQ:
		return m.Negated(m.Compare(st, at, token.LSS, x, y))
	case token.LEQ:
		return m.Negated(m.Compare(st, at, token.LSS, y, x))
	case token.GTR:
		return m.Compare(st, at, token.LSS, y, x)
	}
	if x.Kind == Number && y.Kind == Number {
		if test := m.Hooks.Compare(st, at, op, x, y); test != nil {
			return test
		}
		return m.compareNumbers(op, x, y)
	}
	if op != token.EQL {
		return m.Undecided(op, x, y)
	}
	if truth, ok := equal(x, y); ok {
		return BoolOf(truth)
	}
	if x.Known {
		x, y = y, x
	}
	switch {
	case x.Kind != Bool || !y.Known:
		return m.Undecided(op, x, y)
	case y.IsTrue():
		return x
	}
	return m.Negated(x)
}

// Negated returns the opposite of a test, and keeps what it knows of the operands.
func (m *Machine) Negated(v *Value) *Value {
	if v == True || v == False {
		return BoolOf(v == False)
	}
	c := m.values.put(*v)
	if v.Known {
		c.Lo, c.Hi, c.Sym = 1-v.Lo, 1-v.Lo, BoolOf(v.Lo == 0).Sym
	} else {
		c.Not = !c.Not
	}
	return c
}

// Undecided returns the test "x op y" for == and <, as one that can go either way.
func (m *Machine) Undecided(op token.Token, x, y *Value) *Value {
	if op == token.EQL && x.Sym > y.Sym {
		x, y = y, x
	}
	test := m.NewValue(Bool, Sym(op).With(x.Sym).With(y.Sym), x.From|y.From)
	if x.Sym == EmptyText.Sym || y.Sym == EmptyText.Sym {
		test.From |= origin.Length
	}
	if x.IsSentinel() || y.IsSentinel() {
		test.From, test.Is = test.From&^origin.Unseen, (x.Is|y.Is)&Declared
	}
	if test.From.Has(origin.Failure) {
		a, b := x.Label(), y.Label()
		test.Name = strings.TrimSpace(min(a, b) + " " + max(a, b))
	} else {
		test.Name = cmp.Or(min(x.Name, y.Name), max(x.Name, y.Name))
	}
	return test
}

// Label returns the words by which a test for v can be told from others. What the
// project calls its own errors says nothing, so those go by their text.
func (v *Value) Label() string {
	if v.Known && v.Text != "" || v.Is.Has(Declared) && v.Kind == Error {
		return v.Text
	}
	return v.Name
}

// Canceled is the error of a context that has ended. With the flag Either, it may have timed out instead.
var Canceled = &Value{Kind: Error, Sym: SymOf("context.Canceled"), From: origin.Cancel}

// MayHaveTimedOut reports whether err is such an error, and target the other one that it may be.
func MayHaveTimedOut(err, target *Value) bool {
	return err.Sym == Canceled.Sym && err.Is.Has(Either) && target.Name == "context.DeadlineExceeded"
}

// FailedByEnd reports whether err is a call's error and end that of a context which has ended.
// The call is then taken to have failed with the context's error.
func FailedByEnd(err, end *Value) bool {
	return err.Kind == SomeError && end.Sym == Canceled.Sym && end.From.Has(origin.Cancel)
}

// equal compares values that are not both numbers, if that can be done.
func equal(x, y *Value) (truth, ok bool) {
	if y.Kind == Nil || y == EmptyText || y.Kind == Text && y.Known && !x.Known {
		x, y = y, x
	}
	// What comes with a failure is taken to be there.
	supplied := y.From.Has(origin.Failure|origin.Advice) && !y.From.Has(origin.Unseen)
	switch {
	case x.Kind == Nil && y.Is.Has(Optional):
		return true, true
	case x.Kind == Nil:
		return y.Kind == Nil, y.Kind != Unknown || supplied
	case x.Kind == Text && y.Kind == Text && x.Known:
		return equalTexts(x.Text, y, supplied)
	case x.Kind == Bool && x.Known && y.Known:
		return x.Lo == y.Lo, true
	case x.Sym == y.Sym && x.Not == y.Not:
		return true, true
	case FailedByEnd(x, y), FailedByEnd(y, x):
		return true, true
	case MayHaveTimedOut(x, y), MayHaveTimedOut(y, x):
		return false, false
	case x.Kind == SomeError || y.Kind == SomeError:
		return false, isMadeHere(x) || isMadeHere(y)
	case x.Kind == Error && y.Kind != Unknown, y.Kind == Error && x.Kind != Unknown:
		return false, true
	}
	return false, false
}

func equalTexts(x string, y *Value, supplied bool) (truth, ok bool) {
	if y.Known {
		return x == y.Text, true
	}
	if start, _, _ := strings.Cut(y.Text, Gap); y.From.Has(origin.Content) && !strings.HasPrefix(x, start) {
		return false, true
	}
	return false, x == "" && (supplied || y.From.Has(origin.Random) || strings.Trim(y.Text, Gap) != "")
}

// isMadeHere reports whether an error is one that no other code knows of.
func isMadeHere(err *Value) bool {
	return err.Kind == Object || err.Kind == Error && !err.IsSentinel() || err.Is.Has(Wrapper)
}

func (m *Machine) compareNumbers(op token.Token, x, y *Value) *Value {
	from := x.From | y.From
	free := from.Has(origin.Counter) && m.runsFree()
	isNegative := func(v *Value) bool {
		return v.Exact() && v.Lo < 0 && (v.Is.Has(Literal) || v.From.Has(origin.Overflow))
	}
	isZeroDuration := op == token.EQL && (x.Equals(0) || y.Equals(0)) && x.From.Has(origin.Unit) != y.From.Has(origin.Unit)
	switch {
	case (isNegative(x) || isNegative(y)) && !from.Has(origin.Unseen|origin.Shared) && (x.Known && y.Known || x.IsDuration() || y.IsDuration()):
		return BoolOf(Holds(op, x.Lo, y.Lo))
	case x.Known && y.Known && (!free || isZeroDuration):
		truth := Holds(op, x.Lo, y.Hi)
		if truth == Holds(op, x.Hi, y.Lo) && (op != token.EQL || truth || x.Hi < y.Lo || y.Hi < x.Lo) {
			return counted(truth, from, op, x.Lo-y.Lo)
		}
	case x.Sym == y.Sym && !free:
		return BoolOf(op == token.EQL)
	}
	test := m.Undecided(op, x, y)
	if test.From = from &^ origin.Failure; from.Has(origin.Failure) && from.Has(origin.Length) {
		test.From |= origin.Content
	}
	if free {
		test.Sym = test.Sym.With(symFree)
	}
	const elsewhere = origin.Answer | origin.Shared | origin.Unseen
	switch {
	case !from.Has(origin.Clock):
	case !m.IsOld(x) && !m.IsOld(y) && !from.Has(elsewhere) && !hasGivenTime(x, y):
		test.From, test.Born = test.From&^origin.Clock, m.Now // a timeout that starts anew in each round
	default:
		test.Inner = NumberOf(math.Abs(x.Lo - y.Lo))
		test.Inner.Known = !from.Has(origin.Setting | elsewhere)
	}
	return test
}

// hasGivenTime reports whether a timestamp is set against a number that the code has
// not read off the clock, and which therefore stays the same in each round.
func hasGivenTime(x, y *Value) bool {
	return x.Is.Has(Timestamp) && !y.From.Has(origin.Clock) || y.Is.Has(Timestamp) && !x.From.Has(origin.Clock)
}

// counted returns a known truth. For a test of a counter it notes how far the
// operands are apart, which tells when the truth will change.
func counted(truth bool, from origin.Set, op token.Token, distance float64) *Value {
	if !from.Has(origin.Counter) {
		return BoolOf(truth)
	}
	if op == token.LSS && !truth {
		distance++
	}
	v := BoolOf(truth).Edit()
	v.From, v.Inner = from&origin.Default, NumberOf(distance)
	return v
}

// Holds returns the truth of "a op b" for == and <.
func Holds(op token.Token, a, b float64) bool {
	if op == token.EQL {
		return a == b
	}
	return a < b
}

// runsFree reports whether tests of counters go both ways. They do not in
// inner loops, which may be computing something from the counter.
func (m *Machine) runsFree() bool { return m.FreeCounters && len(m.Loops) == 1 }
