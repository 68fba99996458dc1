package explore

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file reads and writes fields, elements and package variables.

// field reads a field. The frame is needed only if the field has a summary.
func (m *machine) field(st *state, fr *frame, x *value, f *sketch.Field, t *sketch.Type) *value {
	m.trial.noteFieldRead(f.Name)
	r := m.recordOf(st, x)
	if v := r.get(f.Name); v != nil {
		return v
	}
	id := symOf(f.Name)
	if r.rest == nil || x.kind == null && f.Name == "StatusCode" { // no response, so no status
		v := zeroOf(t, x.sym.with(id))
		if t.Shape == sketch.StructShape {
			v.site = x.essence().with(id)
		}
		return v
	}
	from := r.rest.from & inherited
	switch {
	case t.Shape == sketch.ErrorShape && r.rest.from.has(isPending):
		return failureValue
	case t.Shape == sketch.ErrorShape && from.has(fromAnswer):
		return nilValue
	case t.Shape == sketch.StructShape && r.rest.from.has(isPending):
		from |= isPending // an embedded struct may have the method that yields the error
	case from.has(fromFailure | fromAnswer):
	case f.Value != nil && !fr.pkg.Model():
		return m.eval(st, fr, f.Value)
	case f.Maker != "":
		if v := m.madeField(fr.pkg, f); v != nil {
			return v
		}
		fallthrough
	default:
		from |= fromSetting
		if fr != nil && fr.pkg.Model() || t.Shape == sketch.ChanShape && m.isModelled(x.typeName()) {
			from |= fromHook // a library's object that was made out of sight
		} else if f.Mutable || t.Shape == sketch.BoolShape && !f.Exported {
			from |= fromShared
		}
	}
	v := m.unknownOf(t, r.rest.sym.with(id), from)
	v.name = f.Name
	if f.Holds != 0 {
		v.typ = fr.typeOf(f.Holds)
	}
	if r.rest.typeName() == "net/url.URL" {
		v.text = r.rest.text
	}
	return v
}

// madeField runs the one function that sets a field, and returns what it sets.
func (m *machine) madeField(pkg *sketch.Package, f *sketch.Field) *value {
	return m.once(symOf(f.Maker).with(symOf(f.Name)), pkg.Func(f.Maker), func(st *state) *value {
		for _, got := range st.heap.all() {
			if r := got.record; r != nil {
				if v := r.get(f.Name); v != nil && v.kind == object {
					return v
				}
			}
		}
		return nil
	})
}

// once runs fn apart from any state, and keeps what it leaves for all of them.
func (m *machine) once(id sym, fn *sketch.Func, pick func(*state) *value) *value {
	c := m.cellOf(id)
	if got := m.slots[c].initial.value; got != nil || fn == nil || fn.Code == nil {
		if got == nilValue {
			return nil
		}
		return got
	}
	m.slots[c].initial = content{value: nilValue} // in case it refers to itself
	loops, trial, lead, reply, depth := m.loops, m.trial, m.lead, m.reply, m.depth
	m.loops, m.trial, m.lead, m.reply, m.depth = nil, nil, nil, nil, deepest
	defer func() { m.loops, m.trial, m.lead, m.reply, m.depth = loops, trial, lead, reply, depth }()

	ends := m.activate(m.frameFor(frameKey{fn: fn}), []*state{m.newState()})
	if len(ends) == 0 {
		return nil
	}
	results := ends[0].results
	for _, st := range ends[1:] {
		for i := range min(len(results), len(st.results)) {
			results[i] = m.join(results[i], st.results[i])
		}
	}
	end := m.merge(ends, 1)[0]
	v := pick(end)
	for c, got := range end.heap.all() {
		if c.region() == lasting && m.slots[c].initial == (content{}) {
			m.slots[c].initial = got
		}
	}
	if v != nil {
		m.slots[c].initial = content{value: v}
	}
	return v
}

func (m *machine) global(st *state, name string, t *sketch.Type) *value {
	id := symOf(name)
	c := m.cellOf(id.with(8))
	if v := st.heap.get(c).value; v != nil {
		return v
	}
	short := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case t.Shape == sketch.ErrorShape:
		return &value{kind: errorValue, sym: id, name: name[strings.LastIndexByte(name, '/')+1:], from: m.ownership(name)}
	case name == "net/http.NoBody":
		return nilValue
	case name == "crypto/rand.Reader":
		return &value{sym: id, from: fromRandom}
	}
	from := fromSetting
	if init := m.prog.Func(sketch.PathOf(name), name); init != nil {
		settable := token.IsExported(short) && t.Shape < sketch.StructShape && !init.Package().Model()
		// What refuses a caller is often a stub that a deployment replaces.
		if init.Traits.Has(sketch.Reassigned) || m.reply != nil && t.Shape == sketch.FuncShape {
			from |= fromShared
		} else if !settable {
			v := m.once(id.with(15), init, func(st *state) *value { return st.results[0] })
			if v != nil && v.kind != unknown && (v.known || v.kind > text) {
				return m.shareable(v, init, token.IsExported(short))
			}
		}
	}
	v := m.unknownOf(t, id, from)
	v.name = short
	if from.has(fromShared) {
		// So that an assignment on one branch is joined with it.
		st.heap.set(c, content{value: v})
	}
	return v
}

// ownership returns the origin of an error variable or type.
func (m *machine) ownership(name string) origin {
	if m.hasCode(sketch.PathOf(name)) && !m.isModelled(name) {
		return isOwnError
	}
	return 0
}

// shareable returns the value of a package variable as others may have left
// it: an empty map is there to be filled, and a configuration to be loaded.
func (m *machine) shareable(v *value, init *sketch.Func, exported bool) *value {
	if v.kind != object || v.typ == nil || init.Package().Model() {
		return v
	}
	empty := len(m.recordOf(m.newState(), v).entries) == 0
	switch {
	case v.typ.Shape == sketch.MapShape:
		if empty {
			return m.unknownOf(v.typ, symOf(init.Name), fromShared)
		}
	case m.hasCode(sketch.PathOf(v.typ.Name)) && !m.isModelled(v.typ.Name) && (empty || exported):
		return m.unknownOf(v.typ, symOf(init.Name), fromSetting)
	}
	return v
}

func (m *machine) isEmptyMap(st *state, v *value) bool {
	return v.kind == object && v.typ != nil && v.typ.Shape == sketch.MapShape && v.typ.Name == "" && len(m.recordOf(st, v).entries) == 0
}

// escape notes that other code can reach v from now on, and set it to values
// of the given origin.
func (m *machine) escape(st *state, v *value, from origin) {
	switch v.kind {
	case callable:
		fn := v.fn()
		if fn.code == nil {
			return
		}
		for _, e := range fn.code.Assigns {
			up := *e
			up.Up--
			c := m.slotOf(fn.env, &up)
			st.heap.set(c, content{value: m.unknownOf(fn.env.typeOf(e.Type), v.sym.with(sym(c)), from)})
		}
	case pointer:
		m.overwrite(st, v, &value{sym: v.sym, from: fromShared})
	case object:
		if r := m.recordOf(st, v); v.typ != readerType && !m.isModelled(v.typeName()) && !known.Standard(sketch.PathOf(v.typeName())) {
			// Flags and counts are what other goroutines set.
			kept := m.newRecord(m.newValue(unknown, v.essence(), fromShared), r.entries...)
			kept.entries = slices.DeleteFunc(kept.entries, func(e entry) bool { return e.value.kind == boolean || e.key != nil })
			m.setRecord(st, v, kept)
		}
	}
}

// configure notes that an option which is out of sight may set any number or
// function in an object.
func (m *machine) configure(st *state, v *value) {
	kept := slices.DeleteFunc(slices.Clone(m.recordOf(st, v).entries), func(e entry) bool { return e.value.kind != object })
	m.setRecord(st, v, &record{kept, &value{sym: v.essence(), from: fromSetting}})
}

// overwrite makes what p points to an unknown function of source.
func (m *machine) overwrite(st *state, p, source *value) {
	switch p.kind {
	case pointer:
		old := m.load(st, m.target(p)).value
		v := m.derive(anyType, p.essence(), source)
		if old != nil && old.kind >= boolean && old.kind <= text {
			v.kind, v.text, v.lo, v.hi = old.kind, gap, 3, 3
		}
		st.heap.set(m.target(p), content{value: v})
		if old != nil && old.kind != list {
			m.overwrite(st, old, source) // a decoder goes on through a pointer that is set
		}
	case object:
		m.setRecord(st, p, &record{rest: m.derive(anyType, 16, source)})
	case list:
		for _, item := range p.items() {
			m.overwrite(st, item, source)
		}
	}
}

// keyName names the entry of a map.
func keyName(key *value) string {
	if key.kind == text && key.known {
		return key.text
	}
	return gap + strconv.FormatUint(uint64(key.sym), 36)
}

func (m *machine) index(st *state, fr *frame, e *sketch.Expr, t *sketch.Type) *value {
	x, i := m.eval(st, fr, e.X), m.eval(st, fr, e.Y)
	if fr.typeOf(e.X.Type).Shape == sketch.MapShape {
		return m.lookUp(st, spot{fr, e.At}, x, i, t)
	}
	var v *value
	switch n := len(x.items()); {
	case x.kind == unknown && m.peek(st, x, keyName(i)) != nil:
		v = m.peek(st, x, keyName(i))
	case n > 0 && i.exact() && 0 <= i.lo && i.lo < float64(n):
		v = x.items()[int(i.lo)]
	case n > 0 && t.Shape.Numeric():
		v = m.derive(t, 17, x, i)
		guess := x.items()[int(max(0, min(i.lo, float64(n-1))))]
		v.lo, v.hi = guess.lo, guess.hi
	default:
		v = m.derive(t, 17, x, i)
		if t.Shape.Numeric() && i.from.has(fromCounter) {
			v.from |= fromHook // a table that is out of sight
		}
		if t.Shape == sketch.IntShape {
			v.from |= isListed
		}
	}
	switch from := (i.from | x.from) & inherited; {
	case !from.has(fromCounter | fromRandom | fromItem):
	case t.Shape.Numeric():
		v = v.tagged(from&(fromCounter|fromRandom) | fromTable)
	case i.from.has(fromRandom | fromPick):
		v = v.tagged(fromPick)
	default:
		v = v.tagged(fromItem)
		st.trail.movedOn = st.trail.movedOn || i.from.has(fromCounter) && m.trial.isSubject(fr) && t.Shape != sketch.ErrorShape
	}
	return v
}

func (m *machine) lookUp(st *state, at spot, x, key *value, t *sketch.Type) *value {
	r := m.recordOf(st, x)
	if r.rest != nil && r.rest.typ == replyHeaderType {
		return m.indexedHeaders(at, r.rest, key)
	}
	m.noteStatusLookUp(at, r, key)
	if v := r.get(keyName(key)); v != nil {
		return v
	}
	if has := m.hasKey(st, at, x, key); has.known {
		return zeroOf(t, x.sym.with(key.sym))
	}
	v := m.derive(t, 18, x, key)
	if key.from.has(fromStatus) {
		v.from |= fromFailure | fromHook
	}
	return v
}

func (m *machine) hasKey(st *state, at spot, x, key *value) *value {
	r := m.recordOf(st, x)
	if r.rest != nil && r.rest.typ == replyHeaderType {
		return m.compare(at, token.NEQ, m.indexedHeaders(at, r.rest, key), nilValue)
	}
	m.noteStatusLookUp(at, r, key)
	vague := func(e entry) bool { return e.key != nil && !e.key.known }
	switch {
	case r.get(keyName(key)) != nil:
		return trueValue
	case x.kind == null, r.rest == nil && (key.known || len(r.entries) == 0) && !slices.ContainsFunc(r.entries, vague):
		return falseValue
	}
	test := m.derive(boolType, 19, x, key)
	if key.from.has(fromStatus) {
		test.from |= fromFailure | fromHook
	}
	return test
}

// noteStatusLookUp takes a table of statuses for a test of each.
func (m *machine) noteStatusLookUp(at spot, table *record, key *value) {
	if key.from.has(fromStatus | fromFailure) {
		for _, e := range table.entries {
			if e.key != nil && e.key.kind == number {
				m.compare(at, token.EQL, key, e.key.tagged(isListed))
			}
		}
	}
}

func (m *machine) keyAt(st *state, x, i *value) *value {
	if r := m.recordOf(st, x); r.rest == nil && i.exact() && int(i.lo) < len(r.entries) && r.entries[int(i.lo)].key != nil {
		return r.entries[int(i.lo)].key
	}
	return m.derive(stringType, 20, x, i)
}

func (m *machine) storeElement(st *state, fr *frame, dst *sketch.Expr, v *value) {
	x, i := m.eval(st, fr, dst.X), m.eval(st, fr, dst.Y)
	switch {
	case fr.typeOf(dst.X.Type).Shape == sketch.MapShape:
		m.setRecord(st, x, m.with(m.recordOf(st, x), entry{keyName(i), i, v}))
		m.reply.noteSet(x, i, spot{fr, dst.At}, st)
		st.trail.movedOn = st.trail.movedOn || m.marksAsTried(fr, fr.typeOf(dst.X.Type), i)
	case x.kind == list && i.exact() && 0 <= i.lo && int(i.lo) < len(x.items()):
		items := slices.Clone(x.items())
		items[int(i.lo)] = v
		m.store(st, fr, dst.X, m.listOf(items...))
	case x.kind == list:
		m.store(st, fr, dst.X, m.derive(fr.typeOf(dst.X.Type), 21, x, v))
	case x.kind == unknown && v.kind == number:
		m.poke(st, x, keyName(i), v) // it may be a count of attempts
	}
}

func (m *machine) length(st *state, x *value) *value {
	n := -1
	switch x.kind {
	case null, list:
		n = len(x.items())
	case text:
		if x.known {
			n = len(x.text)
		}
	case object:
		if r := m.recordOf(st, x); r.rest == nil {
			n = len(r.entries)
		}
	}
	if n < 0 {
		length := m.derive(intType, 22, x)
		length.from |= fromLength
		return length
	}
	length := m.values.put(*numberOf(float64(n)))
	length.from = x.from & inherited
	return length
}
