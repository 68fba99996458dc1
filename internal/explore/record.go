package explore

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A record holds the fields of a struct, or the entries of a map. It never
// changes once it is made.
type record struct {
	entries []entry

	// rest stands for the fields that have no entry. If nil, they are zero.
	rest *value
}

type entry struct {
	name       string
	key, value *value // key is nil for a field
}

func (r *record) get(name string) *value {
	for _, e := range r.entries {
		if e.name == name {
			return e.value
		}
	}
	return nil
}

func (m *machine) newRecord(rest *value, entries ...entry) *record {
	return m.copyOf(&record{entries, rest}, len(entries))
}

// with returns r with an entry set.
func (m *machine) with(r *record, e entry) *record {
	i := slices.IndexFunc(r.entries, func(old entry) bool { return old.name == e.name })
	if i < 0 {
		i = len(r.entries)
	}
	c := m.copyOf(r, max(i+1, len(r.entries)))
	c.entries[i] = e
	return c
}

// copyOf returns a record of n entries, to be filled in, that starts as r does.
func (m *machine) copyOf(r *record, n int) *record {
	c := m.records.put(record{m.entries.take(n), r.rest})
	copy(c.entries, r.entries)
	return c
}

// withValues returns r with other values for its entries, or r itself if they are the same.
func (m *machine) withValues(r *record, replace func(entry) *value) *record {
	result := r
	for i, e := range r.entries {
		if v := replace(e); v != e.value {
			if result == r {
				result = m.copyOf(r, len(r.entries))
			}
			result.entries[i].value = v
		}
	}
	return result
}

var zeroRecord = new(record)

func (m *machine) recordOf(st *state, v *value) *record {
	if r := m.storedRecord(st, v); r != nil {
		return r
	}
	return &record{rest: v}
}

// storedRecord returns the record of v, or nil if all its fields are unknown.
func (m *machine) storedRecord(st *state, v *value) *record {
	switch v.kind {
	case null, boolean, number, text, list:
		return nil // it has no fields
	}
	if c := m.cells.find(v.sym); c != 0 {
		if r := m.load(st, c).record; r != nil {
			return r
		}
	}
	if v.kind == object {
		return zeroRecord
	}
	return nil
}

func (m *machine) setRecord(st *state, v *value, r *record) {
	if v.kind != null {
		st.heap.set(m.cellOf(v.sym), content{record: r})
	}
}

// peek returns a field of v if it has been set, and otherwise nil.
func (m *machine) peek(st *state, v *value, name string) *value { return m.recordOf(st, v).get(name) }

func (m *machine) poke(st *state, v *value, name string, to *value) {
	m.setRecord(st, v, m.with(m.recordOf(st, v), entry{name: name, value: to}))
}

// newObject returns an object whose identity is its place and the present
// round, so that states that run side by side make the same one.
func (m *machine) newObject(st *state, t *sketch.Type, id sym, r *record) *value {
	v := m.newValue(object, id.with(m.tick), 0)
	v.typ, v.site = t, id
	m.setRecord(st, v, r)
	return v
}

// joinRecords joins two records. A field that only one has was set on one
// branch only, and the kinder reading is that it is set.
func (m *machine) joinRecords(a, b *record) *record {
	common := commonEntries(a, b)
	m.spend((len(a.entries) - common) / 4)
	joined := m.copyOf(a, len(a.entries)+len(b.entries)-common)
	joined.entries, joined.rest = joined.entries[:len(a.entries)], cmp.Or(a.rest, b.rest)
	for i, e := range a.entries[common:] {
		joined.entries[common+i].value = m.joinField(e, b)
	}
	for _, e := range b.entries[common:] {
		if a.get(e.name) == nil {
			joined.entries = append(joined.entries, entry{e.name, e.key, m.joinField(e, a)})
		}
	}
	if joined.rest == a.rest && slices.Equal(joined.entries[common:], a.entries[common:]) {
		return a
	}
	return joined
}

// commonEntries counts the first entries that are the same in two records. Most
// are, since both come from one.
func commonEntries(a, b *record) (n int) {
	for n < min(len(a.entries), len(b.entries)) && a.entries[n] == b.entries[n] {
		n++
	}
	return n
}

func (m *machine) joinField(e entry, other *record) *value {
	if v := other.get(e.name); v != nil {
		return m.join(e.value, v)
	}
	if e.key != nil || e.name == spentField || e.value.kind == object && other.rest == nil {
		return e.value
	}
	absent := m.newValue(e.value.kind, symOf(e.name), fromSetting)
	absent.name, absent.text = e.name, gap
	if absent.kind > text || absent.kind == null {
		absent.kind = unknown
	}
	return m.join(e.value, absent)
}

// distinctRecords reports whether some field is distinct.
func distinctRecords(a, b *record) bool {
	common := commonEntries(a, b)
	onlyIn := func(a, b *record) bool {
		return slices.ContainsFunc(a.entries[common:], func(e entry) bool {
			if v := b.get(e.name); v != nil {
				return distinct(e.value, v)
			}
			return e.key == nil && b.rest == nil && e.value.kind == boolean
		})
	}
	return onlyIn(a, b) || onlyIn(b, a)
}
