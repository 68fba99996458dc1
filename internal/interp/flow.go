package interp

import "slices"

// A Flow holds the states that wait at the instructions of one frame.
type Flow struct {
	space    *workspace
	Frame    *Frame
	waiting  []arrival // by pc, highest first
	running  []*State
	Returned []*State
}

type arrival struct {
	pc    int32
	state *State
}

// NewFlow returns an empty flow.
func (w *workspace) NewFlow(fr *Frame) *Flow {
	last := len(w.spareFlows) - 1
	if last < 0 {
		return &Flow{space: w, Frame: fr}
	}
	f := w.spareFlows[last]
	w.spareFlows = w.spareFlows[:last]
	f.Frame, f.waiting, f.Returned = fr, f.waiting[:0], f.Returned[:0]
	return f
}

// Release gives up the flow, but not its states.
func (f *Flow) Release() { f.space.spareFlows = append(f.space.spareFlows, f) }

// Send makes states wait at an instruction.
func (f *Flow) Send(pc int32, states ...*State) {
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
func (f *Flow) take(from, to int32) (pc int32, states []*State) {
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
func (f *Flow) isAwaited(from, pc int32) bool {
	for _, a := range slices.Backward(f.waiting) {
		if a.pc >= from {
			return a.pc <= pc
		}
	}
	return false
}

// Include moves the states of g to f, and releases g.
func (f *Flow) Include(g *Flow) {
	for _, a := range g.waiting {
		f.Send(a.pc, a.state)
	}
	f.Returned = append(f.Returned, g.Returned...)
	g.Release()
}

// States returns those that have returned, and those that wait.
func (f *Flow) States() []*State {
	all := append(make([]*State, 0, len(f.Returned)+len(f.waiting)), f.Returned...)
	for _, a := range f.waiting {
		all = append(all, a.state)
	}
	return all
}

// Only returns a flow with a copy of one of the states of f, where that stands.
func (f *Flow) Only(st *State) *Flow {
	g := f.space.NewFlow(f.Frame)
	if i := slices.IndexFunc(f.waiting, func(a arrival) bool { return a.state == st }); i >= 0 {
		g.Send(f.waiting[i].pc, st.Clone())
	} else {
		g.Returned = append(g.Returned, st.Clone())
	}
	return g
}
