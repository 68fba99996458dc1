package explore

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/retry"
)

// A scenario is what happens to the operation, in every attempt alike.
type scenario struct {
	succeeds  bool
	status    int  // 0 for an error
	dated     bool // Retry-After holds a date
	cancelled bool // every context ends after the first attempt

	// The failure passes these tests, and no others.
	traits []trait
}

// A trait is a test that a failure may pass: it is a timeout, its code is 429.
type trait struct {
	sym      sym
	code     *value // the number that sym has, if the test is of a number
	exact    bool   // the test names that number
	label    string
	class    retry.Class // of its label, once it is in a scenario
	at       spot
	hook     bool // a function that callers can set decides
	own      bool // the project declares the error
	inner    bool // only a retry within the operation makes the test
	retested bool // the test is made elsewhere too
	late     bool // a later round makes the test where the first does not
}

// decide tells whether the failure passes a test.
func (t *trial) decide(test *value, at spot) bool {
	if i := slices.IndexFunc(t.traits, func(tr trait) bool { return tr.sym == test.sym || tr.label == test.name && tr.at.at == at.at }); i >= 0 {
		t.mayTurn = t.mayTurn || t.firstRound != 0 && (t.traits[i].late || t.traits[i].at != at)
		return true
	}
	if t.branches[branchKey{at.frame, at.frame.pc}] == bothWays {
		t.retests = true
	}
	t.offer(trait{sym: test.sym, label: test.name, at: at, hook: test.from.has(fromHook), own: test.from.has(isOwnError)})
	return false
}

func (t *trial) offer(tr trait) {
	tr.inner, tr.late = t.isInInnerRetry(tr.at.frame), t.firstRound != 0
	if i := slices.IndexFunc(t.offered, tr.equals); i >= 0 {
		old := &t.offered[i]
		old.inner = old.inner && tr.inner
		if tr.at != old.at {
			old.retested, old.late = true, old.late || tr.late
		}
		t.mayTurn = t.mayTurn || old.late
		return
	}
	t.mayTurn = t.mayTurn || tr.late
	if code := tr.code; code != nil {
		// A route outlives the workspace.
		tr.code = numberOf(code.lo)
		tr.code.typ, tr.code.from = code.typ, code.from
	}
	t.offered = append(t.offered, tr)
}

// isInInnerRetry reports whether a frame is run by a loop that lies between the
// site and the operation.
func (t *trial) isInInnerRetry(fr *frame) bool {
	return t.op != nil && slices.ContainsFunc(t.op.loops, func(l *loop) bool {
		isRunning := l.head == nil || l.pc <= l.frame.pc && l.frame.pc < l.head.Target
		return isRunning && l.frame != t.loop.frame && l.frame.isUnder(t.loop.frame) && !l.isOverItems() && fr.isUnder(l.frame)
	})
}

// isLike reports whether two traits come from one test in the source.
func (tr trait) isLike(other trait) bool { return tr.at.at == other.at.at && !tr.hook }

func (tr trait) equals(other trait) bool {
	return tr.sym == other.sym && (tr.code == nil || other.code != nil && tr.code.lo == other.code.lo)
}

// compareCode compares a number that comes with the failure to a constant.
// Unless the scenario gives it a value, it is a code that no test names.
func (t *trial) compareCode(at spot, op token.Token, x, y *value) (truth, ok bool) {
	code, constant := x, y
	if x.known {
		code, constant = y, x
	}
	if code.from.has(fromAdvice|fromCounter) || !constant.exact() {
		return false, false
	}
	t.askedHook = t.askedHook || code.from.has(isVerdict)
	n, isStatus := -1.0, 100 <= constant.lo && constant.lo < 600
	if i := slices.IndexFunc(t.traits, func(tr trait) bool { return tr.sym == code.sym && tr.code != nil }); i >= 0 {
		n = t.traits[i].code.lo
	}
	switch {
	case constant.lo <= 0:
		n = max(n, 1)
	case op != token.EQL && !isStatus:
		return false, false
	default:
		tr := trait{sym: code.sym, code: constant, exact: op == token.EQL, label: code.name, at: at}
		if op == token.LSS && constant == x {
			tr.code = numberOf(constant.lo + 1)
		}
		if constant.typeName() == "syscall.Errno" {
			tr.label = constant.text
		}
		t.offer(tr)
	}
	if code == x {
		return holds(op, n, constant.lo), true
	}
	return holds(op, constant.lo, n), true
}
