package interp

import (
	"go/token"
	"math"
	"time"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// tooLarge is the least number that an int64 cannot hold.
const tooLarge = 1 << 63

func (m *Machine) binary(st *State, fr *Frame, e *sketch.Expr, t *sketch.Type) *Value {
	op, at := e.Operator(), Point{fr, e.At}
	x, y := m.Eval(st, fr, e.X), m.Eval(st, fr, e.Y)
	switch op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return m.Compare(st, at, op, x, y)
	}
	if t.Shape == sketch.StringShape {
		return m.joinedText(x, y)
	}
	if op == token.ADD {
		m.Hooks.Combine(st, at, x, y)
	}
	v := m.Arithmetic(op, t, x, y)
	switch {
	case fr.InModel() && v.From.Has(origin.Overflow):
		// The libraries guard against it, in ways that their models leave out.
		return NumberOf(tooLarge).Tagged(v.From &^ origin.Overflow)
	case v.Slip() != nil:
	case op == token.MUL && t.Shape == sketch.DurationShape && hasUnit(x) && hasUnit(y):
		v.SetSlip(&Slip{trace.TwoUnits, at, trace.Duration(x.Hi * y.Hi)})
	case v.From.Has(origin.Overflow):
		v.SetSlip(&Slip{Kind: trace.Overflow, At: at})
	case op == token.XOR && isMeantForPower(e, t, x):
		v.SetSlip(&Slip{Kind: trace.Xor, At: at})
	}
	return v
}

func isMeantForPower(xor *sketch.Expr, t *sketch.Type, left *Value) bool {
	if xor.X.Op != sketch.Int {
		return xor.Y.Op == sketch.Int && xor.Y.N == 2 && left.Via != 0
	}
	// Go reads unit*2 ^ n as (unit*2) ^ n.
	d := time.Duration(xor.X.N)
	isTwoUnits := d == 2*time.Millisecond || d == 2*time.Second || d == 2*time.Minute
	return xor.X.N == 2 || xor.X.N == 10 || t.Shape == sketch.DurationShape && isTwoUnits
}

func hasUnit(v *Value) bool {
	return v.Known && v.From.Has(origin.Unit) && v.Hi >= float64(time.Millisecond)
}

func (m *Machine) joinedText(x, y *Value) *Value {
	v := m.Derive(StringType, Sym(token.ADD), x, y)
	v.Text = Concat(x.Visible(), y.Visible())
	if v.Known = x.Known && y.Known; v.Known {
		v.Sym = SymOf(v.Text)
	}
	return v
}

// Computed returns a number between lo and hi that derives from the operands.
func (m *Machine) Computed(t *sketch.Type, id Sym, lo, hi float64, operands ...*Value) *Value {
	v := m.Derive(t, id, operands...)
	v.Kind, v.Lo, v.Hi, v.Known = Number, lo, hi, !math.IsNaN(lo) && !math.IsNaN(hi)
	for _, x := range operands {
		v.Known = v.Known && x.Known && x.Kind == Number
	}
	return v.Settled()
}

// Settled gives an exact number that is under construction the Sym that every
// equal number has.
func (v *Value) Settled() *Value {
	if v.Exact() {
		v.Sym = numberSym(v.Lo)
		v.From &^= origin.Random
	}
	return v
}

// Arithmetic returns x op y.
func (m *Machine) Arithmetic(op token.Token, t *sketch.Type, x, y *Value) *Value {
	whole := t.Shape != sketch.FloatShape
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, a := range [...]float64{x.Lo, x.Hi} {
		for _, b := range [...]float64{y.Lo, y.Hi} {
			c := apply(op, a, b, whole)
			lo, hi = min(lo, c), max(hi, c)
		}
	}
	v := m.Computed(t, Sym(op), lo, hi, x, y)
	switch {
	case op == token.REM && x.From.Has(origin.Random|origin.Clock):
		v.Lo, v.Hi, v.Known = 0, max(y.Hi-1, 0), y.Known
		v.From = v.From&^origin.Clock | origin.Random
		v.Sym = x.Sym.With(y.Sym)
	case op == token.REM:
		v.From |= origin.Cap | origin.Pick
	case op == token.MUL && (x.Equals(0) || y.Equals(0)), op == token.SHL && x.Equals(0):
		v.Lo, v.Hi, v.Known = 0, 0, true
		v.Settled()
	case op == token.QUO && y.From.Has(origin.Unit):
		v.From &^= origin.Unit
	case op == token.SUB && v.From.Has(origin.Clock):
		if v.From &^= origin.Epoch; hasGivenTime(x, y) {
			v.Born = longAgo
		}
	case op == token.AND, op == token.OR, op == token.XOR:
		v.Known = v.Known && x.Exact() && y.Exact()
	}
	if whole && t.Shape != sketch.TimeShape {
		v.wrap(t)
	}
	if math.IsNaN(v.Lo) || math.IsNaN(v.Hi) {
		v.Lo, v.Hi = 1, 1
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

// outgrows reports whether an unknown number is a setting times a factor that
// has grown, unchecked, past what an integer holds. Any positive setting gets there in the end.
func (v *Value) outgrows() bool {
	const unsure = origin.Cap | origin.Unseen | origin.Shared | origin.Random
	return !v.Known && v.Lo >= tooLarge && v.From.Has(origin.Counter) && !v.From.Has(unsure)
}

// overflow gives a number that is under construction the least value of an int64.
func (v *Value) overflow() {
	v.Lo, v.Hi, v.Known, v.From = -tooLarge, -tooLarge, true, v.From|origin.Overflow
	v.Settled()
}

// wrap gives a number that is under construction the value that a 64-bit
// integer would hold.
func (v *Value) wrap(t *sketch.Type) {
	limit := float64(tooLarge)
	if t.Shape == sketch.UintShape {
		limit *= 2
	} else if v.outgrows() {
		v.overflow()
		return
	}
	// A float64 rounds math.MaxInt64 up to the limit itself.
	isTooHigh := v.Hi > limit || v.Hi == limit && v.From.Has(origin.Counter)
	isTooLow := t.Shape != sketch.UintShape && v.Hi < -limit && v.From.Has(origin.Overflow)
	if !v.Known || !isTooHigh && !isTooLow {
		return
	}
	if v.Lo != v.Hi {
		v.Known = false
		return
	}
	wrapped := math.Mod(v.Lo, 2*tooLarge)
	if wrapped >= limit {
		wrapped -= 2 * tooLarge
	} else if wrapped < -limit {
		wrapped += 2 * tooLarge
	}
	v.Lo, v.Hi, v.From = wrapped, wrapped, v.From|origin.Overflow
	v.Settled()
}

func (m *Machine) convert(at Point, to, from *sketch.Type, x *Value) *Value {
	if x.Kind == Nil || to.Shape.Abstract() || x.Type == to && x.Kind != Number && x.Kind != Unknown {
		return x
	}
	v := m.values.put(*x)
	v.Type = to
	switch {
	case x.Kind == Unknown && to.Shape < sketch.StructShape, x.Kind == Number && !to.Shape.Numeric():
		return m.Derive(to, symConvert, x)
	case x.Kind != Number || to.Shape == sketch.FloatShape:
	case from.Shape != sketch.FloatShape:
		v.wrap(to)
	case x.Known && x.Hi > tooLarge && x.Lo != x.Hi:
		v.Known = false
	case x.Known && x.Hi > tooLarge, x.outgrows():
		v.overflow() // the result is up to the processor; this is what amd64 gives
	default:
		v.Lo, v.Hi = math.Trunc(x.Lo), math.Trunc(x.Hi)
		if x.Known && x.Lo < x.Hi && v.Lo == v.Hi && x.From.Has(origin.Random) {
			v.SetSlip(&Slip{Kind: trace.Truncated, At: at})
		}
		v.Settled()
	}
	if v.From.Has(origin.Overflow) && v.Slip() == nil {
		v.SetSlip(&Slip{Kind: trace.Overflow, At: at})
	}
	return v
}

// Extreme returns the least or the greatest of the operands.
func (m *Machine) Extreme(st *State, at Point, least bool, t *sketch.Type, operands []*Value) *Value {
	x := operands[0]
	for _, y := range operands[1:] {
		m.Hooks.Combine(st, at, x, y)
		v := m.extreme(least, t, x, y)
		// Jitter that a limit cuts off is jitter all the same.
		if v.From |= (x.From | y.From) & origin.Random; least {
			v.From |= origin.Cap | origin.Ceiling
		} else if !(x.From | y.From).Has(origin.Ceiling) {
			v.From &^= origin.Ceiling
		}
		x = v
	}
	return x
}

func (m *Machine) extreme(least bool, t *sketch.Type, x, y *Value) *Value {
	if y.From.Has(origin.Overflow) {
		x, y = y, x
	}
	hasWrapped := x.From.Has(origin.Overflow) && x.Known && x.Hi <= 0
	switch {
	case x.Kind != Number || y.Kind != Number:
		return m.Derive(t, symLeast, x, y)
	case hasWrapped && !y.Known && least:
		return x.Edit() // any limit is above it
	case hasWrapped && !y.Known:
		return y.Edit()
	case !x.Known || !y.Known, least && (x.From | y.From).Has(origin.Counter) && m.runsFree():
		v := m.Join(x, y).Edit()
		v.Known = false
		if least && t.Shape != sketch.DurationShape && x.Known != y.Known && !v.From.Has(origin.Counter) {
			// A count that starts from a parameter has yet to reach its cap.
			v.Lo, v.Hi = min(x.Lo, y.Lo), min(x.Hi, y.Hi)
		}
		return v
	case !least:
		return m.Computed(t, symGreatest, max(x.Lo, y.Lo), max(x.Hi, y.Hi), x, y)
	}
	v := m.Computed(t, symLeast, min(x.Lo, y.Lo), min(x.Hi, y.Hi), x, y)
	if v.Lo > 0 && !y.From.Has(origin.Overflow) {
		v.From &^= origin.Overflow
	}
	return v
}
