package effect

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// This file keeps track of readers: what they hold, and whether that has been read.

// Fields that effects add to objects.
const (
	ContentField = interp.Hidden + "content"
	spentField   = interp.Hidden + "spent" // a reader has been sent
	exposedField = interp.Hidden + "exposed"
	closedField  = interp.Hidden + "closed"
	contextField = interp.Hidden + "context"
)

// wrapperType is the type of a reader that reads from its Inner.
var wrapperType = &sketch.Type{Shape: sketch.PointerShape}

func (w *World) streamRole(c *call) bool {
	x := c.Arg(0)
	switch c.Callee.Role {
	case known.NewReader:
		c.Returns(w.newReader(c, c.ResultType(0), x))
		return true
	case known.WrapReader:
		if !x.IsNil() {
			x = wrapped(x, c)
		}
		c.Returns(x)
		return true
	case known.ReadAll:
		w.readAll(c)
		return true
	case known.Write:
		if x.Kind != interp.Object {
			c.Note(trace.Log, c.At())
		}
		for buffer := x; buffer != nil && !buffer.IsNil(); buffer = buffer.Inner {
			w.Poke(c.State, buffer, ContentField, w.written(c, buffer))
			w.Rewind(c.State, buffer)
		}
	case known.Seek:
		w.Rewind(c.State, x)
	case known.Close:
		w.close(c.State, x)
	case known.Decode:
		w.decode(c)
		return true
	}
	return false // its results are those of any call
}

// wrapped returns the reader that a call makes around another.
func wrapped(x *value, c *call) *value {
	return &value{Kind: interp.Object, Type: wrapperType, Sym: x.Sym.With(c.Callee.Sym), Site: x.Essence(), From: x.From, Inner: x}
}

func (w *World) newReader(c *call, t *sketch.Type, data *value) *value {
	r := interp.ZeroRecord
	content := w.Derive(interp.AnyType, symContent, data)
	content.AddParts(partsIn(data, data))
	if !data.IsNil() && data != interp.EmptyText && (data.Kind != interp.List || len(data.Items()) > 0) {
		r = w.With(r, interp.Entry{Name: ContentField, Value: content})
	}
	if spent := w.Peek(c.State, data, spentField); spent != nil {
		r = w.With(r, interp.Entry{Name: spentField, Value: spent})
	}
	reader := w.NewObject(c.State, t, c.Frame.Here(), r)
	reader.From = content.From
	reader.AddParts(content.Parts())
	return reader
}

// readAll copies a body. The copy of one that has been used up is no better.
func (w *World) readAll(c *call) {
	w.unseen(c)
	if reader := w.underlying(c.State, c.Arg(0)); w.Trying && !reader.From.Has(origin.Failure|origin.Answer) && !reader.Is.Has(interp.Either) {
		var before Sending
		w.consume(c.State, reader, &before)
		w.Poke(c.State, c.Results[0], spentField, interp.BoolOf(before.Spent && !before.Exposed))
	}
}

// decode fills the last operand of a call from its first.
func (w *World) decode(c *call) {
	w.unseen(c)
	data := c.Arg(0)
	if fillsNothing(c) {
		return
	}
	if c.ReturnsError() && data.IsNil() {
		c.Results[len(c.Results)-1] = parseError // there was no answer to decode
	}
	source := w.sourceOf(c, true)
	if c.Callee.Method && !source.From.Has(origin.Failure|origin.Answer) && w.Trying && w.wasRead(c.State, data) {
		source.Sym, source.From = source.Sym.With(w.Tick), source.From|origin.Item
		c.Note(trace.Take, c.At())
	}
	w.Overwrite(c.State, c.Arg(len(c.Args)-1), source)
}

// wasRead reports whether a decoder goes on from where an earlier round left it.
func (w *World) wasRead(st *state, decoder *value) bool {
	read := w.holds(st, decoder, spentField)
	w.Poke(st, decoder, spentField, interp.True)
	return read
}

// written returns the content of a buffer after a call has written to it.
func (w *World) written(c *call, buffer *value) *value {
	content := w.Derive(interp.AnyType, symContent, c.Args[1:]...)
	for _, arg := range c.Args[1:] {
		content.AddParts(partsIn(arg, content))
	}
	if name := c.Arg(1); c.Callee.Short == "WriteField" && name.Known {
		content.AddParts([]interp.Part{{Name: name.Text, Value: c.Arg(2)}})
	}
	if old := w.Peek(c.State, buffer, ContentField); old != nil {
		content.AddParts(old.Parts())
	}
	return content
}

// underlying returns the reader that a body reads from in the end. A struct of the
// project's that has a Read method is taken to read from the stream that it holds.
func (w *World) underlying(st *state, body *value) *value {
	const deepest = 4
	for range deepest {
		switch {
		case body.Inner != nil && (body.Type == wrapperType || body.Type == streamType): // two that have met have none
			body = body.Inner
		case body.Kind == interp.Object && w.Method(body.Type, "Read") != nil:
			entries := w.RecordOf(st, body).Entries
			i := slices.IndexFunc(entries, func(e interp.Entry) bool { return e.Value.Kind == interp.Unknown && e.Value.Type == nil })
			if i < 0 {
				return body
			}
			body = entries[i].Value
		}
	}
	return body
}

// Rewind notes that a reader starts over.
func (w *World) Rewind(st *state, reader *value) {
	if reader = w.underlying(st, reader); w.Peek(st, reader, spentField) != nil {
		w.Poke(st, reader, spentField, interp.False)
	}
}

// WasSent reports whether v is a reader that has been sent.
func (w *World) WasSent(st *state, v *value) bool {
	return w.Peek(st, w.underlying(st, v), spentField) != nil
}

// renew notes that a call has made a reader, although it may have the Sym of one that an earlier round made.
func (w *World) renew(st *state, reader *value) {
	if w.Rewind(st, reader); w.holds(st, reader, closedField) {
		w.Poke(st, reader, closedField, interp.False)
	}
}

// holds reports whether one of the fields that effects add is sure to be set.
func (w *World) holds(st *state, v *value, field string) bool {
	flag := w.Peek(st, v, field)
	return flag != nil && flag.IsTrue()
}

// IsSpentStream reports whether a body has been read, and reads from a stream that may be of any type.
func (w *World) IsSpentStream(st *state, body *value) bool {
	reader := w.underlying(st, body)
	return reader.Kind == interp.Unknown && reader.Type == nil && w.holds(st, reader, spentField)
}

// close closes the body of a failed response, given either or a struct that holds one.
func (w *World) close(st *state, v *value) {
	if !w.Leaks(st) {
		return
	}
	isResponse := func(v *value) bool {
		v = w.underlying(st, v)
		return v.From.Has(origin.Failure) && (v.Sym == failedBody.Sym || v.Is.Has(interp.Either) || v.TypeName() == ResponseType.Name)
	}
	holdsResponse := func(e interp.Entry) bool { return isResponse(e.Value) }
	if isResponse(v) || slices.ContainsFunc(w.RecordOf(st, v).Entries, holdsResponse) {
		w.MayClose(st)
	}
}

// bodyContent returns a value that stands for what a body holds.
func (w *World) bodyContent(st *state, body *value) *value {
	body = w.underlying(st, body)
	if content := w.Peek(st, body, ContentField); content != nil {
		return content
	}
	if body.Kind == interp.Object {
		return interp.NilValue
	}
	return body
}

// consume reads a stream to its end, and notes in s what had been done to it before.
func (w *World) consume(st *state, reader *value, s *Sending) {
	isNil, _ := st.Fact(w.Undecided(token.EQL, reader, interp.NilValue).Sym)
	s.Spent, s.Exposed = w.holds(st, reader, spentField) && !isNil, w.holds(st, reader, exposedField)
	w.Poke(st, reader, spentField, interp.True)
	w.Poke(st, reader, exposedField, interp.False)
}

// expose notes that code out of sight gets a reader. Unlike a rewind in sight, that
// excuses a second send only if it happens on every path.
func (w *World) expose(st *state, reader *value) {
	if reader = w.underlying(st, reader); w.Peek(st, reader, spentField) != nil {
		w.Poke(st, reader, exposedField, interp.True)
	}
}

// inMemory reports whether a type is one of the readers that net/http can rewind.
func inMemory(typeName string) bool {
	return typeName == "bytes.Reader" || typeName == "bytes.Buffer" || typeName == "strings.Reader"
}

// IsReaderOf tells whether a reader over bytes or a string has the methods that an
// interface asks for. It is nil for any other value or type.
func IsReaderOf(x *value, t *sketch.Type) *value {
	if !inMemory(x.TypeName()) || !t.Shape.Abstract() {
		return nil
	}
	return interp.BoolOf(!slices.ContainsFunc(t.Methods, func(m sketch.Method) bool {
		return m.Name == "Close" || m.Name == "Seek" && x.TypeName() == "bytes.Buffer"
	}))
}
