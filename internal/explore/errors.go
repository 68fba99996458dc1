package explore

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// failureValue is the error of the operation that is made to fail.
var failureValue = &value{kind: failure, sym: 49, from: fromFailure}

func (m *machine) errorRole(c *call) bool {
	switch c.callee.Role {
	case known.NewError:
		made := m.newError(c)
		if made.text = visible(c.arg(0)); !strings.Contains(made.text, "%w") {
			made.inner = nil
		} else if i := slices.IndexFunc(c.arg(1).items(), isSentinel); i >= 0 {
			made.setItems(c.arg(1).items()) // several may be wrapped
		}
		c.returns(made)
	case known.WrapError:
		made := m.newError(c)
		if made.inner == nil {
			made = c.operand(func(v *value) bool { return v.kind != list })
		}
		if made == nil {
			made = nilValue
		}
		c.returns(made)
	case known.Unwrap:
		if x := c.arg(0); x.kind == errorValue && x.inner != nil {
			c.returns(x.inner)
		} else {
			c.returns(x)
		}
	case known.StatusOf:
		if c.arg(0).kind != null {
			return false
		}
		// No error has no status, and its code is OK.
		c.results = []*value{zeroOf(c.resultType(0), 0), trueValue}[:len(c.resultTypes())]
	case known.ErrorIs:
		c.returns(m.errorIs(c, c.arg(0), c.arg(1)))
	case known.ErrorAs:
		m.errorAs(c)
	default:
		return false
	}
	return true
}

// newError returns an error that wraps the one among a call's operands, if any.
func (m *machine) newError(c *call) *value {
	cause := c.operand(func(v *value) bool { return v.isError() || m.wrapped(c.state, v) != nil })
	made := &value{kind: errorValue, sym: c.frame.here(), inner: cause}
	for v := range c.operands {
		made.from |= v.from & (fromFailure | fromStatus | fromAdvice)
		if cause == nil && m.isErrorObject(v) {
			made.inner = v
		}
	}
	return made
}

// cannotReturn reports whether the failing operation knows nothing of an error
// type: it is a retry library's mark, or the project's while the operation is not.
func (m *machine) cannotReturn(t *sketch.Type) bool {
	if m.isModelled(t.Name) {
		return true
	}
	op := m.trial.op
	foreign := !op.callee.Abstract && op.callee.Path != "" && !m.hasCode(op.callee.Path) || op.callee.Abstract && op.http
	return foreign && !t.Shape.Abstract() && m.hasCode(sketch.PathOf(t.Name))
}

// isErrorObject reports whether v was seen being made, and has an Error method.
func (m *machine) isErrorObject(v *value) bool {
	return v.kind == object && v.typ != nil && m.method(v.typ, "Error") != nil
}

// joinValues joins two values of a variable in st. If both are errors that follow
// a failed attempt, it is the failure that decides what later tests find in them.
func (m *machine) joinValues(st *state, a, b *value) *value {
	isError := func(v *value) bool { return v.isError() || m.isErrorObject(v) }
	v := m.join(a, b)
	if v.kind == unknown && st.inRound > 0 && m.trial != nil && !m.trial.succeeds && isError(a) && isError(b) {
		return v.tagged(fromFailure)
	}
	return v
}

func isSentinel(v *value) bool { return v.kind == errorValue && v.name != "" }

// wrapped returns the error that err wraps, or nil.
func (m *machine) wrapped(st *state, err *value) *value {
	if err.kind == errorValue {
		return err.inner
	}
	if err.kind != object || m.method(err.typ, "Unwrap") == nil {
		return nil
	}
	for _, e := range m.recordOf(st, err).entries {
		if e.value.isError() || m.isErrorObject(e.value) {
			return e.value
		}
	}
	return nil
}

// chain yields an error and those that it wraps.
func (m *machine) chain(st *state, err *value) func(func(*value) bool) {
	const longest = 8
	return func(yield func(*value) bool) {
		for range longest {
			if err == nil || !yield(err) {
				return
			}
			for _, also := range err.items() {
				if isSentinel(also) && !yield(also) {
					return
				}
			}
			err = m.wrapped(st, err)
		}
	}
}

func (m *machine) errorIs(c *call, err, target *value) *value {
	for link := range m.chain(c.state, err) {
		switch {
		case link.kind == null:
			return boolOf(target.kind == null)
		case link.sym == target.sym:
			return trueValue
		case link.kind == object && m.method(link.typ, "Is") != nil && target.kind == object:
			return boolOf(link.typeName() == target.typeName())
		case link.kind == object && m.method(link.typ, "Is") != nil:
			return m.undecided(token.EQL, failureValue, target)
		case link.kind == failure && target.kind == object && m.cannotReturn(target.typ):
		case link.kind == failure && target.kind == number && target.exact():
			return m.compare(c.at(), token.EQL, m.unknownOf(intType, link.sym, link.from), target)
		case link.kind == failure || link.kind == unknown:
			if target.name == "" {
				target = target.edit()
				target.name = target.typeName()
			}
			return m.undecided(token.EQL, link, target)
		}
	}
	return falseValue
}

func (m *machine) errorAs(c *call) {
	generic := len(c.args) == 1
	t := c.resultType(0)
	if !generic && len(c.in.Src) == 2 {
		t = c.frame.typeOf(c.frame.typeOf(c.in.Src[1].Type).Elem)
	}
	found, test := zeroOf(t, 0), falseValue
	for link := range m.chain(c.state, c.arg(0)) {
		if is := m.isType(link, t); is != falseValue {
			found, test = m.asserted(link, t), is
			break
		}
	}
	switch target := c.arg(1); {
	case generic:
		c.returns(found, test)
		return
	case test == falseValue:
	case t.Shape == sketch.StructShape:
		m.setRecord(c.state, target, m.recordOf(c.state, found))
	default:
		c.heap.set(m.target(target), content{value: found})
	}
	c.returns(test)
}
