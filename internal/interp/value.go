package interp

import (
	"cmp"
	"hash/maphash"
	"math"
	"time"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A Value is what is known of a Go value. It never changes once it is made.
type Value struct {
	From origin.Set
	Is   Flags
	Kind Kind

	// Known means that a number lies between Lo and Hi, or that a boolean or
	// a text is exact. An unknown number still has a Lo and a Hi: a guess,
	// which shows how it grows from round to round.
	Known  bool
	Not    bool // an unknown boolean is the opposite of Sym
	Lo, Hi float64

	Born int32 // the round of the oldest clock reading in it
	Via  Cell  // the self-updating variable that a number was read from

	Sym  Sym
	Site Sym          // where an object is made, which is the same in each round
	Type *sketch.Type // the concrete type, if it is certain
	Text string       // the visible part of a string, with Gap for the rest
	Name string       // what a setting is called, or what a test looks at

	// Inner is a wrapped error or reader, a timer's length or a deadline. For a test
	// of a counter or of the clock it is how far the operands are apart.
	Inner *Value

	// extra is nil for most values. Millions are made, and each word of them counts.
	extra *extra
}

// Gap stands for the unknown parts of a text.
const Gap = "…"

// longAgo is a round before any other.
const longAgo = 1

// A Kind is a kind of value.
type Kind uint8

const (
	Unknown Kind = iota // has fields, all unknown, in a record keyed by Sym
	Nil
	Bool
	Number
	Text
	List
	Object  // a struct or a map that was seen being made
	Pointer // to the cell keyed by Sym
	Func
	Error     // that was seen being made; it wraps Inner, if that is set
	SomeError // not nil, but of unknown identity
	Context
	Done  // the Done channel of the context Inner
	Timer // a channel that fires after Inner
)

// Flags describe a value itself. Unlike its origins, they pass to nothing derived from it.
type Flags uint16

const (
	Literal        Flags = 1 << iota
	LibraryDefault       // a literal in the model of a library
	Listed               // a number or a pointer that is an entry of a list, or a key of a map
	Either               // the join of two values
	Grown                // by append
	Parameter            // of the outermost function
	Optional             // a function that is nil wherever the code asks
	Pending              // a result that has yet to yield its error
	Ticker               // a Timer that fires again and again
	Verdict              // of a function that is out of sight
	IndexOf              // a phrase in a text
	Seeded               // a random source with a constant seed
	Wrapper              // a SomeError that is sure to wrap another
	Declared             // an error of the project's own, or a test for one
	Timestamp            // a time as a plain number, so that a number set against it is a time too
)

// Has reports whether any of the flags is set.
func (f Flags) Has(some Flags) bool { return f&some != 0 }

// A Sym names a value by the way in which it was computed, so that two
// unknown values with one Sym are equal.
type Sym uint64

var seed = maphash.MakeSeed()

// SymOf returns the Sym of a name.
func SymOf(s string) Sym { return Sym(maphash.String(seed, s)) }

// With returns the Sym of something computed from s and t.
func (s Sym) With(t Sym) Sym {
	h := (uint64(s)<<7 | uint64(s)>>57 ^ uint64(t)) * 0x9e3779b97f4a7c15
	return Sym(h ^ h>>29 + 1)
}

// The Syms of the machine's own ways of computing a value. Those below are tokens.
const (
	symNil Sym = 1<<16 + iota
	symFalse
	symTrue
	symNumber
	symList
	symUnset
	symGlobal
	symTarget
	symDeref
	symAddress
	symAppend
	symSlice
	symIndex
	symKey
	symLength
	symConvert
	symLeast
	symGreatest
	symFree
	symRound
	symWide
	symMissing
)

// Values that are always the same.
var (
	NilValue   = &Value{Kind: Nil, Sym: symNil}
	False      = &Value{Kind: Bool, Known: true, Sym: symFalse}
	True       = &Value{Kind: Bool, Known: true, Lo: 1, Hi: 1, Sym: symTrue}
	EmptyText  = TextOf("")
	ZeroNumber = NumberOf(0).Flagged(Literal)
)

// Types for values that no sketch gives a type.
var (
	AnyType      = &sketch.Type{}
	BoolType     = &sketch.Type{Shape: sketch.BoolShape}
	IntType      = &sketch.Type{Shape: sketch.IntShape}
	StringType   = &sketch.Type{Shape: sketch.StringShape}
	DurationType = &sketch.Type{Shape: sketch.DurationShape}
)

// BoolOf returns True or False.
func BoolOf(b bool) *Value {
	if b {
		return True
	}
	return False
}

// NumberOf returns an exact number.
func NumberOf(x float64) *Value {
	return &Value{Kind: Number, Known: true, Lo: x, Hi: x, Sym: numberSym(x)}
}

func numberSym(x float64) Sym { return symNumber.With(Sym(math.Float64bits(x))) }

// TextOf returns an exact text.
func TextOf(s string) *Value { return &Value{Kind: Text, Known: true, Text: s, Sym: SymOf(s)} }

// ListOf returns a list of known length.
func (m *Machine) ListOf(items ...*Value) *Value {
	v := m.NewValue(List, symList, 0)
	v.extra = m.extras.put(extra{items: items})
	for _, item := range items {
		v.Sym = v.Sym.With(item.Essence())
	}
	return v
}

// FuncOf returns a value that can be called.
func (m *Machine) FuncOf(fn *Target, s Sym) *Value {
	v := m.NewValue(Func, s, 0)
	v.extra = m.extras.put(extra{fn: fn})
	return v
}

// NewValue returns a value that is under construction.
func (m *Machine) NewValue(k Kind, s Sym, from origin.Set) *Value {
	v := &m.values.take(1)[0]
	*v = Value{Kind: k, Sym: s, From: from}
	return v
}

// UnknownOf returns a value of which only the type is known.
func (m *Machine) UnknownOf(t *sketch.Type, s Sym, from origin.Set) *Value {
	v := m.NewValue(Unknown, s, from)
	guess := func(x float64) { v.Kind, v.Lo, v.Hi = Number, x, x }
	switch t.Shape {
	case sketch.BoolShape:
		v.Kind = Bool
	case sketch.IntShape, sketch.UintShape:
		guess(3)
	case sketch.FloatShape:
		guess(2)
	case sketch.DurationShape:
		guess(float64(time.Second))
	case sketch.TimeShape:
		guess(0)
		v.Born = longAgo
	case sketch.StringShape:
		v.Kind, v.Text = Text, Gap
	case sketch.ContextShape:
		v.Kind, v.From = Context, origin.Cancel
	}
	if !t.Shape.Abstract() {
		v.Type = t
	}
	return v
}

// ZeroOf returns the zero value of a type. That of a struct has the given identity.
func ZeroOf(t *sketch.Type, id Sym) *Value {
	switch {
	case t.Shape == sketch.BoolShape:
		return False
	case t.Shape.Numeric():
		return ZeroNumber
	case t.Shape == sketch.StringShape:
		return EmptyText
	case t.Shape == sketch.StructShape:
		return &Value{Kind: Object, Type: t, Sym: id}
	case t.Shape.Nilable():
		return NilValue
	}
	return &Value{Sym: id}
}

// Derive returns an unknown value that is some function of the operands.
func (m *Machine) Derive(t *sketch.Type, s Sym, operands ...*Value) *Value {
	v := m.UnknownOf(t, s, 0)
	v.Born = 0
	for _, x := range operands {
		v.Absorb(x)
	}
	return v
}

// Absorb makes a value that is under construction depend on x.
func (v *Value) Absorb(x *Value) {
	v.Sym = v.Sym.With(x.Essence())
	for _, item := range x.Items() {
		v.Absorb(item)
	}
	if x.Kind == Context {
		return
	}
	v.From |= x.From
	v.Name, v.Via = cmp.Or(v.Name, x.Name), cmp.Or(v.Via, x.Via)
	if x.Born != 0 && (v.Born == 0 || x.Born < v.Born) {
		v.Born = x.Born
	}
	if x.extra != nil {
		v.inherit(x.extra)
	}
}

// Essence is the Sym of v, but for the round in which an object was made.
func (v *Value) Essence() Sym { return cmp.Or(v.Site, v.Sym) }

// Edit returns a copy of v to change.
func (v *Value) Edit() *Value {
	c := *v
	return &c
}

// Tagged returns v with more origins.
func (v *Value) Tagged(from origin.Set) *Value {
	if v.From&from == from {
		return v
	}
	c := v.Edit()
	c.From |= from
	return c
}

// Flagged returns v with more flags.
func (v *Value) Flagged(flags Flags) *Value {
	c := v.Edit()
	c.Is |= flags
	return c
}

// Exact reports whether v is one number, text or boolean.
func (v *Value) Exact() bool { return v.Known && v.Lo == v.Hi }

// Equals reports whether v is exactly the number x.
func (v *Value) Equals(x float64) bool { return v.Kind == Number && v.Exact() && v.Lo == x }

// IsTrue reports whether v is certainly true.
func (v *Value) IsTrue() bool { return v.Known && v.Lo != 0 }

// IsNil reports whether v is certainly nil.
func (v *Value) IsNil() bool { return v.Kind == Nil }

// IsError reports whether v is an error that is not nil, or holds one of unknown identity.
func (v *Value) IsError() bool {
	return v.Kind == Error || v.Kind == SomeError || v.Inner != nil && v.Inner.Kind == SomeError
}

// IsSentinel reports whether v is an error in a package variable.
func (v *Value) IsSentinel() bool { return v.Kind == Error && v.Name != "" }

// IsDuration reports whether v is a length of time.
func (v *Value) IsDuration() bool {
	return v.Kind == Number && (v.Type != nil && v.Type.Shape == sketch.DurationShape || v.From.Has(origin.Unit))
}

// TypeName returns the name of the concrete type, or "".
func (v *Value) TypeName() string {
	if v.Type == nil {
		return ""
	}
	return v.Type.Name
}

// Visible returns what can be seen of v as text.
func (v *Value) Visible() string {
	if v.Text == "" && (v.Kind != Text || !v.Known) {
		return Gap
	}
	return v.Text
}

// IsOld reports whether a clock reading, a timer or a deadline dates from
// before the present round of the watched loop.
func (m *Machine) IsOld(v *Value) bool { return v.Born != 0 && v.Born < m.Now }

// Concat joins two texts that may have gaps.
func Concat(a, b string) string {
	const longest = 300
	if len(a) > longest {
		b = Gap
	}
	if len(a) >= len(Gap) && a[len(a)-len(Gap):] == Gap && len(b) >= len(Gap) && b[:len(Gap)] == Gap {
		b = b[len(Gap):]
	}
	return a + b
}
