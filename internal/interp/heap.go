package interp

import (
	"iter"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A Cell is the address of a variable, or of the record of an object. The even
// cells last, and the odd ones are a stack for the variables of functions that
// share none.
type Cell uint32

const (
	lasting = iota
	stacked
	regions
)

// cellIn returns cell number i of a region.
func cellIn(region, i int) Cell { return Cell(i*regions + region) }

func (c Cell) region() int { return int(c % regions) }

func (c Cell) index() int { return int(c / regions) }

// A content is what a cell holds: a variable's value or an object's record.
type content struct {
	value  *Value
	record *Record
}

// A ref is an index into the ledger of a workspace. Zero stands for no content.
type ref uint32

// A heap maps cells to contents.
type heap struct {
	space *workspace
	refs  [regions][]ref
}

func (h *heap) ref(c Cell) ref {
	if refs := h.refs[c.region()]; c.index() < len(refs) {
		return refs[c.index()]
	}
	return 0
}

func (h *heap) get(c Cell) content { return h.space.ledger[h.ref(c)] }

func (h *heap) set(c Cell, to content) {
	refs := &h.refs[c.region()]
	for len(*refs) <= c.index() {
		*refs = append(*refs, 0)
	}
	switch r, w := &(*refs)[c.index()], h.space; to {
	case w.ledger[*r]:
	case content{}:
		*r = 0
	default:
		*r = ref(len(w.ledger))
		w.ledger = append(w.ledger, to)
	}
}

// become makes h a copy of another heap, in the space that it has.
func (h *heap) become(other *heap) {
	for i, refs := range other.refs {
		refill(&h.refs[i], refs)
	}
}

// all yields the cells that hold something.
func (h *heap) all() iter.Seq2[Cell, content] {
	return func(yield func(Cell, content) bool) {
		for region, refs := range h.refs {
			for i, r := range refs {
				if r != 0 && !yield(cellIn(region, i), h.space.ledger[r]) {
					return
				}
			}
		}
	}
}

// differences appends the cells whose refs are not the same in h and other.
func (h *heap) differences(cells []Cell, other *heap) []Cell {
	const stride = 16 // Nearly all are, so they are compared in bulk.
	for region, a := range h.refs {
		b := other.refs[region]
		if len(a) < len(b) {
			a, b = b, a
		}
		for i := 0; i < len(b); i += stride {
			end := min(i+stride, len(b))
			if end == i+stride && *(*[stride]ref)(a[i:]) == *(*[stride]ref)(b[i:]) {
				continue
			}
			for j, r := range b[i:end] {
				if a[i+j] != r {
					cells = append(cells, cellIn(region, i+j))
				}
			}
		}
		for j := len(b); j < len(a); j++ {
			if a[j] != 0 {
				cells = append(cells, cellIn(region, j))
			}
		}
	}
	return cells
}

// A slot tells what a cell is for.
type slot struct {
	// Of a variable.
	frame *Frame
	v     *sketch.Var

	// Of any other cell.
	owner  Sym
	typ    *sketch.Type // of an object
	global bool

	initial content // what it holds until a path sets it
}

// liveDifferences returns the cells that can still matter, and in which two
// states differ. The slice is valid until the next call.
func (m *Machine) liveDifferences(a, b *State) []Cell {
	m.differing = a.heap.differences(m.differing[:0], &b.heap)
	live := m.differing[:0]
	for _, c := range m.differing {
		if m.live(c) && a.heap.get(c) != b.heap.get(c) {
			live = append(live, c)
		}
	}
	return live
}

func (m *Machine) live(c Cell) bool {
	s := &m.slots[c]
	if c.region() == stacked && c.index() >= m.top {
		return false
	}
	return s.frame == nil || s.v.Shared || s.v.First < s.frame.PC && s.frame.PC <= s.v.Last
}

// CellOf returns the cell of an object, a package variable or a pointer's target.
func (m *Machine) CellOf(s Sym) Cell {
	c := m.cells.find(s)
	if c == 0 {
		c = cellIn(lasting, m.allocated)
		m.allocated++
		*m.slotAt(c) = slot{owner: s, initial: m.frozen[s]}
		m.cells.set(s, c)
	}
	return c
}

// slotAt returns the slot of a cell, which may be new.
func (m *Machine) slotAt(c Cell) *slot {
	if missing := int(c) + 1 - len(m.slots); missing > 0 {
		m.slots = append(m.slots, make([]slot, missing)...)
	}
	return &m.slots[c]
}

func (m *Machine) load(st *State, c Cell) content {
	if r := st.heap.ref(c); r != 0 {
		return m.ledger[r]
	}
	return m.slots[c].initial
}

// Rewrite replaces every value that a state holds.
func (m *Machine) Rewrite(st *State, replace func(*Value) *Value) {
	for c, got := range st.heap.all() {
		if got.value != nil {
			got.value = replace(got.value)
		} else {
			got.record = m.withValues(got.record, func(e Entry) *Value { return replace(e.Value) })
			if rest := got.record.Rest; rest != nil && replace(rest) != rest {
				got.record = &Record{got.record.Entries, replace(rest)}
			}
		}
		st.heap.set(c, got)
	}
}
