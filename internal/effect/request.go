package effect

import (
	"cmp"
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/interp"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// The types of the values that net/http makes.
var (
	RequestType  = &sketch.Type{Shape: sketch.PointerShape, Name: "net/http.Request"}
	ResponseType = &sketch.Type{Shape: sketch.PointerShape, Name: "net/http.Response"}
	headerType   = &sketch.Type{Shape: sketch.MapShape, Name: "net/http.Header"}
	urlType      = &sketch.Type{Shape: sketch.PointerShape, Name: "net/url.URL"}
	formType     = &sketch.Type{Shape: sketch.PointerShape, Name: "strings.Reader"}

	// streamType is that of a body which may have any methods.
	streamType = &sketch.Type{Shape: sketch.PointerShape, Name: "io.ReadCloser"}
)

// AnyMethod is the method of the request that is made up for a RoundTripper.
var AnyMethod = interp.TextOf(http.MethodPost).Tagged(origin.Setting)

// Sends reports whether a function of this role sends a request on an http.Client.
func Sends(role known.Role) bool {
	return role == known.Send || role == known.Get || role == known.Head || role == known.Post
}

func (w *World) httpRole(c *call) bool {
	x, y := c.Arg(0), c.Arg(1)
	switch c.Callee.Role {
	case known.NewRequest:
		ctx, args := background, c.Args
		if len(args) == 4 {
			ctx, args = args[0], args[1:]
		}
		req := w.newRequest(c, ctx, args[0], args[1], args[2])
		if w.cannotRewind(c, args[2]) {
			w.Poke(c.State, req, "GetBody", interp.NilValue)
		}
		c.Returns(req, interp.NilValue)
	case known.CopyRequest:
		r := w.With(w.RecordOf(c.State, x), interp.Entry{Name: contextField, Value: y})
		if header := r.Get("Header"); header != nil && c.Callee.Short == "Clone" {
			r = w.With(r, interp.Entry{Name: "Header", Value: w.newHeader(c, w.RecordOf(c.State, header))})
		}
		c.Returns(w.NewObject(c.State, RequestType, c.Frame.Here(), r))
	case known.GetEntry, known.GetEntries:
		c.Returns(w.getEntry(c, x, y))
	case known.SetEntry:
		if w.Put(c.State, x, y, c.Arg(2)); isReplyHeader(x) {
			w.setReplyHeader(c, y)
		}
	case known.CloneEntries:
		if !x.IsNil() && x.Type != failedHeaderType {
			x = w.NewObject(c.State, c.ResultType(0), c.Frame.Here(), w.RecordOf(c.State, x))
		}
		c.Returns(x)
	case known.CopyEntries:
		from, to := w.RecordOf(c.State, y), w.RecordOf(c.State, x)
		to = w.NewRecord(cmp.Or(to.Rest, from.Rest), to.Entries...)
		for _, e := range from.Entries {
			to = w.With(to, e)
		}
		w.SetRecord(c.State, x, to)
		return false // it may be the header of a reply
	case known.WriteStatus, known.SetReplyHeader, known.ReplyHeader:
		return w.Serving && w.reply(c)
	default:
		return false
	}
	return true
}

// cannotRewind reports whether the types show that net/http makes no GetBody for a body.
func (w *World) cannotRewind(c *call, body *value) bool {
	if name := body.TypeName(); name != "" || body.Type == wrapperType {
		return !inMemory(name)
	}
	declared := c.Frame.TypeOf(c.In.Src[len(c.In.Src)-1].Type)
	return slices.ContainsFunc(declared.Methods, func(m sketch.Method) bool { return m.Name == "Close" })
}

func (w *World) newHeader(c *call, r *interp.Record) *value {
	return w.NewObject(c.State, headerType, c.Frame.Here().With(symHeader), r)
}

func (w *World) newRequest(c *call, ctx, method, url, body *value) *value {
	address := w.Derive(urlType, symHeader, url)
	address.Text = url.Visible()
	getBody := w.Derive(interp.AnyType, symContent, w.bodyContent(c.State, body))
	if body.IsNil() {
		getBody = interp.NilValue
	}
	return w.NewObject(c.State, RequestType, c.Frame.Here(), w.NewRecord(w.NewValue(interp.Unknown, c.Frame.Here(), 0),
		interp.Entry{Name: "Method", Value: method},
		interp.Entry{Name: "URL", Value: address},
		interp.Entry{Name: "Header", Value: w.newHeader(c, interp.ZeroRecord)},
		interp.Entry{Name: "Body", Value: body},
		interp.Entry{Name: "GetBody", Value: getBody},
		interp.Entry{Name: contextField, Value: ctx},
	))
}

// SampleRequest returns the request that is the least safe to repeat: one with a
// body and unknown headers, and with the given method if that is not nil.
func (w *World) SampleRequest(st *state, fr *interp.Frame, method *value) *value {
	unknown := func(what string) *value { return &value{Sym: fr.ID.With(interp.SymOf(what)), From: origin.Setting} }
	if method == nil {
		method = w.UnknownOf(interp.StringType, unknown("method").Sym, origin.Setting)
	}
	ctx := &value{Kind: interp.Context, Sym: unknown("context").Sym, From: origin.Cancel}
	body := &value{Kind: interp.Object, Sym: unknown("body").Sym, Type: streamType}
	w.Poke(st, body, ContentField, unknown("content"))
	req := w.newRequest(&call{State: st, Frame: fr}, ctx, method, unknown("url"), body)
	w.Poke(st, req, "GetBody", unknown("GetBody"))
	w.SetRecord(st, w.Peek(st, req, "Header"), &interp.Record{Rest: unknown("header")})
	return req
}

// DropContext notes that a request which was made out of sight has no context that can end.
func (w *World) DropContext(st *state, req *value) { w.Poke(st, req, contextField, background) }

// RequestOf returns the request that a call sends, or nil.
func (w *World) RequestOf(c *call) *value {
	args := c.Params()
	switch role := c.Callee.Role; {
	case len(args) == 0:
	case role == known.Get, role == known.Head:
		return w.newRequest(c, background, interp.TextOf(strings.ToUpper(c.Callee.Short)), args[0], interp.NilValue)
	case role == known.Post && len(args) == 2:
		form := contentOf(args[1], w.RecordOf(c.State, args[1]))
		reader := w.NewObject(c.State, formType, c.Frame.Here().With(symContent), w.NewRecord(nil, interp.Entry{Name: ContentField, Value: &form}))
		return w.newRequest(c, background, interp.TextOf(http.MethodPost), args[0], reader)
	case role == known.Post:
		return w.newRequest(c, background, interp.TextOf(http.MethodPost), args[0], args[len(args)-1])
	}
	if i := slices.IndexFunc(args, func(v *value) bool { return v.TypeName() == RequestType.Name }); i >= 0 {
		return args[i]
	}
	return nil
}

// HasBody reports whether a request is seen being made, with a body that is not empty.
func (w *World) HasBody(st *state, req *value) bool {
	body := w.Peek(st, req, "Body")
	return req.Kind == interp.Object && body != nil && !w.bodyContent(st, body).IsNil()
}

// Creates reports whether a request is seen to have a method that is not safe to repeat.
func (w *World) Creates(st *state, req *value) bool {
	method := w.Peek(st, req, "Method")
	return method != nil && method.Known && known.Creates(method.Text)
}

// A Sending is a request as one attempt sends it.
type Sending struct {
	Method, URL, Body *value
	Context           *value // nil if it is unknown
	Headers, Parts    []interp.Part

	OpenHeaders bool
	Closed      bool
	Stream      bool // it is only a reader

	// Spent means that its body has been read before, and Exposed that code out of
	// sight has had it since, and so may have rewound it.
	Spent, Exposed bool
}

// SendRequest notes what a request holds, and uses up its body.
func (w *World) SendRequest(c *call, req *value) *Sending {
	st := c.State
	field := func(name string, t *sketch.Type) *value {
		return w.Field(st, c.At(), req, &sketch.Field{Name: name}, t)
	}
	s := &Sending{Method: field("Method", interp.StringType), URL: w.editedURL(st, field("URL", urlType)), Context: w.Peek(st, req, contextField)}

	header := w.RecordOf(st, field("Header", headerType))
	s.OpenHeaders = header.Rest != nil
	for _, e := range header.Entries {
		if e.Key != nil && e.Key.Known {
			s.Headers = append(s.Headers, interp.Part{Name: e.Name, Value: e.Value})
		} else {
			s.OpenHeaders = true
		}
	}

	body := field("Body", interp.AnyType)
	s.Body = w.bodyContent(st, body)
	s.Parts = interp.AddParts(interp.AddParts(s.Body.Parts(), s.URL.Parts()), partsIn(s.URL, s.URL))
	// A request that is out of sight may have no body, and an empty one loses nothing.
	// Of two readers that have met, one may be new.
	if reader := w.underlying(st, body); w.Peek(st, req, "Body") != nil && !s.Body.IsNil() && !reader.Is.Has(interp.Either) {
		s.Closed = w.holds(st, reader, closedField) && reader.TypeName() == "os.File" && w.Peek(st, reader, spentField) != nil
		isGet, _ := st.Fact(w.Undecided(token.EQL, s.Method, interp.TextOf(http.MethodGet)).Sym)
		w.consume(st, reader, s)
		// A library's own reader may start over by itself.
		isLibrarys := c.Frame.Pkg.Provenance == sketch.Foreign && reader.Kind == interp.Unknown && !reader.Is.Has(interp.Parameter)
		s.Spent = s.Spent && !isGet && !isLibrarys
		if reader == body {
			w.Poke(st, reader, closedField, interp.True)
		}
		if body.Kind == interp.Unknown && body.TypeName() != "os.File" {
			// What is said of it holds where it is not nil.
			some := wrapped(body, c)
			some.Type = streamType
			w.Poke(st, req, "Body", some)
		}
	}
	return s
}

// SendStream uses up the stream that a call is handed, or returns nil if there is none.
func (w *World) SendStream(c *call) *Sending {
	for i, arg := range c.Args {
		reader := w.underlying(c.State, arg)
		if c.Callee.Readers>>i&1 == 0 || reader.Is.Has(interp.Either) {
			continue
		}
		if content := w.bodyContent(c.State, arg); !content.IsNil() {
			s := &Sending{Method: Indefinite, URL: Indefinite, Body: content, Stream: true}
			w.consume(c.State, reader, s)
			return s
		}
	}
	return nil
}

func mentionsBody(fn *sketch.Func) bool {
	for i := range fn.Code {
		for e := range fn.Code[i].Exprs() {
			if e.Op == sketch.FieldOf && fn.Package().Fields[e.N].Key() == RequestType.Name+".Body" {
				return true
			}
		}
	}
	return false
}

// editedURL returns a URL with the fields that have been set since it was parsed.
func (w *World) editedURL(st *state, url *value) *value {
	r := w.RecordOf(st, url)
	if len(r.Entries) == 0 {
		return url
	}
	content := contentOf(url, r)
	v := w.Derive(interp.StringType, symContent, &content)
	v.Text = url.Visible()
	if path := r.Get("Path"); path != nil {
		v.Text = interp.Concat(interp.Gap, path.Visible())
	}
	return v
}

// openHeaders notes that code which is out of sight may add headers to a request.
func (w *World) openHeaders(st *state, req *value) {
	if header := w.Peek(st, req, "Header"); header != nil {
		w.Put(st, header, Indefinite, Indefinite)
	}
}
