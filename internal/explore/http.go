package explore

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

var (
	requestType  = &sketch.Type{Shape: sketch.PointerShape, Name: "net/http.Request"}
	responseType = &sketch.Type{Shape: sketch.PointerShape, Name: "net/http.Response"}
	headerType   = &sketch.Type{Shape: sketch.MapShape, Name: "net/http.Header"}
	urlType      = &sketch.Type{Shape: sketch.PointerShape, Name: "net/url.URL"}
	readerType   = &sketch.Type{Shape: sketch.PointerShape, Name: "bytes.Reader"}

	// replyHeaderType is the type of the header of a failed response.
	replyHeaderType = &sketch.Type{Shape: sketch.MapShape, Name: "net/http.Header"}
)

// Fields that the machine adds to objects.
const (
	spentField   = "·spent" // a reader has been sent
	closedField  = "·closed"
	contextField = "·context"
)

// What the server advises on 429 and 503.
const (
	advisedWait   = 7 * time.Second
	adviceSeconds = "7"
	adviceDate    = "Thu, 01 Jan 2099 00:00:00 GMT"
)

func sends(role known.Role) bool {
	return role == known.Send || role == known.Get || role == known.Head || role == known.Post
}

func isMessage(v *value) bool {
	return v.typeName() == requestType.Name || v.typeName() == responseType.Name
}

// isResponse reports whether v is the failed response, or its header.
func isResponse(v *value) bool {
	return v.typ == replyHeaderType || v.typeName() == responseType.Name && v.from.has(fromFailure)
}

func (m *machine) httpRole(c *call) bool {
	x, y := c.arg(0), c.arg(1)
	switch c.callee.Role {
	case known.NewRequest:
		ctx, args := background, c.args
		if len(args) == 4 {
			ctx, args = args[0], args[1:]
		}
		c.returns(m.newRequest(c, ctx, args[0], args[1], args[2]), nilValue)
	case known.CopyRequest:
		r := m.with(m.recordOf(c.state, x), entry{name: contextField, value: y})
		if header := r.get("Header"); header != nil && c.callee.Short == "Clone" {
			r = m.with(r, entry{name: "Header", value: m.newObject(c.state, headerType, c.frame.here().with(50), m.recordOf(c.state, header))})
		}
		c.returns(m.newObject(c.state, requestType, c.frame.here(), r))
	case known.GetEntry, known.GetEntries:
		c.returns(m.getEntry(c, x, y))
	case known.SetEntry:
		m.setRecord(c.state, x, m.with(m.recordOf(c.state, x), entry{keyName(y), y, c.arg(2)}))
		m.reply.noteSet(x, y, c.at(), c.state)
	case known.CloneEntries:
		if x.kind != null && x.typ != replyHeaderType {
			x = m.newObject(c.state, c.resultType(0), c.frame.here(), m.recordOf(c.state, x))
		}
		c.returns(x)
	case known.NewReader:
		content := m.derive(anyType, 51, x)
		content.addParts(partsIn(x, x))
		reader := m.newObject(c.state, readerType, c.frame.here(), &record{entries: []entry{{name: "content", value: content}}})
		reader.from, reader.name = content.from, c.resultType(0).Name
		reader.addParts(content.parts())
		if x.kind == null || x == emptyText || x.kind == list && len(x.items()) == 0 {
			m.setRecord(c.state, reader, zeroRecord)
		}
		c.returns(reader)
	case known.WrapReader:
		if x.kind == null {
			c.returns(x)
		} else {
			c.returns(&value{kind: object, typ: anyType, sym: x.sym.with(52), site: x.essence(), from: x.from & inherited, inner: x})
		}
	case known.WriteStatus, known.SetReplyHeader, known.ReplyHeader:
		return m.reply != nil && m.answer(c)
	case known.Log:
		c.trail.traced = true
	default:
		return false
	}
	return true
}

func (m *machine) newRequest(c *call, ctx, method, url, body *value) *value {
	address := m.derive(urlType, 53, url)
	address.text = visible(url)
	getBody := m.derive(anyType, 54, m.bodyContent(c.state, body))
	if body.kind == null {
		getBody = nilValue
	}
	return m.newObject(c.state, requestType, c.frame.here(), m.newRecord(m.newValue(unknown, c.frame.here(), 0),
		entry{name: "Method", value: method},
		entry{name: "URL", value: address},
		entry{name: "Header", value: m.newObject(c.state, headerType, c.frame.here().with(50), zeroRecord)},
		entry{name: "Body", value: body},
		entry{name: "GetBody", value: getBody},
		entry{name: contextField, value: ctx},
	))
}

// requestOf returns the request that a call sends, or nil.
func (m *machine) requestOf(c *call) *value {
	args := c.args
	if c.callee.Method && len(args) > 0 {
		args = args[1:]
	}
	switch role := c.callee.Role; {
	case len(args) == 0:
	case role == known.Get, role == known.Head:
		return m.newRequest(c, background, textOf(strings.ToUpper(c.callee.Short)), args[0], nilValue)
	case role == known.Post && len(args) == 2:
		form := contentOf(args[1], m.recordOf(c.state, args[1]))
		reader := m.newObject(c.state, readerType, c.frame.here().with(55), &record{entries: []entry{{name: "content", value: &form}}})
		return m.newRequest(c, background, textOf(http.MethodPost), args[0], reader)
	case role == known.Post:
		return m.newRequest(c, background, textOf(http.MethodPost), args[0], args[len(args)-1])
	}
	if i := slices.IndexFunc(args, func(v *value) bool { return v.typeName() == requestType.Name }); i >= 0 {
		return args[i]
	}
	return nil
}

// resolveTransport makes a send on a client a call of the client's own
// RoundTripper, if it has one that can be seen.
func (m *machine) resolveTransport(c *call) {
	if !c.callee.Method {
		return
	}
	if transport := m.peek(c.state, c.args[0], "Transport"); transport != nil && transport.kind == object {
		if fn, recv := m.dispatch(c.state, transport, "RoundTrip", 1); fn != nil && fn.Traits.Has(sketch.Repeats|sketch.Library) {
			if req := m.requestOf(c); req != nil && m.trial != nil {
				c.code, c.args = fn, []*value{recv, req}
			}
		}
	}
}

func (m *machine) getEntry(c *call, entries, key *value) *value {
	r := m.recordOf(c.state, entries)
	if r.rest != nil && r.rest.typ == replyHeaderType {
		v := m.responseHeader(c.at(), r.rest, key)
		if c.callee.Role == known.GetEntries {
			return m.responseHeaders(c.at(), r.rest, key)
		}
		return v
	}
	for _, e := range r.entries {
		if strings.EqualFold(e.name, keyName(key)) && c.callee.Role == known.GetEntry {
			return e.value
		}
	}
	// A good answer does not ask to be retried.
	if entries.from.has(fromAnswer) && strings.Contains(strings.ToLower(key.text), "retry") || m.hasKey(c.state, c.at(), entries, key) == falseValue {
		return zeroOf(c.resultType(0), 0)
	}
	v := m.derive(c.resultType(0), 56, entries, key)
	v.name = key.text
	switch _, isAdvice := known.AdviceHeader(key.text); {
	case isAdvice && key.known:
		v.from |= fromAdvice
		m.trial.noteAdvice(key.text, c.at())
	case key.known && !entries.from.has(fromFailure|fromAnswer) && c.callee.Role == known.GetEntry:
		// Code that asks for a header of a request provides for its being there.
		m.setRecord(c.state, entries, m.with(r, entry{key.text, key, v}))
	}
	return v
}

// responseHeader returns a header of the failed response.
func (m *machine) responseHeader(at spot, header, key *value) *value {
	unit, isAdvice := known.AdviceHeader(key.text)
	limited := m.trial != nil && advises(m.trial.status)
	if m.trial != nil && (isAdvice || !key.known) {
		m.trial.seeksAdvice = true
	}
	if !key.known || !isAdvice || !limited {
		if isAdvice && m.trial != nil && m.trial.status != http.StatusForbidden {
			return emptyText
		}
		v := m.derive(stringType, 57, header, key)
		if v.name = key.text; !key.known && limited {
			v.from |= fromAdvice
		}
		if isAdvice {
			v.from |= fromHook // so that its presence is a question
		}
		return v
	}
	m.trial.noteAdvice(key.text, at)
	v := textOf(adviceSeconds)
	switch {
	case unit == known.SecondsOrDate && m.trial.dated:
		v = textOf(adviceDate)
	case unit == known.Milliseconds:
		v = textOf(strconv.FormatInt(advisedWait.Milliseconds(), 10))
	case unit == known.DurationText:
		v = textOf(advisedWait.String())
	case unit == known.Reset:
		v = m.derive(stringType, 57, key)
		v.from = fromEpoch
	}
	v.from |= fromAdvice
	return v
}

// indexedHeaders indexes the header as a map, whose keys are in canonical form.
func (m *machine) indexedHeaders(at spot, header, key *value) *value {
	values := m.responseHeaders(at, header, key)
	if key.known && key.text != http.CanonicalHeaderKey(key.text) {
		if values.from.has(fromAdvice) {
			m.trial.misspelled = true
		}
		return nilValue
	}
	return values
}

func (m *machine) responseHeaders(at spot, header, key *value) *value {
	if v := m.responseHeader(at, header, key); v != emptyText {
		return m.listOf(v).tagged(v.from)
	}
	return nilValue
}

func (m *machine) newResponse(c *call, status int, from origin, req *value) *value {
	id := symOf("response")
	if from == fromAnswer {
		id = c.frame.here().with(m.tick)
	}
	code := m.values.put(*numberOf(float64(status)))
	code.from, code.site = fromStatus, id.with(63) // so that what is made of it is the same for any status
	header := m.newValue(unknown, id.with(58), from)
	header.typ = headerType
	if from == fromFailure {
		header.typ = replyHeaderType
	}
	r := m.newRecord(m.newValue(unknown, id.with(60), from), entry{name: "StatusCode", value: code}, entry{name: "Header", value: header})
	if req != nil {
		r = m.with(r, entry{name: "Request", value: req})
	}
	resp := m.newValue(object, id, from)
	resp.typ = responseType
	m.setRecord(c.state, resp, r)
	return resp
}

// openHeaders notes that code which is out of sight may add headers to a request.
func (m *machine) openHeaders(st *state, req *value) {
	if header := m.peek(st, req, "Header"); header != nil {
		m.setRecord(st, header, m.with(m.recordOf(st, header), entry{gap, indefinite, indefinite}))
	}
}

// source returns the reader that a body reads from in the end.
func source(body *value) *value {
	for body.typ == anyType && body.inner != nil {
		body = body.inner
	}
	return body
}

func (m *machine) rewind(st *state, reader *value) {
	if reader = source(reader); m.peek(st, reader, spentField) != nil {
		m.poke(st, reader, spentField, falseValue)
	}
}

// bodyContent returns a value that stands for what a body holds.
func (m *machine) bodyContent(st *state, body *value) *value {
	if content := m.peek(st, source(body), "content"); content != nil {
		return content
	}
	if body = source(body); body.kind == object {
		return nilValue
	}
	return body
}

// readerIs tells whether a reader over bytes or a string has the type t.
func (m *machine) readerIs(reader *value, t *sketch.Type) *value {
	if !t.Shape.Abstract() {
		return boolOf(t.Name == reader.name)
	}
	return boolOf(!slices.ContainsFunc(t.Methods, func(name string) bool {
		return name == "Close" || name == "Seek" && reader.name == "bytes.Buffer"
	}))
}
