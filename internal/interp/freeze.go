package interp

import "github.com/retrylint/retrylint/internal/sketch"

// This file lets one machine use what another has made: the value of a package
// variable, or what a constructor returns.

// NewLasting returns a machine whose values stay valid, and can be frozen. The
// name sets them apart from those of other machines.
func (p *Program) NewLasting(name string) *Machine {
	w := newWorkspace()
	w.keepAll()
	return &Machine{Program: p, workspace: w, Now: longAgo, allocated: 1, allLoops: map[loopKey]*Loop{}, salt: SymOf(name)}
}

// Freeze makes the objects and the closures of a state the starting point of
// every machine of the program.
func (m *Machine) Freeze(st *State) {
	for c, got := range st.heap.all() {
		switch s := &m.slots[c]; {
		case s.frame == nil:
			if _, ok := m.frozen[s.owner]; !ok && (got.record == nil || !m.isOfUnknown(c, got.record)) && !s.global {
				m.frozen[s.owner] = got
			}
		case c.region() == lasting && s.v.Shared:
			if s.frame.captured == nil {
				s.frame.captured = make([]*Value, len(s.frame.Fn.Vars))
			}
			s.frame.captured[c.index()-s.frame.base] = got.value
		}
	}
}

// Objects returns the structs of a named type that a state holds.
func (m *Machine) Objects(st *State, typeName string) (records []*Record) {
	for c, got := range st.heap.all() {
		if t := m.slots[c].typ; got.record != nil && t != nil && t.Name == typeName {
			records = append(records, got.record)
		}
	}
	return records
}

// adopt returns this machine's copy of a frame whose closures have been frozen.
func (m *Machine) adopt(env *Frame) *Frame {
	if env == nil || env.machine == m {
		return env
	}
	key := FrameKey{Fn: env.Fn, Env: m.adopt(env.Env), Call: m.adoptionKey(env)}
	fr := m.frames[key]
	if fr == nil {
		fr = m.Frame(key)
		fr.Call, fr.captured = nil, env.captured
		for i, v := range env.captured {
			m.slots[fr.cell(i)].initial = content{value: v}
		}
	}
	return fr
}

// adoptionKey stands for the call that made a frozen frame, so that two
// closures of one literal stay apart.
func (m *Machine) adoptionKey(env *Frame) *sketch.Instr {
	if m.adopted[env] == nil {
		m.adopted[env] = new(sketch.Instr)
	}
	return m.adopted[env]
}

// Owns reports whether a frame is this machine's, and not a frozen one.
func (m *Machine) Owns(fr *Frame) bool { return fr.machine == m }

// Unsettle makes unknown the fields of a state's structs that pass the test.
func (m *Machine) Unsettle(st *State, changes func(*sketch.Field, *Value) bool) {
	for c, got := range st.heap.all() {
		s := &m.slots[c]
		if got.record == nil || s.typ == nil || m.Code.ProvenanceOf(s.typ.Name) != sketch.Project {
			continue
		}
		r := &Record{Rest: &Value{Sym: s.owner}}
		for _, e := range got.record.Entries {
			if e.Key != nil || !changes(&sketch.Field{Name: e.Name, Owner: s.typ.Name}, e.Value) {
				r.Entries = append(r.Entries, e)
			}
		}
		st.heap.set(c, content{record: r})
	}
}
