package explore

import (
	"go/token"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A sending is a request as one attempt sends it.
type sending struct {
	method, url, body *value
	headers, parts    []part
	openHeaders       bool
	drained, closed   bool
}

// send notes what a request holds, and uses up its body.
func (m *machine) send(st *state, req *value) *sending {
	field := func(name string, t *sketch.Type) *value { return m.field(st, nil, req, &sketch.Field{Name: name}, t) }
	s := &sending{method: field("Method", stringType), url: m.editedURL(st, field("URL", urlType))}

	header := m.recordOf(st, field("Header", headerType))
	s.openHeaders = header.rest != nil
	for _, e := range header.entries {
		if e.key != nil && e.key.known {
			s.headers = append(s.headers, part{e.name, e.value})
		} else {
			s.openHeaders = true
		}
	}

	body := field("Body", anyType)
	s.body = m.bodyContent(st, body)
	s.parts = addParts(addParts(s.body.parts(), s.url.parts()), partsIn(s.url, s.url))
	// A request that is out of sight may have no body, and an empty one loses nothing.
	if reader := source(body); m.peek(st, req, "Body") != nil && s.body.kind != null && !reader.from.has(isEither) {
		spent := m.peek(st, reader, spentField)
		s.closed = m.peek(st, reader, closedField) != nil && spent != nil && reader.typeName() == "os.File"
		s.drained = spent != nil && spent.isTrue() && !m.hasFound(st, s.method, http.MethodGet)
		m.poke(st, reader, spentField, trueValue)
		if reader == body {
			m.poke(st, reader, closedField, trueValue)
		}
	}
	return s
}

// hasFound reports whether a test on the way here has found v to be this text.
func (m *machine) hasFound(st *state, v *value, text string) bool {
	truth, _ := st.assumption(m.undecided(token.EQL, v, textOf(text)).sym)
	return truth
}

func mentionsBody(fn *sketch.Func) bool {
	for i := range fn.Code {
		for e := range fn.Code[i].Exprs() {
			if e.Op == sketch.FieldOf && fn.Package().Fields[e.N].Name == "Body" {
				return true
			}
		}
	}
	return false
}

// editedURL returns a URL with the fields that have been set since it was parsed.
func (m *machine) editedURL(st *state, url *value) *value {
	r := m.recordOf(st, url)
	if len(r.entries) == 0 {
		return url
	}
	content := contentOf(url, r)
	v := m.derive(stringType, 59, &content)
	v.text = visible(url)
	if path := r.get("Path"); path != nil {
		v.text = concat(gap, visible(path))
	}
	return v
}

// namedInText matches the keys of JSON text, and the names in a query or a form.
var namedInText = regexp.MustCompile(`"([\w-]+)"\s*:|(?:^|[?&])([\w-]+)=`)

// partsIn returns the fields that are named in the visible text of v. Only a
// field whose value is hidden can hold the variable part, holder.
func partsIn(v, holder *value) []part {
	if !strings.ContainsAny(v.text, `"=`) {
		return nil
	}
	var parts []part
	for _, match := range namedInText.FindAllStringSubmatchIndex(v.text, -1) {
		p := part{name: strings.Trim(v.text[match[0]:match[1]], "\"?&=: \t\n")}
		if rest := strings.TrimLeft(v.text[match[1]:], "\" "); strings.HasPrefix(rest, gap) && strings.Count(v.text, gap) == 1 {
			p.value = holder
		}
		parts = append(parts, p)
	}
	return parts
}

// document returns v as it is about to be serialized, under the given names.
func (m *machine) document(st *state, v *value, names string) *value {
	if v.kind == null {
		return v
	}
	entries := m.recordOf(st, v).entries
	parts := make([]part, 0, strings.Count(names, " ")+1)
	for name := range strings.FieldsSeq(names) {
		p := part{name: name}
		if len(entries) > 0 {
			field := known.Joined(name)
			if i := slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(field, e.name) }); i >= 0 {
				p.value = entries[i].value
			}
		}
		parts = append(parts, p)
	}
	doc := m.values.put(*v)
	doc.addParts(parts)
	return doc
}
