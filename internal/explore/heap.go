package explore

import (
	"iter"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A cell is the address of a variable, or of the record of an object. The even
// cells last, and the odd ones are a stack for the variables of functions that
// share none.
type cell uint32

const (
	lasting = iota
	stacked
	regions
)

// cellIn returns cell number i of a region.
func cellIn(region, i int) cell { return cell(i*regions + region) }

func (c cell) region() int { return int(c % regions) }

func (c cell) index() int { return int(c / regions) }

// A content is what a cell holds: a variable's value or an object's record.
type content struct {
	value  *value
	record *record
}

// A ref is an index into the ledger of a workspace. Zero stands for no content.
type ref uint32

// A heap maps cells to contents.
type heap struct {
	space *workspace
	refs  [regions][]ref
}

func (h *heap) ref(c cell) ref {
	if refs := h.refs[c.region()]; c.index() < len(refs) {
		return refs[c.index()]
	}
	return 0
}

func (h *heap) get(c cell) content { return h.space.ledger[h.ref(c)] }

func (h *heap) set(c cell, to content) {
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
func (h *heap) all() iter.Seq2[cell, content] {
	return func(yield func(cell, content) bool) {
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
func (h *heap) differences(cells []cell, other *heap) []cell {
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
	frame *frame
	v     *sketch.Var

	owner   sym     // of any other cell
	initial content // what package initializers have left there
}

// liveDifferences returns the cells that can still matter, and in which two
// states differ. The slice is valid until the next call.
func (m *machine) liveDifferences(a, b *state) []cell {
	m.differing = a.heap.differences(m.differing[:0], &b.heap)
	live := m.differing[:0]
	for _, c := range m.differing {
		if m.live(c) && a.heap.get(c) != b.heap.get(c) {
			live = append(live, c)
		}
	}
	return live
}

func (m *machine) live(c cell) bool {
	s := &m.slots[c]
	if c.region() == stacked && c.index() >= m.top {
		return false
	}
	return s.frame == nil || s.v.Shared || s.v.First < s.frame.pc && s.frame.pc <= s.v.Last
}

// cellOf returns the cell of an object, a package variable or a pointer's target.
func (m *machine) cellOf(s sym) cell {
	c := m.cells.find(s)
	if c == 0 {
		c = cellIn(lasting, m.allocated)
		m.allocated++
		m.slotAt(c).owner = s
		m.cells.set(s, c)
	}
	return c
}

// slotAt returns the slot of a cell, which may be new.
func (m *machine) slotAt(c cell) *slot {
	if missing := int(c) + 1 - len(m.slots); missing > 0 {
		m.slots = append(m.slots, make([]slot, missing)...)
	}
	return &m.slots[c]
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
	// They are still its own if the first is, since the stack has no gaps.
	if vars := fr.fn.Vars; len(vars) > 0 && (m.slotAt(fr.cell(0)).frame != fr || m.slots[fr.cell(0)].v != &vars[0]) {
		for i := range vars {
			s := m.slotAt(fr.cell(i))
			s.frame, s.v = fr, &vars[i]
		}
	}
	if fr.region == stacked {
		m.top = fr.base + len(fr.fn.Vars)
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
	if stack := &st.heap.refs[stacked]; len(*stack) > m.top {
		*stack = (*stack)[:m.top]
	}
}

// load returns the content of a cell, or else what package initializers left there.
func (m *machine) load(st *state, c cell) content {
	if r := st.heap.ref(c); r != 0 {
		return m.ledger[r]
	}
	return m.slots[c].initial
}
