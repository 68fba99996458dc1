package interp

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// longestApart is for how many events two paths may have been apart when they meet, before
// all states are joined. A path that keeps shedding states into another would otherwise
// take quadratic time, since each join goes through all events since they parted.
const longestApart = 1000

// Merge joins the states that differ in nothing decisive, and then as many
// more as it takes to leave at most limit with the same hits.
func (m *Machine) Merge(states []*State, limit int) []*State {
	if len(states) < 2 {
		return states
	}
	merged, apart := states[:0], 0
next:
	for _, st := range states {
		var peers int
		var last *State
		for _, other := range merged {
			if other.Hits != st.Hits || other.Hit != st.Hit {
				continue
			}
			peers, last = peers+1, other
			if cells, ok := m.joinable(other, st); ok {
				apart = max(apart, m.joinAt(cells, other, st))
				continue next
			}
		}
		if peers < limit {
			merged = append(merged, st)
		} else {
			apart = max(apart, m.joinAt(m.liveDifferences(last, st), last, st))
		}
	}
	if apart > longestApart && limit > 1 {
		return m.Merge(merged, 1)
	}
	return merged
}

// JoinAll returns one state that stands for all, and gives up the others.
func (m *Machine) JoinAll(states []*State) *State {
	for _, st := range states[1:] {
		m.joinAt(m.liveDifferences(states[0], st), states[0], st)
	}
	return states[0]
}

// JoinByResults joins the states that come back from a call with the same results.
func (m *Machine) JoinByResults(states []*State) []*State {
	joined := states[:0]
	for _, st := range states {
		i := slices.IndexFunc(joined, func(other *State) bool {
			isSame := func(a, b *Value) bool { return a.Sym == b.Sym && a.Not == b.Not }
			return other.Hits == st.Hits && other.Hit == st.Hit && slices.EqualFunc(other.Results, st.Results, isSame)
		})
		if i < 0 {
			joined = append(joined, st)
		} else {
			m.joinAt(m.liveDifferences(joined[i], st), joined[i], st)
		}
	}
	return joined
}

// joinable reports whether two states differ in nothing decisive, and if so
// returns the cells in which they do differ.
func (m *Machine) joinable(a, b *State) (cells []Cell, ok bool) {
	m.Spend(1)
	// States that run side by side meet again and again, and mostly stay apart
	// for the same reason.
	for _, c := range m.decisive {
		if c != 0 && a.heap.ref(c) != b.heap.ref(c) && m.live(c) && m.differDecisively(a, b, c) {
			return nil, false
		}
	}
	cells = m.liveDifferences(a, b)
	for _, c := range slices.Backward(cells) {
		if m.differDecisively(a, b, c) {
			copy(m.decisive[1:], m.decisive[:])
			m.decisive[0] = c
			return nil, false
		}
	}
	return cells, true
}

func (m *Machine) differDecisively(a, b *State, c Cell) bool {
	if fr := m.slots[c].frame; fr != nil && fr.hasReturned() {
		return false // few closures outlast the call that makes them
	}
	x, y := m.load(a, c), m.load(b, c)
	if x.value != nil && y.value != nil {
		return distinct(x.value, y.value)
	}
	return x.record != nil && y.record != nil && distinctRecords(x.record, y.record)
}

// joinAt makes a stand for b too, given the cells in which they differ, and gives up b.
// It returns for how many events they have been apart.
func (m *Machine) joinAt(cells []Cell, a, b *State) (apart int) {
	for _, c := range cells {
		x, y := m.load(a, c), m.load(b, c)
		switch {
		case x.value != nil && y.value != nil:
			x.value = m.Join(x.value, y.value)
		case x.record != nil && y.record != nil:
			x.record = m.joinRecords(x.record, y.record)
		case m.isOfUnknown(c, x.record):
			x.record = m.joinRecords(x.record, &Record{Rest: x.record.Rest})
		case m.isOfUnknown(c, y.record):
			x.record = m.joinRecords(y.record, &Record{Rest: y.record.Rest})
		case x == content{}:
			x = y
		default:
			continue
		}
		m.Spend(1)
		a.heap.set(c, x)
	}
	a.facts, a.Log = sharedFacts(a.facts, b.facts), m.JoinLogs(a.Log, b.Log)
	if a.Cause != b.Cause {
		a.Cause = nil
	}
	Release(b)
	return min(len(m.suffixes[0]), len(m.suffixes[1]))
}

// isOfUnknown reports whether r holds the changes to an object that was not
// seen being made, and that a state without the record therefore has too.
func (m *Machine) isOfUnknown(c Cell, r *Record) bool {
	return r != nil && r.Rest != nil && m.slots[c].owner == r.Rest.Sym
}

// distinct reports whether joining a and b would lose a decision that later
// code is likely to test.
func distinct(a, b *Value) bool {
	switch {
	case a.Sym == b.Sym && a.Not == b.Not:
		return false
	case a.Kind == Bool:
		return a.Known || b.Known
	case a.Kind == Number && b.Kind == Number:
		isSpecial := func(v *Value) bool { return v.Is.Has(Literal) && v.Lo <= 0 }
		return isSpecial(a) || isSpecial(b) || (a.Is & b.Is).Has(Literal)
	case a.Kind == Nil || b.Kind == Nil:
		return a.Kind != List && b.Kind != List || !isDeferred(a) && !isDeferred(b)
	case isErrorConstant(a, b), isErrorConstant(b, a):
		return true
	}
	return a.Kind == Object || b.Kind == Object || a.Kind == Func || b.Kind == Func
}

// isErrorConstant reports whether v is a text of a named type that shares a
// variable with an error, or with a text of another named type.
func isErrorConstant(v, other *Value) bool {
	isNamedText := func(v *Value) bool { return v.Kind == Text && v.Known && v.TypeName() != "" }
	return isNamedText(v) && (other.IsError() || isNamedText(other) && other.TypeName() != v.TypeName())
}

// Join returns a value that stands for both a and b.
func (m *Machine) Join(a, b *Value) *Value {
	if a.Sym == b.Sym && a.Kind == b.Kind && a.Not == b.Not {
		return a.Tagged(b.From)
	}
	if b.outweighs(a) {
		a, b = b, a
	}
	switch {
	case b.Kind == Nil && (a.Kind == Object || isDeferred(a)):
		return a // what is done to the object is done only where there is one
	case a.Kind == List && b.Kind == List:
		return slices.MaxFunc([]*Value{b, a}, func(x, y *Value) int { return len(x.Items()) - len(y.Items()) })
	}
	v := m.NewValue(Unknown, a.Sym, origin.Join)
	if v.Is = Either; a.Kind == Unknown {
		v.Is |= a.Is & b.Is & Listed
	}
	v.Absorb(a)
	v.Absorb(b)
	if a.Type == b.Type {
		v.Type = a.Type
	}
	switch {
	case a.Kind == Number && b.Kind == Number:
		v.Kind, v.Lo, v.Hi = Number, a.Lo, a.Hi
		// Jitter that is cut to a limit stays within its own range.
		v.Known = a.From.Has(origin.Random) && a.covers(b) && (b.From.Has(origin.Random) || b.Is.Has(Literal))
		if a.From.Has(origin.Counter) {
			v.From |= origin.Cap | ceilingIn(b)
		}
	case a.Kind == Text && b.Kind == Text:
		v.Kind, v.Text = Text, commonText(a.Text, b.Text)
	case a.IsError() && b.IsError():
		v.Kind, v.Inner = Error, a
	case m.isAnyError(a) && m.isAnyError(b):
		v.Kind, v.From = SomeError, v.From|origin.Failure
	case a.Kind == Context || b.Kind == Context:
		v.Kind, v.From, v.Inner = Context, a.From|b.From, a.Inner
		if b.Kind == Unknown || a.Kind == Unknown {
			v.From |= origin.Cancel // a context of which nothing is known can end
		}
	case a.Kind == Timer && b.Kind == Timer:
		v.Kind, v.Inner, v.From, v.Is = Timer, m.Join(a.Inner, b.Inner), a.From|b.From, a.Is|b.Is
	case a.Kind == Timer || a.Kind == Done:
		return a
	case a.Kind == Bool:
		v.Kind = Bool
	case a.Kind == Func || b.Kind == Func:
		v.From |= origin.Setting
	}
	return v
}

func (v *Value) covers(w *Value) bool { return v.Known && w.Known && v.Lo <= w.Lo && w.Hi <= v.Hi }

// IsErrorObject reports whether v was seen being made, and is an error. One whose
// Error method can return nil is none.
func (m *Machine) IsErrorObject(v *Value) bool {
	if v.Kind != Object {
		return false
	}
	method := m.Method(v.Type, "Error")
	return method != nil && !slices.ContainsFunc(method.Code, func(in sketch.Instr) bool {
		return in.Kind == sketch.Return && len(in.Src) == 1 && in.Src[0].Op == sketch.Nil
	})
}

func (m *Machine) isAnyError(v *Value) bool { return v.IsError() || m.IsErrorObject(v) }

// outweighs reports whether v tells more than w. A join keeps the guess of the
// heavier value, which makes a fallback or a cap give way to the real formula.
func (v *Value) outweighs(w *Value) bool {
	return cmp.Or(cmp.Compare(v.weight(), w.weight()), cmp.Compare(v.Hi, w.Hi)) > 0
}

func (v *Value) weight() int {
	switch {
	case v.Kind == Nil:
		return 0
	case v.Kind == SomeError || v.From.Has(origin.Advice):
		return 6
	case v.From.Has(origin.Counter):
		return 5
	case v.Is.Has(Literal):
		return 3
	case v.Kind == Unknown:
		return 1
	case v.From&^(origin.Unit|origin.Join) == origin.Setting && v.Via == 0:
		return 2
	}
	return 4
}

// commonText keeps the start that two texts share.
func commonText(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return Concat(a[:n], Gap)
}

// joinRecords joins two records. A field that only one has was set on one
// branch only, and the kinder reading is that it is set.
func (m *Machine) joinRecords(a, b *Record) *Record {
	common := commonEntries(a, b)
	m.Spend((len(a.Entries) - common) / 4)
	joined := m.copyOf(a, len(a.Entries)+len(b.Entries)-common)
	joined.Entries, joined.Rest = joined.Entries[:len(a.Entries)], cmp.Or(a.Rest, b.Rest)
	for i, e := range a.Entries[common:] {
		joined.Entries[common+i].Value = m.joinField(e, b)
	}
	for _, e := range b.Entries[common:] {
		if a.Get(e.Name) == nil {
			joined.Entries = append(joined.Entries, Entry{e.Name, e.Key, m.joinField(e, a)})
		}
	}
	if joined.Rest == a.Rest && slices.Equal(joined.Entries[common:], a.Entries[common:]) {
		return a
	}
	return joined
}

// commonEntries counts the first entries that are the same in two records. Most
// are, since both come from one.
func commonEntries(a, b *Record) (n int) {
	for n < min(len(a.Entries), len(b.Entries)) && a.Entries[n] == b.Entries[n] {
		n++
	}
	return n
}

func (m *Machine) joinField(e Entry, other *Record) *Value {
	if v := other.Get(e.Name); v != nil {
		return m.Join(e.Value, v)
	}
	if e.Key != nil || strings.HasPrefix(e.Name, Hidden) || e.Value.Kind == Object && other.Rest == nil {
		return e.Value
	}
	absent := m.NewValue(e.Value.Kind, SymOf(e.Name), origin.Setting)
	absent.Name, absent.Text = e.Name, Gap
	if absent.Kind > Text || absent.Kind == Nil {
		absent.Kind = Unknown
	}
	return m.Join(e.Value, absent)
}

// distinctRecords reports whether some field is distinct.
func distinctRecords(a, b *Record) bool {
	common := commonEntries(a, b)
	onlyIn := func(a, b *Record) bool {
		return slices.ContainsFunc(a.Entries[common:], func(e Entry) bool {
			if v := b.Get(e.Name); v != nil {
				return distinct(e.Value, v)
			}
			return e.Key == nil && b.Rest == nil && e.Value.Kind == Bool
		})
	}
	return onlyIn(a, b) || onlyIn(b, a)
}

// ceilingIn returns origin.Ceiling if v, which may stand in for a growing number, looks like its limit.
func ceilingIn(v *Value) origin.Set {
	if v.From.Has(origin.Counter) || !v.From.Has(origin.Setting|origin.Unit) {
		return 0
	}
	return origin.Ceiling
}
