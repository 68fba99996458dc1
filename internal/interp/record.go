package interp

import (
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// A Record holds the fields of a struct, or the entries of a map. It never
// changes once it is made.
type Record struct {
	Entries []Entry

	// Rest stands for the fields that have no entry. If nil, they are zero.
	Rest *Value
}

// An Entry is a field, or with a Key an entry of a map.
type Entry struct {
	Name       string
	Key, Value *Value
}

// Hidden starts the names of the fields that hooks add to objects. Where two
// paths meet and only one has such a field, it is kept as it is.
const Hidden = "·"

// ZeroRecord is the record of a zero value.
var ZeroRecord = new(Record)

// Get returns the value of an entry, or nil.
func (r *Record) Get(name string) *Value {
	for _, e := range r.Entries {
		if e.Name == name {
			return e.Value
		}
	}
	return nil
}

// KeyName names the entry of a map.
func KeyName(key *Value) string {
	if key.Kind == Text && key.Known {
		return key.Text
	}
	return Gap + strconv.FormatUint(uint64(key.Sym), 36)
}

// NewRecord returns a record with copies of the entries.
func (m *Machine) NewRecord(rest *Value, entries ...Entry) *Record {
	return m.copyOf(&Record{entries, rest}, len(entries))
}

// With returns r with an entry set.
func (m *Machine) With(r *Record, e Entry) *Record {
	i := slices.IndexFunc(r.Entries, func(old Entry) bool { return old.Name == e.Name })
	if i < 0 {
		i = len(r.Entries)
	}
	c := m.copyOf(r, max(i+1, len(r.Entries)))
	c.Entries[i] = e
	return c
}

// copyOf returns a record of n entries, to be filled in, that starts as r does.
func (m *Machine) copyOf(r *Record, n int) *Record {
	c := m.records.put(Record{m.entries.take(n), r.Rest})
	copy(c.Entries, r.Entries)
	return c
}

// withValues returns r with other values for its entries, or r itself if they are the same.
func (m *Machine) withValues(r *Record, replace func(Entry) *Value) *Record {
	result := r
	for i, e := range r.Entries {
		if v := replace(e); v != e.Value {
			if result == r {
				result = m.copyOf(r, len(r.Entries))
			}
			result.Entries[i].Value = v
		}
	}
	return result
}

// RecordOf returns the fields of v.
func (m *Machine) RecordOf(st *State, v *Value) *Record {
	if r := m.storedRecord(st, v); r != nil {
		return r
	}
	return &Record{Rest: v}
}

// storedRecord returns the record of v, or nil if all its fields are unknown.
func (m *Machine) storedRecord(st *State, v *Value) *Record {
	if Nil <= v.Kind && v.Kind <= List {
		return nil // it has no fields
	}
	c := m.cells.find(v.Sym)
	if c == 0 && v.Kind == Object {
		c = m.CellOf(v.Sym) // it may be frozen
	}
	if c != 0 {
		if r := m.load(st, c).record; r != nil {
			return r
		}
	}
	if v.Kind == Object {
		return ZeroRecord
	}
	return nil
}

// SetRecord sets all the fields of v.
func (m *Machine) SetRecord(st *State, v *Value, r *Record) {
	if v.Kind != Nil {
		c := m.CellOf(v.Sym)
		m.slots[c].typ = v.Type
		st.heap.set(c, content{record: r})
	}
}

// Peek returns a field of v if it has been set, and otherwise nil.
func (m *Machine) Peek(st *State, v *Value, name string) *Value {
	if r := m.storedRecord(st, v); r != nil {
		return r.Get(name)
	}
	return nil
}

// Poke sets a field of v.
func (m *Machine) Poke(st *State, v *Value, name string, to *Value) {
	m.SetRecord(st, v, m.With(m.RecordOf(st, v), Entry{Name: name, Value: to}))
}

// Put sets an entry of a map.
func (m *Machine) Put(st *State, entries, key, to *Value) {
	m.SetRecord(st, entries, m.With(m.RecordOf(st, entries), Entry{KeyName(key), key, to}))
}

// NewObject returns an object whose identity is its place and the present
// round, so that states that run side by side make the same one.
func (m *Machine) NewObject(st *State, t *sketch.Type, id Sym, r *Record) *Value {
	v := m.NewValue(Object, id.With(m.Tick), 0)
	v.Type, v.Site = t, id
	m.SetRecord(st, v, r)
	return v
}

// Field reads a field. Where it stands matters only if no path has set it.
func (m *Machine) Field(st *State, at Point, x *Value, f *sketch.Field, t *sketch.Type) *Value {
	r := m.RecordOf(st, x)
	if v := r.Get(f.Name); v != nil {
		if r.Rest != nil && v.Known && t.Enumerates() {
			return m.Hooks.Reread(st, f.Key(), f.Owner, t, v)
		}
		return v
	}
	if r.Rest != nil {
		return m.Hooks.Field(st, at, r.Rest, f, t)
	}
	id := SymOf(f.Name)
	v := ZeroOf(t, x.Sym.With(id))
	if t.Shape == sketch.StructShape {
		v.Site = x.Essence().With(id)
	}
	return v
}

// Share notes that other goroutines can reach v from now on.
func (m *Machine) Share(st *State, v *Value) { m.Escape(st, v, origin.Shared) }

// Escape notes that other code can reach v from now on, and set it to values
// of the given origin.
func (m *Machine) Escape(st *State, v *Value, from origin.Set) {
	switch v.Kind {
	case Func:
		fn := v.Target()
		if fn.Code == nil || fn.Env == nil {
			return
		}
		env := m.adopt(fn.Env)
		for _, e := range fn.Code.Assigns {
			c := m.slotOf(env, &sketch.Expr{N: e.N, Up: e.Up - 1})
			st.heap.set(c, content{value: m.UnknownOf(env.TypeOf(e.Type), v.Sym.With(Sym(c)), from)})
		}
	case Pointer:
		m.Overwrite(st, v, &Value{Sym: v.Sym, From: origin.Shared})
	case Object:
		if v.Type != nil && (v.Type.Name == "" && v.Type.Shape == sketch.MapShape || m.Code.ProvenanceOf(v.Type.Name) == sketch.Project) {
			// Flags and the entries of maps are what other goroutines set.
			kept := m.NewRecord(m.NewValue(Unknown, v.Essence(), origin.Shared), m.RecordOf(st, v).Entries...)
			kept.Entries = slices.DeleteFunc(kept.Entries, func(e Entry) bool { return e.Value.Kind == Bool || e.Key != nil })
			m.SetRecord(st, v, kept)
		}
	}
}

// Overwrite makes what p points to an unknown function of source.
func (m *Machine) Overwrite(st *State, p, source *Value) {
	switch p.Kind {
	case Pointer:
		old := m.Pointee(st, p)
		v := m.Derive(AnyType, p.Essence(), source)
		if old != nil && Bool <= old.Kind && old.Kind <= Text {
			v.Kind, v.Text, v.Lo, v.Hi = old.Kind, Gap, 3, 3
		}
		m.SetPointee(st, p, v)
		if old != nil && old.Kind != List {
			m.Overwrite(st, old, source) // a decoder goes on through a pointer that is set
		}
	case Object:
		m.SetRecord(st, p, &Record{Rest: m.Derive(AnyType, symTarget, source)})
	case List:
		for _, item := range p.Items() {
			m.Overwrite(st, item, source)
		}
	}
}

// Outline sums up what is known of a value and of all that it holds, apart from where it was made.
func (m *Machine) Outline(st *State, v *Value) Sym {
	seen := map[Sym]bool{}
	var outline func(*Value) Sym
	outline = func(v *Value) Sym {
		s := SymOf(v.TypeName() + v.Text).With(Sym(v.Kind))
		if v.Known || v.Kind == Func {
			return s.With(v.Sym)
		}
		if !seen[v.Sym] {
			seen[v.Sym] = true
			for _, e := range m.RecordOf(st, v).Entries {
				s = s.With(SymOf(e.Name)).With(outline(e.Value))
			}
			for _, item := range v.Items() {
				s = s.With(outline(item))
			}
		}
		return s
	}
	return outline(v)
}
