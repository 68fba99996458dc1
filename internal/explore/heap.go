package explore

import (
	"iter"
	"slices"
	"sync"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A cell is the address of a variable, or of the record of an object. Chunks
// of cells alternate between two regions: the even ones last, and the odd ones
// are a stack for the variables of functions that share none.
type cell uint32

const (
	lasting = iota
	stacked
)

// cellIn returns cell number i of a region.
func cellIn(region, i int) cell {
	return cell((i/chunkSize*2+region)*chunkSize + i%chunkSize)
}

// A content is what a cell holds: a variable's value or an object's record.
type content struct {
	value  *value
	record *record
}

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

func (r *record) with(e entry) *record {
	c := &record{entries: append(make([]entry, 0, len(r.entries)+1), r.entries...), rest: r.rest}
	if i := slices.IndexFunc(c.entries, func(old entry) bool { return old.name == e.name }); i >= 0 {
		c.entries[i] = e
	} else {
		c.entries = append(c.entries, e)
	}
	return c
}

const chunkSize = 16

// A heap maps cells to contents. Copies share their chunks until they write.
type heap struct{ chunks []*chunk }

type chunk struct {
	cells   [chunkSize]content
	holders int // the heaps that have it
}

// Most chunks last from one fork to the next join, so they are used again.
var spareChunks = sync.Pool{New: func() any { return new(chunk) }}

var emptyChunk chunk

func (h *heap) chunk(i int) *chunk {
	if i < len(h.chunks) && h.chunks[i] != nil {
		return h.chunks[i]
	}
	return &emptyChunk
}

func (h *heap) get(c cell) content { return h.chunk(int(c / chunkSize)).cells[c%chunkSize] }

func (h *heap) set(c cell, to content) {
	i := int(c / chunkSize)
	ch := h.chunk(i)
	if ch.holders != 1 {
		if ch.cells[c%chunkSize] == to {
			return
		}
		own := spareChunks.Get().(*chunk)
		own.cells, own.holders = ch.cells, 1
		for i >= len(h.chunks) {
			h.chunks = append(h.chunks, nil)
		}
		h.drop(i)
		h.chunks[i], ch = own, own
	}
	ch.cells[c%chunkSize] = to
}

// drop empties chunk i.
func (h *heap) drop(i int) {
	if ch := h.chunks[i]; ch != nil {
		if ch.holders--; ch.holders == 0 {
			spareChunks.Put(ch)
		}
		h.chunks[i] = nil
	}
}

// cloneInto returns a copy of h, in the space of a heap that is empty.
func (h *heap) cloneInto(space heap) heap {
	for _, ch := range h.chunks {
		if ch != nil {
			ch.holders++
		}
	}
	return heap{append(space.chunks[:0], h.chunks...)}
}

// differences yields the cells whose contents are not identical in h and other.
func (h *heap) differences(other *heap) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for i := range max(len(h.chunks), len(other.chunks)) {
			a, b := h.chunk(i), other.chunk(i)
			if a == b {
				continue
			}
			for j := range chunkSize {
				if a.cells[j] != b.cells[j] && !yield(cell(i*chunkSize+j)) {
					return
				}
			}
		}
	}
}

// A slot tells which variable a cell is. It is zero for other cells.
type slot struct {
	frame *frame
	v     *sketch.Var
}

// live reports whether the cell can still matter.
func (m *machine) live(c cell) bool {
	s := m.slots[c]
	if s.frame != nil && s.frame.region == stacked && c >= cellIn(stacked, m.top) {
		return false
	}
	return s.frame == nil || s.v.Shared || s.v.First < s.frame.pc && s.frame.pc <= s.v.Last
}

// cellOf returns the cell of an object, a package variable or a pointer's target.
func (m *machine) cellOf(s sym) cell {
	c, ok := m.cells[s]
	if !ok {
		c = cellIn(lasting, m.allocated)
		m.allocated++
		m.setSlot(c, slot{})
		m.cells[s] = c
	}
	return c
}

func (m *machine) setSlot(c cell, s slot) {
	if missing := int(c) + 1 - len(m.slots); missing > 0 {
		m.slots = append(m.slots, make([]slot, missing)...)
	}
	m.slots[c] = s
}

// push puts the variables of a frame on the stack, unless they last.
func (m *machine) push(fr *frame) {
	if fr.region == stacked {
		fr.base = m.top
		m.claim(fr)
	}
	fr.top = m.top
}

// claim gives a frame the cells from its base on.
func (m *machine) claim(fr *frame) {
	for i := range fr.fn.Vars {
		m.setSlot(fr.cell(i), slot{fr, &fr.fn.Vars[i]})
	}
	if fr.region == stacked {
		m.top = fr.base + (len(fr.fn.Vars)+chunkSize-1)/chunkSize*chunkSize
	}
}

// resume makes the stack what it was while a frame ran.
func (m *machine) resume(fr *frame) {
	for f := fr; f != nil; f = f.caller {
		m.claim(f)
	}
	m.top = fr.top
}

// unwind empties the stack of a state above its top.
func (m *machine) unwind(st *state) {
	for i := int(cellIn(stacked, m.top) / chunkSize); i < len(st.heap.chunks); i += 2 {
		st.heap.drop(i)
	}
}

// load returns the content of a cell, or else what package initializers left there.
func (m *machine) load(st *state, c cell) content {
	if got := st.heap.get(c); got != (content{}) {
		return got
	}
	return m.initial.get(c)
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
	if c, ok := m.cells[v.sym]; ok {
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
	m.setRecord(st, v, m.recordOf(st, v).with(entry{name: name, value: to}))
}

// newObject returns an object whose identity is its place and the present
// round, so that states that run side by side make the same one.
func (m *machine) newObject(st *state, t *sketch.Type, id sym, r *record) *value {
	v := &value{kind: object, typ: t, sym: id.with(m.tick), site: id}
	m.setRecord(st, v, r)
	return v
}

// joinRecords joins two records. A field that only one has was set on one
// branch only, and the kinder reading is that it is set.
func joinRecords(a, b *record) *record {
	if a.rest == b.rest && slices.EqualFunc(a.entries, b.entries, func(x, y entry) bool { return x.name == y.name && same(x.value, y.value) }) {
		return a
	}
	joined := &record{entries: slices.Clone(a.entries), rest: a.rest}
	if joined.rest == nil {
		joined.rest = b.rest
	}
	for i, e := range joined.entries {
		joined.entries[i].value = joinField(e, b)
	}
	for _, e := range b.entries {
		if a.get(e.name) == nil {
			joined.entries = append(joined.entries, entry{e.name, e.key, joinField(e, a)})
		}
	}
	return joined
}

func joinField(e entry, other *record) *value {
	if v := other.get(e.name); v != nil {
		return join(e.value, v)
	}
	if e.key != nil || e.name == spentField || e.value.kind == object && other.rest == nil {
		return e.value
	}
	absent := &value{kind: e.value.kind, sym: symOf(e.name), from: fromSetting, name: e.name, text: gap}
	if absent.kind > text || absent.kind == null {
		absent.kind = unknown
	}
	return join(e.value, absent)
}

// distinctRecords reports whether some field is distinct.
func distinctRecords(a, b *record) bool {
	onlyIn := func(a, b *record) bool {
		return slices.ContainsFunc(a.entries, func(e entry) bool {
			if v := b.get(e.name); v != nil {
				return distinct(e.value, v)
			}
			return e.key == nil && b.rest == nil && e.value.kind == boolean
		})
	}
	return onlyIn(a, b) || onlyIn(b, a)
}
