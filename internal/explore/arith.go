package explore

import (
	"go/token"
	"math"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// tooLarge is the least number that an int64 cannot hold.
const tooLarge = 1 << 63

func (m *machine) binary(st *state, fr *frame, e *sketch.Expr, t *sketch.Type) *value {
	op, at := tokenOf(e), spot{fr, e.At}
	x, y := m.eval(st, fr, e.X), m.eval(st, fr, e.Y)
	switch op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return m.compare(at, op, x, y)
	}
	if t.Shape == sketch.StringShape {
		return m.joinedText(x, y)
	}
	if op == token.ADD {
		m.trial.noteScale(x, y)
	}
	v := m.arithmetic(op, t, x, y)
	switch {
	case fr.pkg.Model() && v.from.has(fromOverflow):
		// The libraries guard against it, in ways that their models leave out.
		return numberOf(tooLarge).tagged(v.from & inherited &^ fromOverflow)
	case v.slip() != nil:
	case op == token.XOR && e.X.Op == sketch.Int && (e.X.N == 2 || e.X.N == 10 || t.Shape == sketch.DurationShape && isTwoUnits(e.X.N)),
		op == token.XOR && e.Y.Op == sketch.Int && e.Y.N == 2 && x.via != 0:
		v.setSlip(&slip{kind: retry.Xor, at: at})
	case op == token.MUL && t.Shape == sketch.DurationShape && hasUnit(x) && hasUnit(y):
		v.setSlip(&slip{retry.TwoUnits, at, duration(x.hi * y.hi)})
	}
	return v
}

// isTwoUnits reports whether n is what Go makes of the left of unit*2 ^ n.
func isTwoUnits(n int64) bool {
	d := time.Duration(n)
	return d == 2*time.Millisecond || d == 2*time.Second || d == 2*time.Minute
}

func hasUnit(v *value) bool {
	return v.known && v.from.has(fromUnit) && v.hi >= float64(time.Millisecond)
}

// duration converts a number of nanoseconds, saturating.
func duration(ns float64) time.Duration {
	if ns >= tooLarge {
		return math.MaxInt64
	}
	return time.Duration(max(ns, -tooLarge))
}

func (m *machine) joinedText(x, y *value) *value {
	v := m.derive(stringType, 23, x, y)
	v.text = concat(visible(x), visible(y))
	if v.known = x.known && y.known; v.known {
		v.sym = symOf(v.text)
	}
	return v
}

// visible returns what can be seen of v as text.
func visible(v *value) string {
	if v.text == "" && (v.kind != text || !v.known) {
		return gap
	}
	return v.text
}

// computed returns a number between lo and hi that derives from the operands.
func (m *machine) computed(t *sketch.Type, id sym, lo, hi float64, operands ...*value) *value {
	v := m.derive(t, id, operands...)
	v.kind, v.lo, v.hi, v.known = number, lo, hi, !math.IsNaN(lo) && !math.IsNaN(hi)
	for _, x := range operands {
		v.known = v.known && x.known && x.kind == number
	}
	return v.settled()
}

// settled gives an exact number that is under construction the sym that every
// equal number has.
func (v *value) settled() *value {
	if v.exact() {
		v.sym = numberSym(v.lo)
		v.from &^= fromRandom
	}
	return v
}

func (m *machine) arithmetic(op token.Token, t *sketch.Type, x, y *value) *value {
	whole := t.Shape != sketch.FloatShape
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, a := range [...]float64{x.lo, x.hi} {
		for _, b := range [...]float64{y.lo, y.hi} {
			c := apply(op, a, b, whole)
			lo, hi = min(lo, c), max(hi, c)
		}
	}
	v := m.computed(t, sym(op), lo, hi, x, y)
	switch {
	case op == token.REM && x.from.has(fromRandom|fromClock):
		v.lo, v.hi, v.known = 0, max(y.hi-1, 0), y.known
		v.from = v.from&^fromClock | fromRandom
		v.sym = x.sym.with(y.sym)
	case op == token.REM:
		v.from |= fromCap | fromPick
	case op == token.MUL && (x.exact() && x.lo == 0 || y.exact() && y.lo == 0), op == token.SHL && x.exact() && x.lo == 0:
		v.lo, v.hi, v.known = 0, 0, true
		v.settled()
	case op == token.QUO && y.from.has(fromUnit):
		v.from &^= fromUnit
	case op == token.SUB && (x.from | y.from).has(fromClock):
		v.from &^= fromEpoch
	case (op == token.AND || op == token.OR || op == token.XOR) && !(x.exact() && y.exact()):
		v.known = false
	}
	if whole && t.Shape != sketch.TimeShape {
		v.wrap(t)
	}
	if math.IsNaN(v.lo) || math.IsNaN(v.hi) {
		v.lo, v.hi = 1, 1
	}
	return v
}

func apply(op token.Token, a, b float64, whole bool) float64 {
	switch op {
	case token.ADD:
		return a + b
	case token.SUB:
		return a - b
	case token.MUL:
		return a * b
	case token.QUO:
		if b == 0 {
			return math.NaN()
		}
		if whole {
			return math.Trunc(a / b)
		}
		return a / b
	case token.REM:
		return math.Mod(a, b)
	case token.SHL:
		return math.Ldexp(a, int(min(b, 200)))
	case token.SHR:
		return math.Floor(math.Ldexp(a, -int(min(b, 200))))
	case token.AND:
		return float64(int64(a) & int64(b))
	case token.OR:
		return float64(int64(a) | int64(b))
	case token.XOR:
		return float64(int64(a) ^ int64(b))
	}
	return math.NaN()
}

// wrap gives a number that is under construction the value that a 64-bit
// integer would hold.
func (v *value) wrap(t *sketch.Type) {
	limit := float64(tooLarge)
	if t.Shape == sketch.UintShape {
		limit *= 2
	}
	// A float64 rounds math.MaxInt64 up to the limit itself.
	isTooHigh := v.hi > limit || v.hi == limit && v.from.has(fromCounter)
	isTooLow := t.Shape != sketch.UintShape && v.hi < -limit && v.from.has(fromOverflow)
	if !v.known || !isTooHigh && !isTooLow {
		return
	}
	if v.lo != v.hi {
		v.known = false
		return
	}
	wrapped := math.Mod(v.lo, 2*tooLarge)
	if wrapped >= limit {
		wrapped -= 2 * tooLarge
	} else if wrapped < -limit {
		wrapped += 2 * tooLarge
	}
	v.lo, v.hi, v.from = wrapped, wrapped, v.from|fromOverflow
	v.settled()
}

func (m *machine) convert(at spot, to, from *sketch.Type, x *value) *value {
	if x.kind == null || to.Shape.Abstract() || x.typ == to && x.kind != number && x.kind != unknown {
		return x
	}
	v := m.values.put(*x)
	v.typ = to
	if x.typ == readerType || x.typ == replyHeaderType {
		v.typ = x.typ
	}
	switch {
	case x.kind == unknown && to.Shape < sketch.StructShape, x.kind == number && !to.Shape.Numeric():
		v = m.derive(to, 24, x)
	case x.kind != number || to.Shape == sketch.FloatShape:
	case from.Shape != sketch.FloatShape:
		v.wrap(to)
	case x.known && x.hi > tooLarge && x.lo != x.hi:
		v.known = false
	case x.known && x.hi > tooLarge:
		// The result is up to the processor; this is what amd64 gives.
		v.lo, v.hi, v.from = -tooLarge, -tooLarge, v.from|fromOverflow
		v.settled()
	default:
		v.lo, v.hi = math.Trunc(x.lo), math.Trunc(x.hi)
		if x.known && x.lo < x.hi && v.lo == v.hi && x.from.has(fromRandom) {
			v.setSlip(&slip{kind: retry.Truncated, at: at})
		}
		v.settled()
	}
	return v
}

// extreme returns the least or the greatest of the operands.
func (m *machine) extreme(least bool, t *sketch.Type, operands []*value) *value {
	x := operands[0]
	for _, y := range operands[1:] {
		m.trial.noteScale(x, y)
		var v *value
		switch {
		case x.kind != number || y.kind != number:
			v = m.derive(t, 25, x, y)
		case !x.known || !y.known, least && (x.from | y.from).has(fromCounter) && m.runsFree():
			v = m.join(x, y).edit()
			v.known = false
			if least && t.Shape != sketch.DurationShape && x.known != y.known && !v.from.has(fromCounter) {
				// A count that starts from a parameter has yet to reach its cap.
				v.lo, v.hi = min(x.lo, y.lo), min(x.hi, y.hi)
			}
		case least:
			v = m.computed(t, 25, min(x.lo, y.lo), min(x.hi, y.hi), x, y)
		default:
			v = m.computed(t, 26, max(x.lo, y.lo), max(x.hi, y.hi), x, y)
		}
		if v.known && x.from.has(fromOverflow) != y.from.has(fromOverflow) && v.lo > 0 && least {
			v.from &^= fromOverflow
		}
		// Jitter that a limit cuts off is jitter all the same.
		if v.from |= (x.from | y.from) & fromRandom; least {
			v.from |= fromCap
		}
		x = v
	}
	return x
}

// mapped applies a rising function to a number.
func (m *machine) mapped(t *sketch.Type, id sym, x *value, f func(float64) float64) *value {
	return m.computed(t, id, f(x.lo), f(x.hi), x)
}
