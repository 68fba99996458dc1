package effect

import (
	"net/http"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file is about the other end: the reply that a server writes.

// replyHeader is the header of the reply, whichever writer it is asked of.
var replyHeader = &value{Kind: interp.Object, Type: headerType, Sym: interp.SymOf("reply")}

// busyField is set once a channel has turned out to be full.
const busyField = interp.Hidden + "busy"

func isReplyHeader(v *value) bool { return v.Sym == replyHeader.Sym }

func (w *World) reply(c *call) bool {
	switch c.Callee.Role {
	case known.ReplyHeader:
		c.Returns(replyHeader)
		return true
	case known.SetReplyHeader:
		w.setReplyHeader(c, c.Arg(1))
		return true
	}
	if c.Operand(func(v *value) bool { return v.Equals(http.StatusTooManyRequests) }) != nil {
		isBusy := w.Peek(c.State, replyHeader, busyField) == interp.True
		c.Record(interp.Event{Kind: trace.Refuse, At: c.At(), Value: interp.BoolOf(isBusy)})
	}
	return false
}

func (w *World) setReplyHeader(c *call, name *value) {
	w.StoreEntry(c.State, c.At(), replyHeader, name)
}

// StoreEntry is told that an entry of a map is set, which may be a header of the reply.
// One whose name is unknown has an empty text.
func (w *World) StoreEntry(st *state, at point, entries, key *value) {
	if !isReplyHeader(entries) {
		return
	}
	e := interp.Event{Kind: trace.SetHeader, At: at, N: int(key.Sym)}
	if key.Known {
		e.Text = key.Text
	}
	st.Record(e)
}
