package effect

import (
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

func (w *World) errorRole(c *call) bool {
	x := c.Arg(0)
	switch c.Callee.Role {
	case known.NewError:
		made := w.newError(c)
		if made.Text = x.Visible(); !strings.Contains(made.Text, "%w") {
			made.Inner = nil
		} else if slices.ContainsFunc(c.Arg(1).Items(), (*value).IsSentinel) {
			made.SetItems(c.Arg(1).Items()) // several may be wrapped
		}
		c.Returns(made)
	case known.WrapError:
		made := w.newError(c)
		if made.Text = c.Arg(1).Text; made.Inner == nil {
			made = c.Operand(func(v *value) bool { return v.Kind != interp.List })
		}
		if made == nil {
			made = interp.NilValue
		}
		c.Returns(made)
	case known.Unwrap:
		if x.Kind == interp.Error && x.Inner != nil {
			x = x.Inner
		} else if x == WrappedFailure {
			x = Failure
		}
		c.Returns(x)
	case known.StatusOf:
		if !x.IsNil() {
			return false
		}
		// No error has no status, and its code is OK.
		c.Returns([]*value{interp.ZeroOf(c.ResultType(0), 0), interp.True}[:len(c.ResultTypes())]...)
	case known.ErrorIs:
		c.Returns(w.errorIs(c, x, c.Arg(1)))
	case known.Equal:
		c.Returns(w.Compare(c.State, c.At(), token.EQL, x, c.Arg(1)))
	case known.ErrorAs:
		w.errorAs(c)
	default:
		return false
	}
	return true
}

// newError returns an error that wraps the one among a call's operands, if any.
func (w *World) newError(c *call) *value {
	cause := c.Operand(func(v *value) bool { return v.IsError() || w.wrapped(c.State, v) != nil })
	made := &value{Kind: interp.Error, Sym: c.Frame.Here(), Inner: cause}
	for v := range c.Operands {
		made.From |= v.From & (origin.Failure | origin.Status | origin.Advice)
		if cause == nil && w.IsErrorObject(v) {
			made.Inner = v
		}
	}
	return made
}

// wrapped returns the error that err wraps, or nil.
func (w *World) wrapped(st *state, err *value) *value {
	if err.Kind == interp.Error {
		return err.Inner
	}
	if err.Kind != interp.Object || w.Method(err.Type, "Unwrap") == nil {
		return nil
	}
	for _, e := range w.RecordOf(st, err).Entries {
		if e.Value.IsError() || w.IsErrorObject(e.Value) {
			return e.Value
		}
	}
	return nil
}

// chain yields an error and those that it wraps.
func (w *World) chain(st *state, err *value) iter.Seq[*value] {
	const longest = 8
	return func(yield func(*value) bool) {
		for range longest {
			if err == WrappedFailure {
				err = Failure
			}
			if err == nil || !yield(err) {
				return
			}
			for _, also := range err.Items() {
				if also.IsSentinel() && !yield(also) {
					return
				}
			}
			err = w.wrapped(st, err)
		}
	}
}

func (w *World) errorIs(c *call, err, target *value) *value {
	for link := range w.chain(c.State, err) {
		hasIs := link.Kind == interp.Object && w.Method(link.Type, "Is") != nil
		switch {
		case link.IsNil():
			return interp.BoolOf(target.IsNil())
		case link.Sym == target.Sym, interp.FailedByEnd(link, target):
			return interp.True
		case interp.MayHaveTimedOut(link, target):
			return w.Undecided(token.EQL, link, target)
		case hasIs && target.Kind == interp.Object:
			return interp.BoolOf(link.TypeName() == target.TypeName() && !w.differInCode(c.State, link, target))
		case hasIs:
			return w.Undecided(token.EQL, Failure, target)
		case link.Kind != interp.SomeError && link.Kind != interp.Unknown:
		case target.Kind == interp.Object:
			if is := w.IsType(link, target.Type); is != interp.False {
				return is
			}
		case link.Kind == interp.SomeError && target.Kind == interp.Number && target.Exact():
			return w.Compare(c.State, c.At(), token.EQL, w.UnknownOf(interp.IntType, link.Sym, link.From), target)
		default:
			return w.Undecided(token.EQL, link, target)
		}
	}
	return interp.False
}

// differInCode reports whether an error has another number or text than a sentinel of its
// type in some field, which is what an Is method looks at.
func (w *World) differInCode(st *state, err, sentinel *value) bool {
	return slices.ContainsFunc(w.RecordOf(st, sentinel).Entries, func(e interp.Entry) bool {
		own := w.Peek(st, err, e.Name)
		return e.Value.Known && own != nil && own.Known && (own.Lo != e.Value.Lo || own.Text != e.Value.Text)
	})
}

func (w *World) errorAs(c *call) {
	generic := len(c.Args) == 1
	t := c.ResultType(0)
	if !generic && len(c.In.Src) == 2 {
		t = c.Frame.TypeOf(c.Frame.TypeOf(c.In.Src[1].Type).Elem)
	}
	found, test := interp.ZeroOf(t, 0), interp.False
	for link := range w.chain(c.State, c.Arg(0)) {
		if is := w.IsType(link, t); is != interp.False {
			found, test = w.Asserted(link, t), is
			break
		}
	}
	switch target := c.Arg(1); {
	case generic:
		c.Returns(found, test)
		return
	case test == interp.False:
	case t.Shape == sketch.StructShape:
		w.SetRecord(c.State, target, w.RecordOf(c.State, found))
	default:
		w.SetPointee(c.State, target, found)
	}
	c.Returns(test)
}
