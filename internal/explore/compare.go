package explore

import (
	"cmp"
	"go/token"
	"math"
	"strings"

	"github.com/retrylint/retrylint/internal/sketch"
)

// compare returns the truth of "x op y". An unknown truth has a sym that is
// shared by the other ways of writing the same test.
func (m *machine) compare(at spot, op token.Token, x, y *value) *value {
	var test *value
	switch op {
	case token.NEQ:
		test = m.compare(at, token.EQL, x, y)
	case token.GEQ:
		test = m.compare(at, token.LSS, x, y)
	case token.LEQ:
		test = m.compare(at, token.LSS, y, x)
	case token.GTR:
		return m.compare(at, token.LSS, y, x)
	default:
		return m.comparePlainly(at, op, x, y)
	}
	if test.known || test == x || test == y {
		return m.negatedTest(test)
	}
	test.not = !test.not // it has just been made
	return test
}

// comparePlainly is compare for == and <.
func (m *machine) comparePlainly(at spot, op token.Token, x, y *value) *value {
	if x.kind == number && y.kind == number {
		return m.compareNumbers(at, op, x, y)
	}
	if op == token.EQL {
		if truth, ok := equal(x, y); ok {
			return boolOf(truth)
		}
		if x.kind == boolean && y.known || y.kind == boolean && x.known {
			if x.known {
				x, y = y, x
			}
			if y.isTrue() {
				return x
			}
			return m.negated(x)
		}
	}
	return m.undecided(op, x, y)
}

// negatedTest negates a test, and keeps what it knows of the operands.
func (m *machine) negatedTest(v *value) *value {
	if v.known && v.inner != nil {
		c := v.edit()
		c.lo, c.hi, c.sym = 1-v.lo, 1-v.lo, boolOf(v.lo == 0).sym
		return c
	}
	return m.negated(v)
}

func (m *machine) undecided(op token.Token, x, y *value) *value {
	if op == token.EQL && x.sym > y.sym {
		x, y = y, x
	}
	test := m.newValue(boolean, sym(op).with(x.sym).with(y.sym), (x.from|y.from)&inherited)
	if x.sym == emptyText.sym || y.sym == emptyText.sym {
		test.from |= fromLength
	}
	if isSentinel(x) || isSentinel(y) {
		test.from = test.from&^fromHook | (x.from|y.from)&isOwnError
	}
	if test.from.has(fromFailure) {
		labels := []string{label(x), label(y)}
		test.name = strings.TrimSpace(min(labels[0], labels[1]) + " " + max(labels[0], labels[1]))
	} else {
		test.name = cmp.Or(min(x.name, y.name), max(x.name, y.name))
	}
	return test
}

// label returns the words by which a test of v can be classified.
func label(v *value) string {
	if v.kind == text && v.known {
		return v.text
	}
	if v.exact() && v.typeName() == "syscall.Errno" {
		return v.text
	}
	return v.name
}

// equal compares values that are not both numbers, if that can be done.
func equal(x, y *value) (truth, ok bool) {
	if y.kind == null || y == emptyText || y.kind == text && y.known && !x.known {
		x, y = y, x
	}
	// What comes with a failure is taken to be there.
	supplied := y.from.has(fromFailure|fromAdvice) && !y.from.has(fromHook)
	switch {
	case x.kind == null:
		return y.kind == null, y.kind != unknown || supplied
	case x.kind == text && y.kind == text && x.known && y.known:
		return x.text == y.text, true
	case x.kind == text && y.kind == text && x.known && x.text == "":
		return false, supplied || y.from.has(fromRandom) || strings.Trim(y.text, gap) != ""
	case x.kind == boolean && x.known && y.known:
		return x.lo == y.lo, true
	case x.sym == y.sym && x.not == y.not:
		return true, true
	case x.kind == failure || y.kind == failure:
		return false, isMadeHere(x) || isMadeHere(y)
	case x.kind == errorValue && y.present(), y.kind == errorValue && x.present():
		return false, true
	}
	return false, false
}

// isMadeHere reports whether an error is one that no operation knows of.
func isMadeHere(err *value) bool {
	return err.kind == object || err.kind == errorValue && !isSentinel(err)
}

func (m *machine) compareNumbers(at spot, op token.Token, x, y *value) *value {
	from := (x.from | y.from) & inherited
	m.trial.noteComparison(from)
	if x.known && y.known || x.sym == y.sym {
		m.trial.noteNumber(at.at, x)
		m.trial.noteNumber(at.at, y)
	}
	if from.has(fromStatus) && x.exact() && y.exact() {
		m.trial.noteStatusTest(at, op, x, y)
		return boolOf(holds(op, x.lo, y.lo))
	}
	if from.has(fromStatus) && op == token.EQL && (isUnseenEntry(x) || isUnseenEntry(y)) {
		return &value{kind: boolean, sym: at.frame.here(), from: fromStatus | fromFailure | fromHook} // as slices.Contains is
	}
	if from.has(fromContent) && (isPosition(x) && y.exact() && y.lo <= 0 || isPosition(y) && x.exact() && x.lo <= 0) {
		return foundInText(op, x, y)
	}
	if m.trial != nil && from.has(fromFailure) && x.known != y.known {
		if truth, ok := m.trial.compareCode(at, op, x, y); ok {
			return boolOf(truth)
		}
	}
	free := from.has(fromCounter) && m.runsFree()
	zero := x.exact() && x.lo == 0 || y.exact() && y.lo == 0
	negative := x.exact() && x.lo < 0 && x.from.has(isLiteral) || y.exact() && y.lo < 0 && y.from.has(isLiteral)
	switch {
	case from.has(fromAdvice) && (zero || negative):
		return boolOf(holds(op, x.hi, y.hi))
	case from.has(fromAdvice):
		// The server may name any delay, so a threshold goes both ways.
		m.trial.noteScale(x, y)
		from &^= fromFailure | fromClock
	case negative && !from.has(fromHook|fromShared) && (x.known && y.known || isDuration(x) || isDuration(y)):
		return boolOf(holds(op, x.lo, y.lo))
	case x.known && y.known && (!free || zero && x.from.has(fromUnit) != y.from.has(fromUnit) && op == token.EQL):
		if truth := holds(op, x.lo, y.hi); truth == holds(op, x.hi, y.lo) && (op != token.EQL || truth || x.hi < y.lo || y.hi < x.lo) {
			return counted(truth, from, op, x.lo-y.lo)
		}
	case x.sym == y.sym && !free:
		return boolOf(op == token.EQL)
	}
	test := m.undecided(op, x, y)
	if test.from = from &^ fromFailure; from.has(fromFailure) && from.has(fromLength) {
		test.from |= fromContent
	}
	if free {
		test.sym = test.sym.with(27)
	}
	if from.has(fromClock) && !m.isOld(x) && !m.isOld(y) && !from.has(fromAnswer|fromShared|fromHook) {
		test.from &^= fromClock // a timeout that starts anew in each round
	} else if from.has(fromClock) {
		test.inner = numberOf(math.Abs(x.lo - y.lo))
		test.inner.known = !from.has(fromSetting | fromShared | fromHook | fromAnswer)
	}
	return test
}

// isUnseenEntry reports whether v comes from a list that callers can set.
func isUnseenEntry(v *value) bool { return !v.known && v.from.has(isListed) && v.from.has(fromSetting) }

func isPosition(v *value) bool { return v.from.has(isIndexOf) }

// foundInText compares the position of a phrase in an error's text with -1 or 0,
// as a test that holds if the phrase is there.
func foundInText(op token.Token, x, y *value) *value {
	position, absent := x, holds(op, -1, y.lo)
	if x.exact() {
		position, absent = y, holds(op, x.lo, -1)
	}
	return &value{kind: boolean, sym: position.sym, from: position.from & inherited, name: position.name, not: absent}
}

func isDuration(v *value) bool { return v.typ != nil && v.typ.Shape == sketch.DurationShape }

// counted returns a known truth. For a test of a counter it notes how far the
// operands are apart, which tells when the truth will change.
func counted(truth bool, from origin, op token.Token, distance float64) *value {
	if !from.has(fromCounter) {
		return boolOf(truth)
	}
	if op == token.LSS && !truth {
		distance++
	}
	v := boolOf(truth).edit()
	v.inner = numberOf(distance)
	return v
}

func holds(op token.Token, a, b float64) bool {
	if op == token.EQL {
		return a == b
	}
	return a < b
}

// runsFree reports whether tests of counters go both ways. They do not in
// inner loops, which may be computing a wait from the counter.
func (m *machine) runsFree() bool {
	return m.trial != nil && m.trial.free && len(m.loops) == 1
}
