package interp

import (
	"go/token"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// EvalAll evaluates a list of expressions.
func (m *Machine) EvalAll(st *State, fr *Frame, exprs []*sketch.Expr) []*Value {
	return m.evalOnto(m.items.take(len(exprs))[:0], st, fr, exprs)
}

func (m *Machine) evalOnto(values []*Value, st *State, fr *Frame, exprs []*sketch.Expr) []*Value {
	for _, e := range exprs {
		values = append(values, m.Eval(st, fr, e))
	}
	return values
}

// Eval evaluates an expression.
func (m *Machine) Eval(st *State, fr *Frame, e *sketch.Expr) *Value {
	if e.Op == sketch.Local {
		return m.local(st, fr, e)
	}
	t, at := fr.TypeOf(e.Type), Point{fr, e.At}
	switch e.Op {
	case sketch.Int, sketch.Float, sketch.String:
		return m.constant(fr, e, t)
	case sketch.Bool:
		return BoolOf(e.N != 0)
	case sketch.Nil:
		return NilValue
	case sketch.Zero:
		if t.Shape == sketch.StructShape {
			return m.NewObject(st, t, fr.Here(), ZeroRecord)
		}
		return ZeroOf(t, fr.Here())
	case sketch.Global:
		return m.global(st, e.S, t)
	case sketch.FuncRef:
		return m.funcRef(st, fr, e)
	case sketch.Closure:
		return m.FuncOf(&Target{Code: fr.Fn.Closures[e.N], Env: fr}, fr.ID.With(Sym(e.N)))
	case sketch.FieldOf:
		return m.Field(st, at, m.Eval(st, fr, e.X), &fr.Pkg.Fields[e.N], t)
	case sketch.Index:
		return m.index(st, fr, e, t)
	case sketch.HasKey:
		_, found := m.Lookup(st, at, m.Eval(st, fr, e.X), m.Eval(st, fr, e.Y), AnyType)
		return found
	case sketch.KeyAt:
		return m.keyAt(st, m.Eval(st, fr, e.X), m.Eval(st, fr, e.Y))
	case sketch.Slice:
		return m.slice(t, m.Eval(st, fr, e.X), m.EvalAll(st, fr, e.Args))
	case sketch.Deref:
		return m.deref(st, m.Eval(st, fr, e.X), t)
	case sketch.Address:
		return m.address(st, fr, e.X)
	case sketch.NewCell:
		p := &Value{Kind: Pointer, Sym: fr.Here().With(m.Tick), Site: fr.Here()}
		m.SetPointee(st, p, m.Eval(st, fr, e.X))
		return p
	case sketch.Unary:
		return m.unary(e.Operator(), t, m.Eval(st, fr, e.X))
	case sketch.Binary:
		return m.binary(st, fr, e, t)
	case sketch.Convert:
		return m.convert(at, t, fr.TypeOf(e.X.Type), m.Eval(st, fr, e.X))
	case sketch.Copy:
		x := m.Eval(st, fr, e.X)
		c := m.NewObject(st, t, fr.Here().With(x.Essence()), m.RecordOf(st, x))
		c.From, c.Is, c.Inner = x.From, x.Is, x.Inner
		c.AddParts(x.Parts())
		return c
	case sketch.Struct, sketch.Map:
		return m.literal(st, fr, e, t)
	case sketch.List:
		return m.list(st, fr, e, t)
	case sketch.Len:
		if fr.TypeOf(e.X.Type).Shape == sketch.ChanShape {
			return m.UnknownOf(t, fr.Here().With(m.Tick), origin.Shared)
		}
		return m.length(st, m.Eval(st, fr, e.X))
	case sketch.Append:
		return m.appended(t, m.Eval(st, fr, e.X), m.Eval(st, fr, e.Y))
	case sketch.Min, sketch.Max:
		return m.Extreme(st, Point{fr, fr.Instr().At}, e.Op == sketch.Min, t, m.EvalAll(st, fr, e.Args))
	case sketch.Assert:
		return m.Asserted(m.Eval(st, fr, e.X), t)
	case sketch.IsType:
		return m.IsType(m.Eval(st, fr, e.X), t)
	case sketch.Document:
		return m.document(st, m.Eval(st, fr, e.X), e.S)
	}
	return m.Derive(t, fr.Here(), m.EvalAll(st, fr, e.Args)...)
}

func (m *Machine) constant(fr *Frame, e *sketch.Expr, t *sketch.Type) *Value {
	v := m.constants[e]
	if v != nil {
		return v
	}
	switch e.Op {
	case sketch.Int:
		v = NumberOf(float64(e.N))
		v.Text = e.S
	case sketch.Float:
		v = NumberOf(math.Float64frombits(uint64(e.N)))
	default:
		v = TextOf(e.S)
	}
	v.Type, v.Is = t, Literal
	if t.Shape == sketch.DurationShape && v.Lo >= float64(time.Millisecond) {
		v.From = origin.Unit
	}
	if fr.Pkg.Provenance != sketch.Project {
		v.Is |= LibraryDefault
	}
	m.constants[e] = v
	return v
}

func (m *Machine) funcRef(st *State, fr *Frame, e *sketch.Expr) *Value {
	fn := &Target{Callee: m.CalleeIn(fr, sketch.CalleeID(e.N))}
	if e.X == nil {
		return m.FuncOf(fn, fn.Callee.Sym)
	}
	fn.Recv = m.Eval(st, fr, e.X)
	return m.FuncOf(fn, fn.Callee.Sym.With(fn.Recv.Sym))
}

// slotOf returns the cell of a Local.
func (m *Machine) slotOf(fr *Frame, e *sketch.Expr) Cell {
	for range e.Up {
		if fr.Env == nil {
			fr.Env = m.Frame(FrameKey{Fn: fr.Fn.Parent()})
		}
		fr = fr.Env
	}
	return fr.cell(int(e.N))
}

// CellOfLocal returns the cell of a variable.
func (m *Machine) CellOfLocal(fr *Frame, e *sketch.Expr) Cell { return m.slotOf(fr, e) }

func (m *Machine) local(st *State, fr *Frame, e *sketch.Expr) *Value {
	c := m.slotOf(fr, e)
	v := m.load(st, c).value
	if v == nil {
		s := m.slots[c]
		v = m.UnknownOf(fr.TypeOf(e.Type), s.frame.ID.With(Sym(e.N)).With(symUnset), origin.Setting)
		if v.Name = s.v.Name; s.v.First < 0 {
			v.Is |= Parameter
		}
		st.heap.set(c, content{value: v})
	}
	if v.Kind == Number && v.Via != c && m.slots[c].v.Updated {
		v = m.values.put(*v)
		v.Via = c
	}
	return v
}

func (m *Machine) globalCell(name string) Cell {
	c := m.CellOf(SymOf(name).With(symGlobal))
	m.slots[c].global = true
	return c
}

// SetGlobal sets a package variable.
func (m *Machine) SetGlobal(st *State, name string, v *Value) {
	st.heap.set(m.globalCell(name), content{value: v})
}

// Store assigns to a place.
func (m *Machine) Store(st *State, fr *Frame, dst *sketch.Expr, v *Value) {
	m.Hooks.Store(st, fr, dst, v)
	switch dst.Op {
	case sketch.Local:
		st.heap.set(m.slotOf(fr, dst), content{value: v})
	case sketch.Global:
		m.SetGlobal(st, dst.S, v)
	case sketch.FieldOf:
		m.storeField(st, fr, dst, v)
	case sketch.Index:
		m.storeElement(st, fr, dst, v)
	case sketch.Deref:
		switch p := m.Eval(st, fr, dst.X); {
		case fr.TypeOf(dst.Type).Shape == sketch.StructShape:
			m.SetRecord(st, p, m.RecordOf(st, v))
		case p.Kind != Nil:
			m.SetPointee(st, p, v)
		}
	}
}

func (m *Machine) global(st *State, name string, t *sketch.Type) *Value {
	switch v := st.heap.get(m.globalCell(name)).value; {
	case v == nil:
		return m.Hooks.Global(st, name, t)
	case v.Known && t.Enumerates():
		return m.Hooks.Reread(st, name, name, t, v)
	default:
		return v
	}
}

// storeField sets a field. A struct within a struct gets its entry once it is no longer zero.
func (m *Machine) storeField(st *State, fr *Frame, dst *sketch.Expr, v *Value) {
	x := m.Eval(st, fr, dst.X)
	m.Poke(st, x, fr.Pkg.Fields[dst.N].Name, v)
	if dst.X.Op == sketch.FieldOf && x.Kind == Object && fr.TypeOf(dst.X.Type).Shape == sketch.StructShape {
		m.storeField(st, fr, dst.X, x)
	}
}

// Pointee returns what a pointer points to, or nil if no path has set that.
func (m *Machine) Pointee(st *State, p *Value) *Value {
	return m.load(st, m.CellOf(p.Sym.With(symTarget))).value
}

// SetPointee sets what a pointer points to.
func (m *Machine) SetPointee(st *State, p, to *Value) {
	st.heap.set(m.CellOf(p.Sym.With(symTarget)), content{value: to})
}

func (m *Machine) deref(st *State, p *Value, t *sketch.Type) *Value {
	if t.Shape == sketch.StructShape {
		return p
	}
	if v := m.Pointee(st, p); v != nil {
		return v
	}
	return m.Derive(t, symDeref, p)
}

func (m *Machine) address(st *State, fr *Frame, x *sketch.Expr) *Value {
	if x.Op == sketch.Local {
		c := m.slotOf(fr, x)
		p := m.NewValue(Pointer, m.salt.With(Sym(c)).With(symAddress), 0)
		m.cells.set(p.Sym.With(symTarget), c)
		return p
	}
	// A pointer to a field or an element is one to a copy, which others may change.
	v := m.Eval(st, fr, x)
	p := &Value{Kind: Pointer, Sym: v.Sym.With(symAddress), From: v.From | origin.Shared, Name: v.Name}
	if m.Pointee(st, p) == nil {
		m.SetPointee(st, p, v)
	}
	return p
}

func (m *Machine) literal(st *State, fr *Frame, e *sketch.Expr, t *sketch.Type) *Value {
	if t.Shape == sketch.ChanShape {
		return m.UnknownOf(t, fr.Here().With(m.Tick), origin.Shared)
	}
	r := m.records.put(Record{Entries: m.entries.take(len(e.Args))[:0]})
	for i, arg := range e.Args {
		switch {
		case e.Op == sketch.Struct:
			r.Entries = append(r.Entries, Entry{Name: fr.Pkg.Fields[arg.N].Name, Value: m.Eval(st, fr, arg.X)})
		case i%2 == 1:
			key := m.Eval(st, fr, e.Args[i-1])
			r.Entries = append(r.Entries, Entry{KeyName(key), key, m.Eval(st, fr, arg)})
		}
	}
	// Two literals of one instruction differ in their type or their place.
	id := fr.Here().With(Sym(e.Type)).With(Sym(e.At.Line)).With(Sym(e.N))
	v := m.NewObject(st, t, id, r)
	if i := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Value.IsError() }); i >= 0 {
		v.Inner = r.Entries[i].Value
	}
	return v
}

func (m *Machine) unary(op token.Token, t *sketch.Type, x *Value) *Value {
	switch op {
	case token.NOT:
		return m.Negated(x)
	case token.ADD:
		return x
	case token.SUB:
		return m.Arithmetic(token.SUB, t, ZeroNumber, x)
	}
	return m.Derive(t, Sym(op), x)
}

// Asserted returns x as a value of type t.
func (m *Machine) Asserted(x *Value, t *sketch.Type) *Value {
	if x.Kind != Unknown && x.Kind != SomeError || t.Shape.Abstract() {
		return x
	}
	v := m.UnknownOf(t, x.Sym, x.From)
	v.Name = x.Name
	v.AddParts(x.Parts())
	if x.Kind == SomeError {
		v.Inner = x
	}
	return v
}

// IsType tells whether x has the type t, or the methods that t asks for.
func (m *Machine) IsType(x *Value, t *sketch.Type) *Value {
	isError := len(t.Methods) == 1 && t.Methods[0].Name == "Error"
	switch {
	case x.Kind == Nil:
		return False
	case t.Shape.Abstract() && (len(t.Methods) == 0 || isError && x.IsError()):
		return True
	case x.Kind == Error:
		return False
	case x.Kind == Func && x.Type == nil:
		return BoolOf(t.Shape == sketch.FuncShape)
	}
	if is := m.Hooks.IsType(x, t); is != nil {
		return is
	}
	switch {
	case x.Type == nil:
	case !t.Shape.Abstract():
		return BoolOf(x.Type.Name == t.Name && (t.Name != "" || x.Type.Shape == t.Shape) || x.Kind == Func && t.Shape == sketch.FuncShape)
	case x.Type.Name == "":
		return False
	case !x.Type.Embeds && m.Code.ProvenanceOf(x.Type.Name) != sketch.Summary:
		return BoolOf(!slices.ContainsFunc(t.Methods, func(want sketch.Method) bool { return m.Method(x.Type, want.Name) == nil }))
	}
	return m.TestOfType(x, t)
}

// TestOfType returns the undecided test of whether x has the type t.
func (m *Machine) TestOfType(x *Value, t *sketch.Type) *Value {
	test := m.Derive(BoolType, SymOf(t.Name).With(Sym(len(t.Methods))), x)
	test.Name = t.Name[strings.LastIndexByte(t.Name, '/')+1:]
	if t.Name == "" {
		for _, method := range t.Methods {
			test.Name = strings.TrimSpace(test.Name + " " + method.Name)
		}
	}
	if m.Code.ProvenanceOf(t.Name) == sketch.Project {
		test.Is |= Declared
	}
	return test
}

var separators = strings.NewReplacer("_", "", "-", "")

// document returns v as it is about to be serialized, under the given names.
func (m *Machine) document(st *State, v *Value, names string) *Value {
	if v.Kind == Nil {
		return v
	}
	entries := m.RecordOf(st, v).Entries
	parts := make([]Part, 0, strings.Count(names, " ")+1)
	for name := range strings.FieldsSeq(names) {
		p := Part{Name: name}
		if len(entries) > 0 {
			field := separators.Replace(name)
			if i := slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(field, e.Name) }); i >= 0 {
				p.Value = entries[i].Value
			}
		}
		parts = append(parts, p)
	}
	doc := m.values.put(*v)
	doc.AddParts(parts)
	return doc
}
