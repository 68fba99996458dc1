package explore

import (
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// Each function named for a role makes the calls that it knows, and reports
// whether c was one.

func (m *machine) clockReading() *value {
	return &value{kind: number, from: fromClock, sym: m.tick.with(36), born: m.now}
}

func (m *machine) newTimer(c *call, t *sketch.Type, length *value, ticks bool) *value {
	ch := &value{kind: timer, sym: c.frame.here().with(length.sym), inner: length, born: m.now}
	if ticks {
		ch.from = isTicker
	}
	c.assumed = slices.DeleteFunc(c.assumed, func(a assumption) bool { return a.sym == ch.sym }) // it has yet to fire
	if t.Shape == sketch.ChanShape {
		return ch
	}
	return m.newObject(c.state, t, c.frame.here(), &record{entries: []entry{{name: "C", value: ch}}})
}

func (m *machine) timeRole(c *call) bool {
	x, y, t := c.arg(0), c.arg(1), c.resultType(0)
	unit := float64(known.Unit(c.callee.Short))
	switch role := c.callee.Role; role {
	case known.Sleep:
		c.wait(retry.Sleep, c.at(), x)
	case known.After, known.NewTimer, known.Tick, known.NewTicker:
		c.returns(m.newTimer(c, t, x, role == known.Tick || role == known.NewTicker))
	case known.ResetTimer:
		ticks := strings.HasPrefix(c.callee.Name, "time.Ticker")
		m.poke(c.state, x, "C", m.newTimer(c, &sketch.Type{Shape: sketch.ChanShape}, y, ticks))
		c.returns(m.unknownOf(boolType, c.frame.here(), 0))
	case known.Block:
		c.wait(retry.Event, c.at(), indefinite)
	case known.Now:
		now := m.clockReading()
		if m.trial != nil {
			now.setMade(c.spot()) // a key may be made of it
		}
		c.returns(now)
	case known.Since:
		c.returns(m.arithmetic(token.SUB, t, m.clockReading(), x))
	case known.Until:
		c.returns(m.arithmetic(token.SUB, t, x, m.clockReading()))
	case known.Sum:
		c.returns(m.arithmetic(token.ADD, t, x, y))
	case known.Difference:
		c.returns(m.arithmetic(token.SUB, t, x, y))
	case known.Later:
		c.returns(m.compare(c.at(), token.GTR, x, y))
	case known.Earlier:
		c.returns(m.compare(c.at(), token.LSS, x, y))
	case known.IsZero:
		if x.from.has(fromClock|fromAdvice) && !x.from.has(fromSetting|fromShared) {
			c.returns(falseValue)
		} else {
			c.returns(m.compare(c.at(), token.EQL, x, zeroNumber))
		}
	case known.FromUnit:
		v := m.mapped(t, 37, x, func(n float64) float64 { return n * unit })
		v.known, v.from = false, v.from&^fromEpoch
		c.returns(v)
	case known.ToUnit:
		v := m.mapped(t, 38, x, func(n float64) float64 { return n / unit })
		if unit > 1 {
			v.from &^= fromUnit
		}
		c.returns(v)
	default:
		return false
	}
	return true
}

func (m *machine) numberRole(c *call) bool {
	x, y, t := c.arg(0), c.arg(1), c.resultType(0)
	switch c.callee.Role {
	case known.Same:
		c.returns(x)
	case known.Upper:
		c.returns(recased(x, strings.ToUpper))
	case known.Lower:
		c.returns(recased(x, strings.ToLower))
	case known.Power:
		c.returns(m.computed(t, 39, math.Pow(x.lo, y.lo), math.Pow(x.hi, y.hi), x, y))
	case known.PowerOfTwo:
		c.returns(m.mapped(t, 40, x, math.Exp2))
	case known.PowerOfE:
		c.returns(m.mapped(t, 41, x, math.Exp))
	case known.PowerOfTen:
		c.returns(m.mapped(t, 42, x, func(n float64) float64 { return math.Pow(10, n) }))
	case known.Least, known.Greatest:
		c.returns(m.extreme(c.callee.Role == known.Least, t, c.args))
	case known.Floor:
		c.returns(m.mapped(t, 43, x, math.Floor))
	case known.Ceiling:
		c.returns(m.mapped(t, 44, x, math.Ceil))
	case known.RandomBelow, known.RandomFraction, known.RandomValue:
		m.draw(c)
	case known.RandomSource:
		source := &value{sym: c.frame.here(), typ: t}
		if c.operand(func(v *value) bool { return !v.from.has(isLiteral | isSeeded) }) == nil {
			source.kind, source.from = object, isSeeded
		}
		c.returns(source)
	case known.ParseNumber, known.ParseDuration, known.ParseDate:
		return m.parse(c)
	case known.Contains:
		return m.contains(c)
	default:
		return false
	}
	return true
}

func recased(x *value, change func(string) string) *value {
	if !x.known {
		return x
	}
	return textOf(change(x.text)).tagged(x.from)
}

func (m *machine) draw(c *call) {
	t, limit := c.resultType(0), c.arg(len(c.args)-1)
	v := m.unknownOf(t, c.frame.here().with(m.tick), fromRandom)
	v.setMade(c.spot())
	switch {
	case c.callee.Role == known.RandomFraction:
		v.known, v.lo, v.hi = true, 0, math.Nextafter(1, 0)
	case c.callee.Role == known.RandomBelow:
		v.absorb(limit)
		v.kind, v.known, v.lo, v.hi = number, limit.known, 0, max(limit.hi-1, 0)
		if limit.known && limit.hi <= 0 && !limit.from.has(fromOverflow) {
			if v.known = false; !m.runsFree() && !limit.from.has(fromJoin) {
				v.setSlip(&slip{kind: retry.EmptyRange, at: c.at()})
			}
		} else if v.exact() && limit.from.has(isLiteral) {
			v.setSlip(&slip{kind: retry.Truncated, at: c.at()})
			v.settled()
		}
	case c.callee.Short == "Read":
		m.store(c.state, c.frame, whole(c.in.Src[len(c.in.Src)-1]), &value{sym: v.sym, from: fromRandom, extra: v.extra})
	case t.Shape == sketch.PointerShape:
		v.kind, v.lo, v.hi, v.known = number, 0, max(limit.hi-1, 0), limit.known // a big.Int
	}
	if c.callee.Method && c.arg(0).from.has(isSeeded) {
		v.from &^= fromRandom // every client draws the same numbers
	}
	if c.returns(v); c.returnsError() {
		c.returns(v, nilValue)
	}
}

// whole returns the variable that a slice expression is a part of.
func whole(e *sketch.Expr) *sketch.Expr {
	for e.Op == sketch.Slice {
		e = e.X
	}
	return e
}

var parseError = &value{kind: errorValue, sym: 45}

// parse parses a text that is known, such as the server's advice.
func (m *machine) parse(c *call) bool {
	role, t, s := c.callee.Role, c.resultType(0), c.arg(0)
	if role == known.ParseDate {
		s = c.arg(len(c.args) - 1)
	}
	if !s.known {
		return false
	}
	var n float64
	var err error
	switch role {
	case known.ParseNumber:
		n, err = strconv.ParseFloat(s.text, 64)
	case known.ParseDuration:
		var d time.Duration
		d, err = time.ParseDuration(s.text)
		if n = float64(d); s.text == adviceSeconds && m.trial != nil {
			m.trial.unparsed = c.spot()
		}
	case known.ParseDate:
		_, err = time.Parse(time.RFC1123, s.text)
		n = float64(advisedWait)
	}
	if err != nil {
		c.returns(zeroNumber, parseError)
		return true
	}
	v := numberOf(n)
	v.typ, v.from, v.known = t, s.from&inherited, role != known.ParseDate && !s.from.has(fromEpoch)
	c.returns(v, nilValue)
	return true
}

// contains looks for a value in a list whose elements are known.
func (m *machine) contains(c *call) bool {
	x, wanted := c.arg(0), c.arg(1)
	if x.kind != list && x.kind != null {
		if wanted.from.has(fromStatus) {
			c.returns(m.derive(boolType, 46, x, wanted).tagged(fromFailure | fromHook))
			return true
		}
		return false
	}
	found := false
	for _, item := range x.items() {
		test := m.compare(c.at(), token.EQL, wanted, item)
		if !test.known {
			return false
		}
		found = found || test.isTrue()
	}
	c.returns(boolOf(found))
	return true
}

func (m *machine) contextRole(c *call) bool {
	parent := c.arg(0)
	if parent.kind != context {
		parent = &value{kind: context, sym: parent.sym, from: fromCancel}
	}
	switch c.callee.Role {
	case known.Background:
		c.returns(background)
	case known.DeriveContext:
		c.returns(parent)
	case known.WithCancel:
		if len(c.in.Dst) == 2 && c.callee.Path == "context" && !c.isRead(1) {
			c.returns(parent, m.cancelOf(background))
			break
		}
		ctx := parent.tagged(fromCancel)
		if m.trial == nil {
			ctx = ctx.edit()
			ctx.sym = ctx.sym.with(c.frame.here()) // it can end ahead of its parent
		}
		c.returns(ctx, m.cancelOf(ctx))
	case known.WithDeadline:
		ctx := parent
		if !parent.from.has(fromClock) {
			ctx = &value{kind: context, sym: c.frame.here(), from: parent.from | fromClock, inner: c.arg(1), born: m.now}
		}
		c.returns(ctx, m.cancelOf(ctx))
	case known.Cancel:
		if parent != background && m.trial != nil {
			c.assume(endOf(parent), true, true)
		}
	case known.Deadline:
		if parent.from != 0 {
			return false
		}
		c.returns(zeroNumber, falseValue)
	case known.Done:
		c.returns(&value{kind: done, sym: endOf(parent), inner: parent})
	default:
		return false
	}
	return true
}

var background = &value{kind: context, sym: 48}

// endOf names the test of whether a context has ended, however it is asked.
func endOf(ctx *value) sym { return ctx.sym.with(31) }

// cancelOf returns the function that ends a context. One that is made within an
// attempt shares its parent's sym, and is of no account to later attempts.
func (m *machine) cancelOf(ctx *value) *value {
	if m.trial != nil {
		ctx = background
	}
	return m.callableOf(&function{callee: cancelFunc, recv: ctx}, 47)
}

var cancelFunc = newCallee(&sketch.Callee{Path: "sync", Name: "cancel", Role: known.Cancel})

// contextIn returns the context that a call is given, or that its request has.
func (m *machine) contextIn(c *call) *value {
	for _, arg := range c.args {
		if arg.kind == context {
			return arg
		}
		if ctx := m.peek(c.state, arg, contextField); ctx != nil && ctx.kind == context {
			return ctx
		}
	}
	return nil
}
