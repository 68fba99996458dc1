package interp

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A Frame is a function as it is called from one place. Its variables have
// the same cells in every state.
type Frame struct {
	FrameKey
	Pkg *sketch.Package
	ID  Sym

	Depth int   // the functions above it, models and closures aside
	PC    int32 // where its states are

	machine           *Machine
	callees           []*Callee
	region, base, top int      // of its cells
	captured          []*Value // see Freeze
}

// A FrameKey tells frames apart.
type FrameKey struct {
	Fn     *sketch.Func
	Env    *Frame // of the function that encloses a closure
	Caller *Frame
	Call   *sketch.Instr
}

// Frame returns the frame with the given key.
func (m *Machine) Frame(key FrameKey) *Frame {
	fr := m.frames[key]
	if fr != nil {
		return fr
	}
	fr = &Frame{FrameKey: key, Pkg: key.Fn.Package(), ID: m.salt.With(Sym(len(m.frames))), machine: m, region: stacked}
	fr.callees = m.calleesOf(fr.Pkg)
	switch {
	case key.Caller == nil:
	case key.Env != nil:
		fr.Depth = min(key.Caller.Depth, key.Env.Depth)
		if key.Env.Caller == nil && key.Env.captured != nil {
			fr.Depth = key.Caller.Depth + 1 // it was made long ago, and is a helper like any other
		}
	case fr.InModel():
		fr.Depth = key.Caller.Depth
	default:
		fr.Depth = key.Caller.Depth + 1
	}
	if key.Caller == nil || slices.ContainsFunc(key.Fn.Vars, func(v sketch.Var) bool { return v.Shared }) {
		fr.region, fr.base = lasting, m.allocated
		m.allocated += len(key.Fn.Vars)
		m.claim(fr)
	}
	m.frames[key] = fr
	return fr
}

// InModel reports whether the frame runs the model of a library.
func (fr *Frame) InModel() bool { return fr.Pkg.Provenance == sketch.Model }

// TypeOf returns a type of the frame's package.
func (fr *Frame) TypeOf(id sketch.TypeID) *sketch.Type { return &fr.Pkg.Types[id] }

// Here identifies the instruction that the frame is at.
func (fr *Frame) Here() Sym { return fr.ID.With(Sym(fr.PC)) }

// Instr returns the instruction that the frame is at.
func (fr *Frame) Instr() *sketch.Instr { return &fr.Fn.Code[min(int(fr.PC), len(fr.Fn.Code)-1)] }

func (fr *Frame) hasReturned() bool { return int(fr.PC) > len(fr.Fn.Code) }

// IsUnder reports whether fr is outer, or is called from it.
func (fr *Frame) IsUnder(outer *Frame) bool {
	for fr != nil && fr != outer {
		fr = fr.Caller
	}
	return fr != nil
}

// ReturnsError reports whether the last result of the frame's call is an error.
func (fr *Frame) ReturnsError() bool {
	return fr.Call != nil && fr.Call.Calls() && (&Call{Frame: fr.Caller, In: fr.Call}).ReturnsError()
}

func (fr *Frame) cell(i int) Cell { return cellIn(fr.region, fr.base+i) }

// Var returns what a state holds in variable i of a frame, or nil.
func (m *Machine) Var(st *State, fr *Frame, i int) *Value { return m.load(st, fr.cell(i)).value }

// Bind gives the parameters of a frame their values. One that gets none is unknown.
func (fr *Frame) Bind(st *State, args []*Value) {
	for i := range fr.Fn.Params {
		var v *Value
		if i < len(args) {
			v = args[i]
		} else if fr.InModel() && fr.TypeOf(fr.Fn.Vars[i].Type).Shape == sketch.SliceShape {
			v = NilValue // options that the library's version does not have yet
		}
		st.heap.set(fr.cell(i), content{value: v})
	}
}

// A Point is a position, with the calls that lead to it.
type Point struct {
	Frame *Frame
	At    sketch.Position
}

// push puts the variables of a frame on the stack, unless they last.
func (m *Machine) push(fr *Frame) {
	if fr.region == stacked {
		fr.base = m.top
		m.claim(fr)
	}
	fr.top = m.top
}

// claim gives a frame the cells from its base on.
func (m *Machine) claim(fr *Frame) {
	// They are still its own if the first is, since the stack has no gaps.
	if vars := fr.Fn.Vars; len(vars) > 0 && (m.slotAt(fr.cell(0)).frame != fr || m.slots[fr.cell(0)].v != &vars[0]) {
		for i := range vars {
			s := m.slotAt(fr.cell(i))
			s.frame, s.v = fr, &vars[i]
		}
	}
	if fr.region == stacked {
		m.top = fr.base + len(fr.Fn.Vars)
	}
}

// Resume makes the stack what it was while a frame ran.
func (m *Machine) Resume(fr *Frame) {
	for f := fr; f != nil; f = f.Caller {
		m.claim(f)
	}
	m.top = fr.top
}

// unwind empties the stack of a state above its top.
func (m *Machine) unwind(st *State) {
	if stack := &st.heap.refs[stacked]; len(*stack) > m.top {
		*stack = (*stack)[:m.top]
	}
}
