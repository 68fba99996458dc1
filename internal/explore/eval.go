package explore

import (
	"go/token"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/sketch"
)

// Types for values that no sketch gives a type.
var (
	anyType      = &sketch.Type{}
	boolType     = &sketch.Type{Shape: sketch.BoolShape}
	intType      = &sketch.Type{Shape: sketch.IntShape}
	stringType   = &sketch.Type{Shape: sketch.StringShape}
	durationType = &sketch.Type{Shape: sketch.DurationShape}
)

func (m *machine) evalAll(st *state, fr *frame, exprs []*sketch.Expr) []*value {
	return m.evalOnto(m.items.take(len(exprs))[:0], st, fr, exprs)
}

func (m *machine) evalOnto(values []*value, st *state, fr *frame, exprs []*sketch.Expr) []*value {
	for _, e := range exprs {
		values = append(values, m.eval(st, fr, e))
	}
	return values
}

func (m *machine) eval(st *state, fr *frame, e *sketch.Expr) *value {
	if e.Op == sketch.Local {
		return m.local(st, fr, e)
	}
	t := fr.typeOf(e.Type)
	switch e.Op {
	case sketch.Int, sketch.Float, sketch.String:
		return m.constant(fr, e, t)
	case sketch.Bool:
		return boolOf(e.N != 0)
	case sketch.Nil:
		return nilValue
	case sketch.Zero:
		return m.zero(st, t, fr.here())
	case sketch.Global:
		return m.global(st, e.S, t)
	case sketch.FuncRef:
		fn := &function{callee: m.calleeIn(fr, sketch.CalleeID(e.N))}
		if e.X == nil {
			return m.callableOf(fn, fn.callee.sym)
		}
		fn.recv = m.eval(st, fr, e.X)
		return m.callableOf(fn, fn.callee.sym.with(fn.recv.sym))
	case sketch.Closure:
		m.lead.noteClosure(fr, fr.fn.Closures[e.N], st)
		return m.callableOf(&function{code: fr.fn.Closures[e.N], env: fr}, fr.id.with(sym(e.N)))
	case sketch.FieldOf:
		return m.field(st, fr, m.eval(st, fr, e.X), &fr.pkg.Fields[e.N], t)
	case sketch.Index:
		return m.index(st, fr, e, t)
	case sketch.HasKey:
		return m.hasKey(st, spot{fr, e.At}, m.eval(st, fr, e.X), m.eval(st, fr, e.Y))
	case sketch.KeyAt:
		return m.keyAt(st, m.eval(st, fr, e.X), m.eval(st, fr, e.Y))
	case sketch.Slice:
		return m.slice(t, m.eval(st, fr, e.X), m.evalAll(st, fr, e.Args))
	case sketch.Deref:
		return m.deref(st, m.eval(st, fr, e.X), t)
	case sketch.Address:
		return m.address(st, fr, e.X)
	case sketch.NewCell:
		return m.newCell(st, fr.here(), m.eval(st, fr, e.X))
	case sketch.Unary:
		return m.unary(tokenOf(e), t, m.eval(st, fr, e.X))
	case sketch.Binary:
		return m.binary(st, fr, e, t)
	case sketch.Convert:
		return m.convert(spot{fr, e.At}, t, fr.typeOf(e.X.Type), m.eval(st, fr, e.X))
	case sketch.Copy:
		x := m.eval(st, fr, e.X)
		c := m.newObject(st, t, fr.here().with(x.essence()), m.recordOf(st, x))
		c.from, c.inner = x.from, x.inner
		c.addParts(x.parts())
		return c
	case sketch.Struct, sketch.Map:
		return m.literal(st, fr, e, t)
	case sketch.List:
		return m.list(st, fr, e, t)
	case sketch.Len:
		return m.length(st, m.eval(st, fr, e.X))
	case sketch.Append:
		return m.appended(t, m.eval(st, fr, e.X), m.eval(st, fr, e.Y))
	case sketch.Min, sketch.Max:
		return m.extreme(e.Op == sketch.Min, t, m.evalAll(st, fr, e.Args))
	case sketch.Assert:
		return m.asserted(m.eval(st, fr, e.X), t)
	case sketch.IsType:
		return m.isType(m.eval(st, fr, e.X), t)
	case sketch.Document:
		return m.document(st, m.eval(st, fr, e.X), e.S)
	}
	return m.derive(t, fr.here(), m.evalAll(st, fr, e.Args)...)
}

func (m *machine) constant(fr *frame, e *sketch.Expr, t *sketch.Type) *value {
	v := m.constants[e]
	if v == nil {
		switch e.Op {
		case sketch.Int:
			v = numberOf(float64(e.N))
			v.text = e.S
		case sketch.Float:
			v = numberOf(math.Float64frombits(uint64(e.N)))
		default:
			v = textOf(e.S)
		}
		v.typ, v.from = t, isLiteral
		if t.Shape == sketch.DurationShape && v.lo >= float64(time.Millisecond) {
			v.from |= fromUnit
		}
		if fr.pkg.Model() {
			v.from |= isLibraryDefault
		}
		m.constants[e] = v
	}
	return v
}

func (m *machine) zero(st *state, t *sketch.Type, id sym) *value {
	if t.Shape == sketch.StructShape {
		return m.newObject(st, t, id, zeroRecord)
	}
	return zeroOf(t, id)
}

var zeroNumber = numberOf(0).tagged(isLiteral)

func zeroOf(t *sketch.Type, id sym) *value {
	switch {
	case t.Shape == sketch.BoolShape:
		return falseValue
	case t.Shape.Numeric():
		return zeroNumber
	case t.Shape == sketch.StringShape:
		return emptyText
	case t.Shape == sketch.StructShape:
		return &value{kind: object, typ: t, sym: id}
	case t.Shape.Nilable():
		return nilValue
	}
	return &value{sym: id}
}

// slotOf returns the cell of a Local.
func (m *machine) slotOf(fr *frame, e *sketch.Expr) cell {
	for range e.Up {
		if fr.env == nil {
			fr.env = m.frameFor(frameKey{fn: fr.fn.Parent()})
		}
		fr = fr.env
	}
	return fr.cell(int(e.N))
}

func (m *machine) local(st *state, fr *frame, e *sketch.Expr) *value {
	c := m.slotOf(fr, e)
	m.trial.noteRead(c)
	v := m.load(st, c).value
	if v == nil {
		s := m.slots[c]
		v = m.unknownOf(fr.typeOf(e.Type), s.frame.id.with(sym(e.N)).with(7), fromSetting)
		if v.name = s.v.Name; s.v.First < 0 {
			v.from |= isParameter
		}
		st.heap.set(c, content{value: v})
	}
	if v.kind == number && v.via != c && m.slots[c].v.Updated {
		v = m.values.put(*v)
		v.via = c
	}
	return v
}

func (m *machine) store(st *state, fr *frame, dst *sketch.Expr, v *value) {
	switch dst.Op {
	case sketch.Local:
		st.heap.set(m.slotOf(fr, dst), content{value: v})
	case sketch.Global:
		st.heap.set(m.cellOf(symOf(dst.S).with(8)), content{value: v})
	case sketch.FieldOf:
		x := m.eval(st, fr, dst.X)
		m.noteFieldUpdate(st, fr, dst, v)
		if m.lead != nil && x.kind == unknown && m.isEmptyMap(st, v) {
			v = m.derive(v.typ, 61, v).tagged(fromShared) // whoever else has x will fill it
		}
		m.poke(st, x, fr.pkg.Fields[dst.N].Name, v)
		st.trail.acted = st.trail.acted || x.kind == unknown && v.kind != number && !v.isError()
	case sketch.Index:
		m.storeElement(st, fr, dst, v)
	case sketch.Deref:
		switch p := m.eval(st, fr, dst.X); {
		case fr.typeOf(dst.Type).Shape == sketch.StructShape:
			m.setRecord(st, p, m.recordOf(st, v))
		case p.kind != null:
			st.heap.set(m.target(p), content{value: v})
		}
	}
}

func (m *machine) target(p *value) cell { return m.cellOf(p.sym.with(9)) }

func (m *machine) deref(st *state, p *value, t *sketch.Type) *value {
	if t.Shape == sketch.StructShape {
		return p
	}
	if v := m.load(st, m.target(p)).value; v != nil {
		return v
	}
	return m.derive(t, 10, p)
}

func (m *machine) newCell(st *state, id sym, v *value) *value {
	p := &value{kind: pointer, sym: id.with(m.tick), site: id}
	st.heap.set(m.target(p), content{value: v})
	return p
}

func (m *machine) address(st *state, fr *frame, x *sketch.Expr) *value {
	if x.Op == sketch.Local {
		c := m.slotOf(fr, x)
		p := m.newValue(pointer, sym(c).with(11), 0)
		m.cells.set(p.sym.with(9), c)
		return p
	}
	// A pointer to a field or an element is one to a copy, which others may change.
	v := m.eval(st, fr, x)
	p := &value{kind: pointer, sym: v.sym.with(12), from: v.from&inherited | fromShared, name: v.name}
	if c := m.target(p); m.load(st, c).value == nil {
		st.heap.set(c, content{value: v})
	}
	return p
}

func (m *machine) literal(st *state, fr *frame, e *sketch.Expr, t *sketch.Type) *value {
	if t.Shape == sketch.ChanShape {
		return m.unknownOf(t, fr.here().with(m.tick), fromShared)
	}
	r := m.records.put(record{entries: m.entries.take(len(e.Args))[:0]})
	for i, arg := range e.Args {
		switch {
		case e.Op == sketch.Struct:
			r.entries = append(r.entries, entry{name: fr.pkg.Fields[arg.N].Name, value: m.eval(st, fr, arg.X)})
		case i%2 == 1:
			key := m.eval(st, fr, e.Args[i-1])
			r.entries = append(r.entries, entry{keyName(key), key, m.eval(st, fr, arg)})
		}
	}
	// Two literals of one instruction differ in their type or their content.
	id := fr.here().with(sym(e.Type)).with(sym(e.At.Line)).with(sym(e.At.Pos()))
	v := m.newObject(st, t, id, r)
	if i := slices.IndexFunc(r.entries, func(e entry) bool { return e.value.isError() }); i >= 0 {
		v.inner = r.entries[i].value
	}
	return v
}

func (m *machine) list(st *state, fr *frame, e *sketch.Expr, t *sketch.Type) *value {
	if e.Y == nil {
		items := m.evalAll(st, fr, e.Args)
		for i, item := range items {
			if item.kind == number {
				items[i] = item.tagged(isListed)
			}
		}
		v := m.listOf(items...)
		v.typ = t
		return v
	}
	if n := m.eval(st, fr, e.Y); n.exact() && n.lo == 0 {
		return m.listOf()
	}
	return m.unknownOf(t, fr.here(), 0)
}

func (m *machine) appended(t *sketch.Type, x, more *value) *value {
	const longest = 64
	if (x.kind == list || x.kind == null) && (more.kind == list || more.kind == null) && len(x.items()) < longest {
		return m.listOf(slices.Concat(x.items(), more.items())...)
	}
	v := m.derive(t, 13, x, more)
	v.from |= isGrown
	return v
}

func (m *machine) slice(t *sketch.Type, x *value, bounds []*value) *value {
	if len(bounds) == 0 {
		return x
	}
	if low := bounds[0]; x.kind == list && len(bounds) == 1 && low.exact() && low.lo == 1 && len(x.items()) > 1 && x.items()[0].kind == number {
		return m.listOf(x.items()[1:]...).tagged(fromCounter)
	}
	v := m.derive(t, 14, append(bounds, x)...)
	if v.kind != text && bounds[0].hi != 0 && len(bounds) == 1 || v.from.has(fromCounter) {
		v.from |= fromItem
	}
	return v
}

func (m *machine) unary(op token.Token, t *sketch.Type, x *value) *value {
	switch {
	case op == token.NOT:
		return m.negated(x)
	case op == token.ADD:
		return x
	case op == token.SUB:
		return m.arithmetic(token.SUB, t, zeroNumber, x)
	}
	return m.derive(t, sym(op), x)
}

func (m *machine) asserted(x *value, t *sketch.Type) *value {
	if x.kind != unknown && x.kind != failure || t.Shape.Abstract() {
		return x
	}
	v := m.unknownOf(t, x.sym, x.from&inherited)
	v.name = x.name
	v.addParts(x.parts())
	if x.kind == failure {
		v.inner = x
	}
	return v
}

// isType tells whether x has the type t, or the methods that t asks for.
func (m *machine) isType(x *value, t *sketch.Type) *value {
	switch {
	case x.kind == null:
		return falseValue
	case t.Shape.Abstract() && (len(t.Methods) == 0 || x.isError() && slices.Equal(t.Methods, []string{"Error"})):
		return trueValue
	case x.kind == failure && m.cannotReturn(t):
		return falseValue
	case x.kind == errorValue:
		return falseValue
	case x.typ == readerType:
		return m.readerIs(x, t)
	case x.kind == callable && t.Shape != sketch.FuncShape && x.typ == nil:
		return falseValue
	case x.kind == callable && t.Shape == sketch.FuncShape:
		return trueValue
	case x.typ != nil && !t.Shape.Abstract():
		return boolOf(x.typ.Name == t.Name && (t.Name != "" || x.typ.Shape == t.Shape))
	case x.typ != nil && x.typ.Name == "":
		return falseValue
	case x.typ != nil && !x.typ.Embeds && m.hasCode(sketch.PathOf(x.typ.Name)):
		return boolOf(!slices.ContainsFunc(t.Methods, func(name string) bool { return m.method(x.typ, name) == nil }))
	}
	test := m.derive(boolType, symOf(t.Name).with(sym(len(t.Methods))), x)
	if test.from.has(fromFailure) {
		test.from = test.from&^fromHook | m.ownership(t.Name)
	}
	test.name = t.Name[strings.LastIndexByte(t.Name, '/')+1:]
	if t.Name == "" {
		test.name = strings.Join(t.Methods, " ")
	}
	return test
}
