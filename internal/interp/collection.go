package interp

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file reads and writes slices and maps.

func (m *Machine) list(st *State, fr *Frame, e *sketch.Expr, t *sketch.Type) *Value {
	if e.Y != nil {
		n := m.Eval(st, fr, e.Y)
		if n.Equals(0) {
			return m.ListOf()
		}
		v := m.UnknownOf(t, fr.Here(), 0)
		v.Inner = n // its length
		return v
	}
	items := m.EvalAll(st, fr, e.Args)
	for i, item := range items {
		if item.Kind == Number {
			items[i] = item.Flagged(Listed)
		}
	}
	v := m.ListOf(items...)
	v.Type = t
	return v
}

func (m *Machine) appended(t *sketch.Type, x, more *Value) *Value {
	const longest = 64
	isList := func(v *Value) bool { return v.Kind == List || v.Kind == Nil }
	if isList(x) && isList(more) && len(x.Items()) < longest {
		return m.ListOf(slices.Concat(x.Items(), more.Items())...).Tagged(x.From & origin.Counter)
	}
	v := m.Derive(t, symAppend, x, more)
	v.Is |= Grown
	return v
}

func (m *Machine) slice(t *sketch.Type, x *Value, bounds []*Value) *Value {
	if len(bounds) == 0 {
		return x
	}
	dropsHead := len(bounds) == 1 && bounds[0].Hi != 0
	if items := x.Items(); dropsHead && bounds[0].Equals(1) && len(items) > 1 && items[0].Kind == Number {
		return m.ListOf(items[1:]...).Tagged(origin.Counter)
	}
	v := m.Derive(t, symSlice, append(bounds, x)...)
	if dropsHead && v.Kind != Text && !x.From.Has(origin.Random) || v.From.Has(origin.Counter) {
		v.From |= origin.Item
	}
	return v
}

func (m *Machine) index(st *State, fr *Frame, e *sketch.Expr, t *sketch.Type) *Value {
	x, i := m.Eval(st, fr, e.X), m.Eval(st, fr, e.Y)
	if fr.TypeOf(e.X.Type).Shape == sketch.MapShape {
		v, _ := m.Lookup(st, Point{fr, e.At}, x, i, t)
		return v
	}
	v := m.element(st, x, i, t)
	switch from := i.From | x.From; {
	case !from.Has(origin.Counter | origin.Random | origin.Item | origin.Pick):
		return v
	case t.Shape.Numeric():
		return v.Tagged(from&(origin.Counter|origin.Random) | origin.Table)
	case i.From.Has(origin.Random | origin.Pick):
		return v.Tagged(origin.Pick)
	}
	return v.Tagged(origin.Item)
}

func (m *Machine) element(st *State, x, i *Value, t *sketch.Type) *Value {
	if x.Kind == Text && x.Known && i.Exact() && 0 <= i.Lo && int(i.Lo) < len(x.Text) && x.From == 0 {
		return NumberOf(float64(x.Text[int(i.Lo)]))
	}
	if x.Kind == Unknown {
		if v := m.Peek(st, x, KeyName(i)); v != nil {
			return v
		}
	}
	items := x.Items()
	if i.Exact() && 0 <= i.Lo && i.Lo < float64(len(items)) {
		return items[int(i.Lo)]
	}
	v := m.Derive(t, symIndex, x, i)
	switch {
	case t.Shape == sketch.PointerShape:
		v.Is |= Listed
	case !t.Shape.Numeric():
	case len(items) > 0:
		guess := items[int(max(0, min(i.Lo, float64(len(items)-1))))]
		v.Lo, v.Hi = guess.Lo, guess.Hi
	case i.From.Has(origin.Counter):
		v.From |= origin.Unseen // a table that is out of sight
	case t.Shape == sketch.IntShape:
		v.Is |= Listed
	}
	return v
}

// Lookup reads an entry of a map, and tells whether it is there.
func (m *Machine) Lookup(st *State, at Point, x, key *Value, t *sketch.Type) (v, found *Value) {
	r := m.RecordOf(st, x)
	if v, found = m.Hooks.Lookup(st, at, r, key, t); v != nil {
		return v, found
	}
	if v = r.Get(KeyName(key)); v != nil {
		return v, True
	}
	isVague := func(e Entry) bool { return e.Key != nil && !e.Key.Known }
	if x.Kind == Nil || r.Rest == nil && (key.Known || len(r.Entries) == 0) && !slices.ContainsFunc(r.Entries, isVague) {
		return ZeroOf(t, x.Sym.With(key.Sym)), False
	}
	found = m.Derive(BoolType, symKey, x, key)
	if t.Shape == sketch.StructShape && r.Rest == nil && len(r.Entries) > 0 && !slices.ContainsFunc(r.Entries, isVague) {
		return m.anyEntry(st, r, t, x.Sym.With(key.Sym)), found
	}
	v = m.Derive(t, symIndex, x, key)
	for _, e := range r.Entries {
		if isVague(e) {
			v.From |= e.Value.From & origin.Advice // it may be this one
		}
	}
	return v, found
}

// anyEntry returns a struct that stands for whichever entry of a table is chosen.
func (m *Machine) anyEntry(st *State, table *Record, t *sketch.Type, id Sym) *Value {
	r := m.RecordOf(st, table.Entries[0].Value)
	for _, e := range table.Entries[1:] {
		r = m.joinRecords(r, m.RecordOf(st, e.Value))
	}
	return m.NewObject(st, t, id, r)
}

func (m *Machine) keyAt(st *State, x, i *Value) *Value {
	if r := m.RecordOf(st, x); r.Rest == nil && i.Exact() && int(i.Lo) < len(r.Entries) && r.Entries[int(i.Lo)].Key != nil {
		return r.Entries[int(i.Lo)].Key
	}
	return m.Derive(StringType, symKey, x, i)
}

func (m *Machine) storeElement(st *State, fr *Frame, dst *sketch.Expr, v *Value) {
	x, i := m.Eval(st, fr, dst.X), m.Eval(st, fr, dst.Y)
	switch t := fr.TypeOf(dst.X.Type); {
	case t.Shape == sketch.MapShape:
		m.Put(st, x, i, v)
	case x.Kind == List && i.Exact() && 0 <= i.Lo && int(i.Lo) < len(x.Items()):
		items := slices.Clone(x.Items())
		items[int(i.Lo)] = v
		m.Store(st, fr, dst.X, m.ListOf(items...))
	case x.Kind == List:
		m.Store(st, fr, dst.X, m.Derive(t, symIndex, x, v))
	case x.Kind == Unknown && v.Kind == Number:
		m.Poke(st, x, KeyName(i), v) // it may be a count
	}
}

func (m *Machine) length(st *State, x *Value) *Value {
	var n int
	switch {
	case x.Kind == Nil, x.Kind == List:
		n = len(x.Items())
	case x.Kind == Text && x.Known:
		n = len(x.Text)
	case x.Kind == Object && m.RecordOf(st, x).Rest == nil:
		n = len(m.RecordOf(st, x).Entries)
	case x.Kind == Unknown && x.Inner != nil && x.Inner.Kind == Number:
		return x.Inner
	default:
		length := m.Derive(IntType, symLength, x)
		length.From |= origin.Length
		return length
	}
	length := m.values.put(*NumberOf(float64(n)))
	length.From = x.From
	return length
}
