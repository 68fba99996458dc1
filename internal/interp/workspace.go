package interp

import "github.com/retrylint/retrylint/internal/sketch"

// A workspace is the memory of a machine. A package takes millions of values
// that are of no use once their run has been described, so each run takes over the
// memory of the one before, and each machine the workspace of an earlier one.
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
	calls   slab[Call] // as a stack
	states  slab[State]

	spareStates []*State
	spareFlows  []*Flow
}

func newWorkspace() *workspace {
	return &workspace{
		ledger: make([]content, 1), cells: directory{all: map[Sym]Cell{}},
		frames: map[FrameKey]*Frame{}, adopted: map[*Frame]*sketch.Instr{},
	}
}

// A Checkpoint tells how much of a workspace is in use.
type Checkpoint struct {
	ledger int
	slabs  [slabCount]int
}

const slabCount = 8

func (w *workspace) slabsUsed() [slabCount]*int {
	return [...]*int{&w.values.used, &w.records.used, &w.entries.used, &w.events.used, &w.extras.used, &w.items.used, &w.calls.used, &w.states.used}
}

// keepAll leaves all memory to the garbage collector, as if the slabs were full.
func (w *workspace) keepAll() {
	for _, used := range w.slabsUsed() {
		*used = blockSize * mostBlocks
	}
}

// Checkpoint returns the present extent of the workspace.
func (w *workspace) Checkpoint() Checkpoint {
	c := Checkpoint{ledger: len(w.ledger)}
	for i, used := range w.slabsUsed() {
		c.slabs[i] = *used
	}
	return c
}

// RollBack takes back all that has been made since a checkpoint. None of that may be
// used again, and neither may an older state that has been changed since.
func (w *workspace) RollBack(to Checkpoint) {
	w.ledger, w.spareStates = w.ledger[:to.ledger], w.spareStates[:0]
	for i, used := range w.slabsUsed() {
		*used = to.slabs[i]
	}
}

// Release gives up the machine, and all that it has made.
func (m *Machine) Release() {
	w := m.workspace
	w.RollBack(Checkpoint{ledger: 1})
	w.slots = w.slots[:0]
	w.cells.reset()
	clear(w.frames)
	clear(w.adopted)
	m.spare = append(m.spare, w)
}

// spareState returns a state whose slices have space, and whose content is stale.
func (w *workspace) spareState() *State {
	if last := len(w.spareStates) - 1; last >= 0 {
		st := w.spareStates[last]
		w.spareStates = w.spareStates[:last]
		return st
	}
	st := &w.states.take(1)[0]
	st.heap.space = w
	return st
}

// A slab hands out elements that it takes back all at once. It has room for the
// common run, and leaves what a larger one needs to the garbage collector.
type slab[T any] struct {
	blocks []*[blockSize]T
	used   int // across the blocks
}

const (
	blockSize  = 256
	mostBlocks = 128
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
