package explore

import "slices"

// A flow holds the states that wait at the instructions of one frame.
type flow struct {
	space    *workspace
	frame    *frame
	waiting  []arrival // by pc, highest first
	running  []*state
	returned []*state
}

type arrival struct {
	pc    int32
	state *state
}

func (w *workspace) newFlow(fr *frame) *flow {
	last := len(w.spareFlows) - 1
	if last < 0 {
		return &flow{space: w, frame: fr}
	}
	f := w.spareFlows[last]
	w.spareFlows = w.spareFlows[:last]
	f.frame, f.waiting, f.returned = fr, f.waiting[:0], f.returned[:0]
	return f
}

// release gives up the flow, but not its states.
func (f *flow) release() { f.space.spareFlows = append(f.space.spareFlows, f) }

func (f *flow) send(pc int32, states ...*state) {
	for _, st := range states {
		i := len(f.waiting)
		f.waiting = append(f.waiting, arrival{})
		for ; i > 0 && f.waiting[i-1].pc < pc; i-- {
			f.waiting[i] = f.waiting[i-1]
		}
		f.waiting[i] = arrival{pc, st}
	}
}

// take removes the first states that wait in the range of instructions, and
// returns where they wait. The slice is valid until the next take.
func (f *flow) take(from, to int32) (pc int32, states []*state) {
	end := len(f.waiting)
	for end > 0 && f.waiting[end-1].pc < from {
		end--
	}
	if end == 0 || f.waiting[end-1].pc >= to {
		return 0, nil
	}
	pc, start := f.waiting[end-1].pc, end-1
	for start > 0 && f.waiting[start-1].pc == pc {
		start--
	}
	f.running = f.running[:0]
	for _, a := range f.waiting[start:end] {
		f.running = append(f.running, a.state)
	}
	f.waiting = append(f.waiting[:start], f.waiting[end:]...)
	return pc, f.running
}

// isAwaited reports whether states wait at an instruction between from and pc.
func (f *flow) isAwaited(from, pc int32) bool {
	for _, a := range slices.Backward(f.waiting) {
		if a.pc >= from {
			return a.pc <= pc
		}
	}
	return false
}

// include moves the states of g to f, and releases g.
func (f *flow) include(g *flow) {
	for _, a := range g.waiting {
		f.send(a.pc, a.state)
	}
	f.returned = append(f.returned, g.returned...)
	g.release()
}

// become gives f copies of the states of g, in place of its own.
func (f *flow) become(g *flow) {
	f.waiting, f.returned = f.waiting[:0], f.returned[:0]
	for _, a := range g.waiting {
		f.waiting = append(f.waiting, arrival{a.pc, a.state.clone()})
	}
	for _, st := range g.returned {
		f.returned = append(f.returned, st.clone())
	}
}

func (f *flow) states() []*state {
	all := append(make([]*state, 0, len(f.returned)+len(f.waiting)), f.returned...)
	for _, a := range f.waiting {
		all = append(all, a.state)
	}
	return all
}
