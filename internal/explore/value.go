package explore

import (
	"cmp"
	"hash/maphash"
	"math"
	"time"
	"unicode/utf8"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A value is what is known of a Go value. It never changes once it is made.
type value struct {
	from origin
	kind kind

	// known means that a number lies between lo and hi, or that a boolean or
	// a text is exact. An unknown number still has a lo and a hi: a guess,
	// which shows how it grows from round to round.
	known  bool
	not    bool // an unknown boolean is the opposite of sym
	lo, hi float64

	born int32 // the round of the oldest clock reading in it
	via  cell  // the self-updating variable that a number was read from

	sym  sym
	site sym          // where an object is made, which is the same in each round
	typ  *sketch.Type // the concrete type, if it is certain
	text string       // the visible part of a string, with gap for the rest
	name string       // what a setting is called, or what a test looks at

	inner *value // a wrapped error or reader, a timer's length, a deadline

	// extra is nil for most values. Millions are made, and each word of them counts.
	extra *extra
}

// gap stands for the unknown parts of a text.
const gap = "…"

// longAgo is a round before any other.
const longAgo = 1

type kind uint8

const (
	unknown kind = iota // has fields, all unknown, in a record keyed by sym
	null
	boolean
	number
	text
	list
	object  // a struct or a map that was seen being made
	pointer // to the cell keyed by sym
	callable
	errorValue // not nil; it wraps inner, if that is set
	failure    // the error of the failing operation
	context
	done  // the Done channel of the context inner
	timer // a channel that fires after inner
)

// An origin is a set of things that a value derives from.
type origin uint64

const (
	fromSetting origin = 1 << iota // a parameter, or a field that nothing changes
	fromShared                     // something that another goroutine may change
	fromHook                       // code that is out of sight
	fromRandom
	fromClock
	fromCancel  // a context that someone can cancel
	fromAdvice  // a header that says when to come back
	fromEpoch   // such a header that holds a time, not yet set against the clock
	fromStatus  // the status of the response
	fromFailure // anything else that the failing operation returned
	fromAnswer  // what an operation returned that succeeded
	fromCounter // a number that changes in each round
	fromIndex   // the same, in a loop other than the site's
	fromItem    // the next element of a sequence
	fromPick    // a choice among servers or connections
	fromUnit    // a duration with its unit, as opposed to a bare number
	fromTable   // an element of a list of numbers
	fromCap     // the lesser of two numbers
	fromOverflow
	fromLength  // of a list or a text
	fromContent // the text of an error, or the size of a failed answer
	fromJoin    // one of several values, by the way that a test went

	// These describe a value itself, and pass to nothing derived from it.
	isLiteral
	isPending // the result of a failed operation that has yet to yield its error
	isTicker
	isListed    // a number that is an entry of a list or a key of a map
	isEither    // the join of two values
	isVerdict   // of a function value on a response
	isGrown     // by append
	isHeader    // of a request
	isParameter // of the function that a site is in
	isIndexOf   // a phrase in a text
	isOwnError  // a variable or type that the project declares, or a test for one
	isLibraryDefault
	isSeeded // a random source with a constant seed

	inherited = isLiteral - 1
)

func (o origin) has(some origin) bool { return o&some != 0 }

// A sym names a value by the way in which it was computed, so that two
// unknown values with one sym are equal.
type sym uint64

var seed = maphash.MakeSeed()

func symOf(s string) sym { return sym(maphash.String(seed, s)) }

func (s sym) with(t sym) sym {
	h := (uint64(s)<<7 | uint64(s)>>57 ^ uint64(t)) * 0x9e3779b97f4a7c15
	return sym(h ^ h>>29 + 1)
}

var (
	nilValue   = &value{kind: null, sym: 1}
	falseValue = &value{kind: boolean, known: true, sym: 2}
	trueValue  = &value{kind: boolean, known: true, lo: 1, hi: 1, sym: 3}
	emptyText  = textOf("")
)

func boolOf(b bool) *value {
	if b {
		return trueValue
	}
	return falseValue
}

func numberOf(x float64) *value {
	return &value{kind: number, known: true, lo: x, hi: x, sym: numberSym(x)}
}

func numberSym(x float64) sym { return sym(4).with(sym(math.Float64bits(x))) }

func textOf(s string) *value { return &value{kind: text, known: true, text: s, sym: symOf(s)} }

func (m *machine) listOf(items ...*value) *value {
	v := m.newValue(list, 5, 0)
	v.extra = m.extras.put(extra{items: items})
	for _, item := range items {
		v.sym = v.sym.with(item.essence())
	}
	return v
}

func (m *machine) callableOf(fn *function, s sym) *value {
	v := m.newValue(callable, s, 0)
	v.extra = m.extras.put(extra{fn: fn})
	return v
}

func (m *machine) newValue(k kind, s sym, from origin) *value {
	v := &m.values.take(1)[0]
	*v = value{kind: k, sym: s, from: from}
	return v
}

// unknownOf returns a value of which only the type is known.
func (m *machine) unknownOf(t *sketch.Type, s sym, from origin) *value {
	v := m.newValue(unknown, s, from)
	guess := func(x float64) { v.kind, v.lo, v.hi = number, x, x }
	switch t.Shape {
	case sketch.BoolShape:
		v.kind = boolean
	case sketch.IntShape, sketch.UintShape:
		guess(3)
	case sketch.FloatShape:
		guess(2)
	case sketch.DurationShape:
		guess(float64(time.Second))
	case sketch.TimeShape:
		guess(0)
		v.born = longAgo
	case sketch.StringShape:
		v.kind, v.text = text, gap
	case sketch.ContextShape:
		v.kind, v.from = context, fromCancel
	}
	if !t.Shape.Abstract() {
		v.typ = t
	}
	return v
}

// derive returns an unknown value that is some function of the operands.
func (m *machine) derive(t *sketch.Type, s sym, operands ...*value) *value {
	v := m.unknownOf(t, s, 0)
	v.born = 0
	for _, x := range operands {
		v.absorb(x)
	}
	return v
}

// absorb makes a value that is under construction depend on x.
func (v *value) absorb(x *value) {
	v.sym = v.sym.with(x.essence())
	for _, item := range x.items() {
		v.absorb(item)
	}
	if x.kind == context {
		return
	}
	v.from |= x.from & inherited
	if v.name == "" {
		v.name = x.name
	}
	if v.via == 0 {
		v.via = x.via
	}
	if x.born != 0 && (v.born == 0 || x.born < v.born) {
		v.born = x.born
	}
	if x.extra != nil {
		v.inherit(x.extra)
	}
}

// essence is the sym of v, but for the round in which an object was made.
func (v *value) essence() sym { return cmp.Or(v.site, v.sym) }

// edit returns a copy of v to change.
func (v *value) edit() *value {
	c := *v
	return &c
}

func (v *value) tagged(from origin) *value {
	if v.from&from == from {
		return v
	}
	c := v.edit()
	c.from |= from
	return c
}

func (v *value) exact() bool { return v.known && v.lo == v.hi }

func (v *value) isTrue() bool { return v.known && v.lo != 0 }

// present reports whether v is certainly not nil.
func (v *value) present() bool { return v.kind != unknown && v.kind != null }

func isNil(v *value) bool { return v.kind == null }

func (v *value) isError() bool {
	return v.kind == errorValue || v.kind == failure || v.inner != nil && v.inner.kind == failure
}

func (v *value) typeName() string {
	if v.typ == nil {
		return ""
	}
	return v.typ.Name
}

func (m *machine) negated(v *value) *value {
	if v.known {
		return boolOf(!v.isTrue()).tagged(v.from & inherited)
	}
	c := m.values.put(*v)
	c.not = !c.not
	return c
}

func same(a, b *value) bool {
	return a == b || a.sym == b.sym && a.kind == b.kind && a.not == b.not && a.from == b.from
}

// distinct reports whether joining a and b would lose a decision that later
// code is likely to test.
func distinct(a, b *value) bool {
	switch {
	case a.sym == b.sym && a.not == b.not:
		return false
	case a.kind == boolean:
		return a.known || b.known
	case a.kind == number && b.kind == number:
		return a.from.has(isLiteral) && (a.lo <= 0 || b.from.has(isLiteral)) || b.from.has(isLiteral) && b.lo <= 0
	case a.kind == null || b.kind == null:
		return true
	case isErrorConstant(a, b), isErrorConstant(b, a):
		return true
	}
	return a.kind == object || b.kind == object || a.kind == callable || b.kind == callable
}

// isErrorConstant reports whether v is a text of a named type that shares a
// variable with an error, or with a text of another named type.
func isErrorConstant(v, other *value) bool {
	isNamedText := func(v *value) bool { return v.kind == text && v.known && v.typeName() != "" }
	return isNamedText(v) && (other.isError() || isNamedText(other) && other.typeName() != v.typeName())
}

// join returns a value that stands for both a and b.
func (m *machine) join(a, b *value) *value {
	if same(a, b) {
		return a
	}
	if a.sym == b.sym && a.kind == b.kind && a.not == b.not {
		return a.tagged(b.from & inherited)
	}
	if b.weight() > a.weight() || b.weight() == a.weight() && b.hi > a.hi {
		a, b = b, a
	}
	switch {
	case a.kind == object && b.kind == null:
		// What is done to the object is done only where there is one.
		return a
	case a.kind == b.kind && a.kind == list && len(a.items()) > len(b.items()):
		return a
	case a.kind == b.kind && a.kind == list:
		return b
	}
	v := m.newValue(unknown, a.sym, fromJoin|isEither)
	v.absorb(a)
	v.absorb(b)
	if a.typ == b.typ {
		v.typ = a.typ
	}
	switch {
	case a.kind == number && b.kind == number:
		v.kind, v.lo, v.hi = number, a.lo, a.hi
		if a.from.has(fromRandom) && a.known && b.known && b.from.has(fromRandom|isLiteral) && a.lo <= b.lo && b.hi <= a.hi {
			v.known = true // jitter, cut to a limit
		}
		if a.from.has(fromCounter) {
			v.from |= fromCap
		}
	case a.kind == text && b.kind == text:
		v.kind, v.text = text, commonText(a.text, b.text)
	case a.isError() && b.isError():
		v.kind, v.inner = errorValue, a
	case a.kind == context || b.kind == context:
		v.kind, v.from, v.inner = context, a.from|b.from, a.inner
	case a.kind == timer && b.kind == timer:
		v.kind, v.inner, v.from = timer, m.join(a.inner, b.inner), a.from|b.from
	case a.kind == timer || a.kind == done:
		return a
	case a.kind == boolean:
		v.kind = boolean
	case a.kind == callable || b.kind == callable:
		v.from |= fromSetting
	}
	return v
}

// weight ranks values by how much they tell. A join keeps the guess of the
// heavier one, which makes a fallback or a cap give way to the real formula.
func (v *value) weight() int {
	switch {
	case v.kind == null:
		return 0
	case v.kind == failure || v.from.has(fromAdvice):
		return 6
	case v.from.has(fromCounter):
		return 5
	case v.from.has(isLiteral):
		return 3
	case v.kind == unknown:
		return 1
	case v.from&inherited&^(fromUnit|fromJoin) == fromSetting && v.via == 0:
		return 2
	}
	return 4
}

// commonText keeps the start that two texts share.
func commonText(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return concat(a[:n], gap)
}

func concat(a, b string) string {
	const longest = 300
	if len(a) > longest {
		b = gap
	}
	if len(a) >= len(gap) && a[len(a)-len(gap):] == gap && len(b) >= len(gap) && b[:len(gap)] == gap {
		b = b[len(gap):]
	}
	return a + b
}
