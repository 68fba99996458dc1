package explore

import "sync"

// A workspace is the memory of a machine. A package takes millions of values
// that are of no use once their declaration has been described, so each machine
// takes over the workspace of an earlier one. Nothing that outlives the machine
// may point into it.
type workspace struct {
	// ledger lists all that has been put in the machine's heaps, so that they need
	// hold no pointers. Each fork copies a heap and each join compares two, which
	// for plain numbers costs little, and the garbage collector nothing.
	ledger []content
	slots  []slot // by cell
	cells  directory
	frames map[frameKey]*frame

	values  slab[value]
	records slab[record]
	entries slab[entry]
	marks   slab[mark]
	extras  slab[extra]
	items   slab[*value]
	syms    slab[sym]

	states      []*state // all that it has made
	spareStates []*state
	spareFlows  []*flow
}

var spareWorkspaces = sync.Pool{New: func() any {
	return &workspace{ledger: make([]content, 1), cells: directory{all: map[sym]cell{}}, frames: map[frameKey]*frame{}}
}}

// release gives up the workspace, and all that has been made in it.
func (w *workspace) release() {
	w.rollBack(1)
	w.slots = w.slots[:0]
	w.cells.reset()
	clear(w.frames)
	w.values.reset()
	w.records.reset()
	w.entries.reset()
	w.marks.reset()
	w.extras.reset()
	w.items.reset()
	w.syms.reset()
	w.spareStates = append(w.spareStates[:0], w.states...)
	spareWorkspaces.Put(w)
}

// rollBack drops what has been added to the ledger since it had the given
// length. No heap that has been changed since then may be used again.
func (w *workspace) rollBack(length int) { w.ledger = w.ledger[:length] }

// spareState returns a state whose slices have space, and whose content is stale.
func (w *workspace) spareState() *state {
	const most = 512
	if last := len(w.spareStates) - 1; last >= 0 {
		st := w.spareStates[last]
		w.spareStates = w.spareStates[:last]
		return st
	}
	st := &state{heap: heap{space: w}}
	if len(w.states) < most {
		w.states = append(w.states, st)
	}
	return st
}

// A slab hands out elements that it takes back all at once. It has room for the
// common declaration, and leaves what a larger one needs to the garbage collector.
type slab[T any] struct {
	blocks []*[blockSize]T
	used   int // across the blocks
}

const (
	blockSize  = 256
	mostBlocks = 256
)

// take returns n elements, whose content is stale.
func (s *slab[T]) take(n int) []T {
	block, at := s.used/blockSize, s.used%blockSize
	if at+n > blockSize {
		block, at = block+1, 0
	}
	switch {
	case n > blockSize || block >= mostBlocks:
		return make([]T, n)
	case block == len(s.blocks):
		s.blocks = append(s.blocks, new([blockSize]T))
	}
	s.used = block*blockSize + at + n
	return s.blocks[block][at : at+n : at+n]
}

func (s *slab[T]) put(element T) *T {
	p := &s.take(1)[0]
	*p = element
	return p
}

func (s *slab[T]) reset() { s.used = 0 }

// A directory maps syms to cells. It is asked about each operand of each call,
// and mostly knows the answer from the latest sym with the same last bits.
type directory struct {
	all    map[sym]cell
	latest [latestSyms]struct {
		sym  sym
		cell cell
	}
}

const latestSyms = 1024

// find returns the cell of a sym, or zero if it has none.
func (d *directory) find(s sym) cell {
	if latest := &d.latest[s%latestSyms]; latest.cell == 0 || latest.sym == s {
		return latest.cell
	}
	return d.all[s]
}

func (d *directory) set(s sym, c cell) {
	latest := &d.latest[s%latestSyms]
	d.all[s], latest.sym, latest.cell = c, s, c
}

func (d *directory) reset() {
	clear(d.all)
	clear(d.latest[:])
}
