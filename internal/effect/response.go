package effect

import (
	"go/token"
	"net/http"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// The forms in which the server gives trace.AdvisedWait.
const (
	adviceSeconds = "7"
	adviceDate    = "Thu, 01 Jan 2099 00:00:00 GMT"
)

var (
	failedHeaderType = &sketch.Type{Shape: sketch.MapShape, Name: headerType.Name}
	failedBody       = &value{Sym: symResponse.With(symContent), From: origin.Failure}

	// AdvisedSeconds is the text of a Retry-After that gives a number.
	AdvisedSeconds = interp.TextOf(adviceSeconds).Tagged(origin.Advice)

	// NoResponse is what comes with an error of the transport.
	NoResponse = &value{Kind: interp.Nil, Sym: interp.NilValue.Sym, Type: ResponseType}
)

// IsFailedResponse reports whether v is the failed response, or its header.
func IsFailedResponse(v *value) bool {
	return v.Type == failedHeaderType || v.TypeName() == ResponseType.Name && v.From.Has(origin.Failure)
}

// NewResponse returns the response to a request, which may be nil.
func (w *World) NewResponse(c *call, status int, failed bool, req *value) *value {
	id, from := symResponse, origin.Failure
	if !failed {
		id, from = c.Frame.Here().With(w.Tick), origin.Answer
	}
	code := interp.NumberOf(float64(status))
	code.From, code.Site = origin.Status, id.With(symHeader).With(1) // so that what is made of it is the same for any status
	header := w.NewValue(interp.Unknown, id.With(symHeader), from)
	header.Type = headerType
	r := w.NewRecord(w.NewValue(interp.Unknown, id.With(1), from), interp.Entry{Name: "StatusCode", Value: code}, interp.Entry{Name: "Header", Value: header})
	if failed {
		header.Type = failedHeaderType
		r = w.With(r, interp.Entry{Name: "Body", Value: failedBody})
		w.Poke(c.State, failedBody, closedField, interp.False)
	} else {
		header.From |= origin.Header
	}
	if req != nil {
		r = w.With(r, interp.Entry{Name: "Request", Value: req})
	}
	resp := w.NewValue(interp.Object, id, from)
	resp.Type = ResponseType
	w.SetRecord(c.State, resp, r)
	return resp
}

// Leaks reports whether no path to this state has closed the last failed response.
func (w *World) Leaks(st *state) bool {
	closed := w.Peek(st, failedBody, closedField)
	return closed != nil && closed.Known && !closed.IsTrue()
}

// MayClose notes that the last failed response may be released from here on, by
// the end of its context or by another goroutine.
func (w *World) MayClose(st *state) {
	if w.Leaks(st) {
		w.Poke(st, failedBody, closedField, interp.True)
	}
}

// Keep notes that v is stored where other code may close it later.
func (w *World) Keep(st *state, v *value) { w.close(st, v) }

func (w *World) getEntry(c *call, entries, key *value) *value {
	r := w.RecordOf(c.State, entries)
	if r.Rest != nil && r.Rest.Type == failedHeaderType {
		v := w.responseHeader(c.State, c.At(), r.Rest, key)
		if c.Callee.Role == known.GetEntries {
			return w.listOfHeader(v)
		}
		return v
	}
	for _, e := range r.Entries {
		if strings.EqualFold(e.Name, interp.KeyName(key)) && c.Callee.Role == known.GetEntry {
			return e.Value
		}
	}
	// A good answer does not ask to be retried.
	asksForRetry := entries.From.Has(origin.Answer) && strings.Contains(strings.ToLower(key.Text), "retry")
	if _, found := w.Machine.Lookup(c.State, c.At(), entries, key, interp.AnyType); asksForRetry || found == interp.False {
		return interp.ZeroOf(c.ResultType(0), 0)
	}
	v := w.Derive(c.ResultType(0), symHeader, entries, key)
	v.Name = key.Text
	switch _, isAdvice := known.AdviceHeader(key.Text); {
	case !key.Known:
	case isAdvice:
		v.From |= origin.Advice
		c.Record(interp.Event{Kind: trace.ReadAdvice, At: c.At(), Text: key.Text})
	case !entries.From.Has(origin.Failure|origin.Answer) && c.Callee.Role == known.GetEntry:
		// Code that asks for a header of a request provides for its being there.
		w.Put(c.State, entries, key, v)
	}
	return v
}

// responseHeader returns a header of the failed response.
func (w *World) responseHeader(st *state, at point, header, key *value) *value {
	unit, isAdvice := known.AdviceHeader(key.Text)
	w.SeeksAdvice = w.SeeksAdvice || isAdvice || !key.Known
	advises := trace.Advises(w.Status)
	if isAdvice && !advises && w.Status != http.StatusForbidden {
		return interp.EmptyText
	}
	if w.Status == http.StatusTooManyRequests && known.TellsRemaining(key.Text) {
		return interp.TextOf("0")
	}
	if !key.Known || !isAdvice || !advises {
		v := w.Derive(interp.StringType, symHeader, header, key)
		if v.Name = key.Text; !key.Known && advises {
			v.From |= origin.Advice
		}
		if isAdvice {
			v.From |= origin.Unseen // so that its presence is a question
		}
		return v
	}
	st.Record(interp.Event{Kind: trace.ReadAdvice, At: at, Text: key.Text})
	v := interp.TextOf(adviceSeconds)
	switch {
	case unit == known.SecondsOrDate && w.Dated:
		v = interp.TextOf(adviceDate)
	case unit == known.Milliseconds:
		v = interp.TextOf(strconv.FormatInt(trace.AdvisedWait.Milliseconds(), 10))
	case unit == known.DurationText:
		v = interp.TextOf(trace.AdvisedWait.String())
	case unit == known.Reset:
		v = w.Derive(interp.StringType, symHeader, key)
		v.From = origin.Epoch
	}
	v.From |= origin.Advice
	return v
}

func (w *World) listOfHeader(v *value) *value {
	if v == interp.EmptyText {
		return interp.NilValue
	}
	return w.ListOf(v).Tagged(v.From)
}

// LookupHeader indexes the header of the failed response as a map, whose keys are in
// canonical form. It returns nil for any other map, unless an SDK may keep the advice in that.
func (w *World) LookupHeader(st *state, at point, m *interp.Record, key *value, t *sketch.Type) (v, found *value) {
	if m.Rest == nil || m.Rest.Type != failedHeaderType {
		if _, isAdvice := known.AdviceHeader(key.Text); !isAdvice || !w.AfterFailure(st) || len(m.Entries) > 0 {
			return nil, nil
		}
		st.Record(interp.Event{Kind: trace.ReadAdvice, At: at, Text: key.Text})
		return w.UnknownOf(t, symHeader.With(key.Sym), origin.Advice|origin.Failure), interp.True
	}
	v = w.listOfHeader(w.responseHeader(st, at, m.Rest, key))
	if key.Known && key.Text != http.CanonicalHeaderKey(key.Text) {
		if v.From.Has(origin.Advice) {
			st.Record(interp.Event{Kind: trace.MissAdvice, At: at, Text: key.Text})
		}
		v = interp.NilValue
	}
	return v, w.Compare(st, at, token.NEQ, v, interp.NilValue)
}
