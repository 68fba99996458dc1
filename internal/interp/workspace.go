package interp

import (
	"sync"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A workspace is the memory of a machine. A package takes millions of values
// that are of no use once their declaration has been described, so each machine
// takes over the workspace of an earlier one. Nothing that outlives the machine
// may point into it.
type workspace struct {
	// ledger lists all that has been put in the machine's heaps, so that they need
	// hold no pointers. Each fork copies a heap and each join compares two, which
	// for plain numbers costs little, and the garbage collector nothing.
	ledger  []content
	slots   []slot // by cell
	cells   directory
	frames  map[FrameKey]*Frame
	adopted map[*Frame]*sketch.Instr

	values  slab[Value]
	records slab[Record]
	entries slab[Entry]
	events  slab[Event]
	extras  slab[extra]
	items   slab[*Value]

	states      []*State // all that it has made
	spareStates []*State
	spareFlows  []*Flow
}

var spareWorkspaces = sync.Pool{New: func() any { return newWorkspace() }}

func newWorkspace() *workspace {
	return &workspace{
		ledger: make([]content, 1), cells: directory{all: map[Sym]Cell{}},
		frames: map[FrameKey]*Frame{}, adopted: map[*Frame]*sketch.Instr{},
	}
}

// keepAll leaves all memory to the garbage collector, as if the slabs were full.
func (w *workspace) keepAll() {
	const full = blockSize * mostBlocks
	w.values.used, w.records.used, w.entries.used, w.events.used, w.extras.used, w.items.used = full, full, full, full, full, full
}

// Release gives up the workspace, and all that has been made in it.
func (w *workspace) Release() {
	w.RollBack(1)
	w.slots = w.slots[:0]
	w.cells.reset()
	clear(w.frames)
	clear(w.adopted)
	w.values.reset()
	w.records.reset()
	w.entries.reset()
	w.events.reset()
	w.extras.reset()
	w.items.reset()
	w.spareStates = append(w.spareStates[:0], w.states...)
	spareWorkspaces.Put(w)
}

// Checkpoint returns the length of the ledger.
func (w *workspace) Checkpoint() int { return len(w.ledger) }

// RollBack drops what has been added to the ledger since it had the given
// length. No heap that has been changed since then may be used again.
func (w *workspace) RollBack(length int) { w.ledger = w.ledger[:length] }

// spareState returns a state whose slices have space, and whose content is stale.
func (w *workspace) spareState() *State {
	const most = 512
	if last := len(w.spareStates) - 1; last >= 0 {
		st := w.spareStates[last]
		w.spareStates = w.spareStates[:last]
		return st
	}
	st := &State{heap: heap{space: w}}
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
	all    map[Sym]Cell
	latest [latestSyms]struct {
		sym  Sym
		cell Cell
	}
}

const latestSyms = 1024

// find returns the cell of a sym, or zero if it has none.
func (d *directory) find(s Sym) Cell {
	if latest := &d.latest[s%latestSyms]; latest.cell == 0 || latest.sym == s {
		return latest.cell
	}
	return d.all[s]
}

func (d *directory) set(s Sym, c Cell) {
	latest := &d.latest[s%latestSyms]
	d.all[s], latest.sym, latest.cell = c, s, c
}

func (d *directory) reset() {
	clear(d.all)
	clear(d.latest[:])
}
