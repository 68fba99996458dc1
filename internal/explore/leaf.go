package explore

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// leaf makes a call whose code is not run, and appends the states after it.
func (m *machine) leaf(c *call, back []*state) []*state {
	role := c.callee.Role
	switch {
	case role == known.Exit:
		return back
	case role == known.ContextErr:
		c.returns(nilValue)
		return m.untilEnded(c, c.arg(0), back)
	case role != known.NoRole && (m.timeRole(c) || m.numberRole(c) || m.errorRole(c) || m.httpRole(c) || m.contextRole(c)):
	case m.isOperation(c):
		m.operate(c)
		if ctx := c.operand(isContext); ctx != nil && c.watchesContext() && m.trial.isPast(c) {
			return m.untilEnded(c, ctx, back)
		}
		return m.untilEOF(c, back)
	default:
		m.opaque(c)
		if ctx := c.operand(isContext); ctx != nil && c.watchesContext() && (len(c.results) == 1 || c.inRound > 0) {
			return m.untilEnded(c, ctx, back)
		}
		return m.untilEOF(c, back)
	}
	return append(back, c.state)
}

func isContext(v *value) bool { return v.kind == context }

// watchesContext reports whether a call fails once its context has ended,
// because it waits or looks at that context.
func (c *call) watchesContext() bool {
	return c.returnsError() && (c.callee.Traits.Has(sketch.Waits|sketch.Stoppable) || c.callee.pauses)
}

var (
	endOfStream  = &value{kind: errorValue, sym: symOf("io.EOF"), name: "io.EOF"}
	endOfContext = &value{kind: errorValue, sym: 33, from: fromCancel}
)

// untilEOF lets a stream that an inner loop reads come to its end.
func (m *machine) untilEOF(c *call, back []*state) []*state {
	reads := c.callee.draws && c.callee.Short != "ReadAll" || c.callee.Short == "Decode"
	if !reads || m.trial == nil || len(m.loops) == 0 || !c.returnsError() || m.trial.isOperation(c) {
		return append(back, c.state)
	}
	if l := m.loops[len(m.loops)-1]; l == m.trial.loop || l.frame != c.frame || l.isOverItems() {
		return append(back, c.state)
	}
	ended := c.state.clone()
	ended.results[len(c.results)-1] = endOfStream
	return append(back, c.state, ended)
}

// untilEnded lets a call that has been made return a context's error instead,
// once that context ends.
func (m *machine) untilEnded(c *call, ctx *value, back []*state) []*state {
	end := m.ending(ctx)
	c.results[len(c.results)-1] = nilValue
	if end == nil {
		return append(back, c.state)
	}
	if m.trial != nil && m.trial.cancelled && c.attempts > 0 {
		end = trueValue
	}
	if _, settled := c.assumption(end.sym); !settled && !end.known && m.putsOffEnding(c) {
		c.assume(end.sym, false, false)
		c.mark(c.at(), end, false)
		return append(back, c.state)
	}
	ended, goesOn := m.branch(c.state, c.at(), end)
	if goesOn != nil {
		back = append(back, goesOn)
	}
	if ended != nil {
		ended.results[len(ended.results)-1] = endOfContext
		back = append(back, ended)
	}
	return back
}

// putsOffEnding reports whether a context is taken to last for now. What its end
// does matters only to a failure that goes round, and the second round of the first
// such failure shows that. An inner loop may have no other way out.
func (m *machine) putsOffEnding(c *call) bool {
	t := m.trial
	if t == nil || len(m.loops) != 1 {
		return false
	}
	return t.op == nil || c.inRound > 0 && (c.attempts == 1 && !t.free || slices.Contains(t.endsAt, c.at()))
}

// opaque makes a call that is known by its types, its traits and its name.
func (m *machine) opaque(c *call) {
	callee := c.callee
	pure := callee.pure && c.hook == nil || callee.Short == "Error" || callee.Short == "String"
	source := new(value)
	m.absorbOperands(source, c, pure)
	if !pure {
		m.actUnseen(c)
	}
	if !pure || callee.Path == "maps" {
		m.reply.noteUnseen(c)
	}
	m.fill(c, source, pure)
	for i := range c.newResults() {
		c.results[i] = m.opaqueResult(c, c.resultType(i), source, i)
	}
}

// absorbOperands makes source stand for all that an opaque call is given.
func (m *machine) absorbOperands(source *value, c *call, pure bool) {
	callee := c.callee
	source.sym = callee.sym
	aboutFailure := c.isGiven(fromFailure)
	var words []string
	for _, arg := range c.args {
		id := source.sym
		source.absorb(arg)
		if !pure && aboutFailure && !arg.from.has(fromFailure) && !arg.from.has(isLiteral) {
			source.sym = id // so that a verdict on the failure is the same in each round
		}
		if r := m.recordOf(c.state, arg); arg.kind == object || len(r.entries) > 0 {
			content := contentOf(arg, r)
			source.absorb(&content)
			source.addParts(m.nestedParts(c.state, r))
		}
		if aboutFailure && label(arg) != "" {
			words = append(words, label(arg))
		}
	}
	source.from &^= fromUnit | fromTable | fromCap | fromOverflow
	source.via = 0
	source.setSlip(nil)
	if callee.Short == "Error" && callee.Method && (source.from.has(fromFailure|fromStatus) || m.trial.isPast(c)) {
		source.from |= fromContent
	}
	if aboutFailure {
		source.name = strings.Join(append(words, callee.Short), " ")
	}
	if c.hook != nil {
		source.absorb(c.hook)
	}
	if pure {
		return
	}

	fresh := origin(0)
	switch {
	case callee.Traits.Has(sketch.Random) && !aboutFailure:
		fresh = fromRandom
		source.setMade(c.spot())
	case source.from.has(fromFailure | fromAnswer):
	case callee.Short == "ReadAll" || callee.Short == "ReadFile" || callee.Short == "ReadFrom" || callee.Path == "sync":
	case callee.prompts, callee.asksSecret:
		fresh, c.trail.movedOn, c.trail.refilled = fromItem, true, true
	case callee.draws && !(len(c.resultTypes()) == 1 && c.resultType(0).Shape.Numeric()):
		fresh = fromItem
		c.trail.movedOn = c.trail.movedOn || m.trial.isSubject(c.frame) &&
			(c.resultType(0).Shape == sketch.StringShape || callee.standard && c.resultType(0).Shape == sketch.BoolShape)
	case m.drawsTicket(c):
		fresh = fromItem
	case callee.picks && len(c.args) <= 2 && c.resultType(0).Shape >= sketch.PointerShape:
		fresh = fromPick
	case m.trial.isPast(c) && callee.Abstract && callee.Method && len(c.args) == 1 && c.resultType(0).Shape == sketch.StringShape && c.returnsError() && m.trial.isSubject(c.frame):
		fresh = fromPick // after a failure, the site asks a provider where to turn
	}
	if fresh != 0 {
		source.sym, source.from = source.sym.with(m.tick).with(c.frame.here()), source.from|fresh
	}
	switch {
	case m.trial == nil:
		source.from |= fromSetting
	case aboutFailure && !callee.Abstract, aboutFailure && callee.Method && c.arg(0).from.has(fromFailure):
	case callee.standard && !callee.Abstract:
		source.from |= fromShared
	default:
		source.from |= fromHook
	}
	if getter := callee.Method && len(c.args) == 1 && !aboutFailure; getter || source.name == "" {
		source.name = callee.Short
	}
}

// contentOf returns a value that stands for what an object holds.
func contentOf(v *value, r *record) (content value) {
	for _, e := range r.entries {
		if e.name == spentField {
			continue
		}
		content.absorb(e.value)
		if e.key != nil && e.key.known && v.typeName() != "net/http.Header" {
			content.addParts([]part{{e.name, e.value}})
		}
	}
	if r.rest != nil {
		content.absorb(r.rest)
	}
	content.name = ""
	return content
}

// nestedParts returns the entries of the maps that a map holds, as in a JSON body.
func (m *machine) nestedParts(st *state, r *record) (parts []part) {
	for _, e := range r.entries {
		if e.key != nil && e.value.kind == object {
			content := contentOf(e.value, m.recordOf(st, e.value))
			parts = addParts(parts, content.parts())
		}
	}
	return parts
}

// actUnseen notes what an impure call may do besides computing its results.
func (m *machine) actUnseen(c *call) {
	callee, results := c.callee, len(c.resultTypes())
	standard := callee.standard && c.hook == nil
	length := c.operand(isDurationLike)
	// A hook that is handed the attempt or a duration is there to wait.
	handed := callee.Abstract && !standard && (length != nil && !callee.measures || c.hook != nil && c.operand(isCount) != nil)
	yieldsWait := results > 0 && (c.resultType(0).Shape != sketch.BoolShape && c.resultType(0).Shape != sketch.ErrorShape)
	switch {
	case standard, yieldsWait && !callee.pauses && c.code == nil, yieldsWait && !callee.Traits.Has(sketch.Waits), c.resultType(0).Shape == sketch.ChanShape, c.resultType(0).Shape == sketch.DurationShape:
	case length != nil && callee.pauses:
		c.wait(retry.Timer, c.at(), length)
	case !handed && !callee.Abstract && !callee.Traits.Has(sketch.Random) && !callee.pauses:
		if callee.Traits.Has(sketch.Waits) {
			c.wait(retry.Opaque, c.at(), indefinite)
		}
	case handed, callee.Traits.Has(sketch.Waits), callee.pauses:
		unseen := m.derive(durationType, c.frame.here(), c.args...)
		unseen.from = unseen.from&(fromAdvice|fromFailure) | fromHook
		unseen.setSlip(nil)
		if !c.isGiven(fromStatus|fromAdvice) && c.operand(isResponse) == nil {
			unseen.from &^= fromFailure
		}
		c.wait(retry.Opaque, c.at(), unseen)
	}
	logs := callee.Traits.Has(sketch.Logs) || callee.logs || callee.measures
	if logs || !standard && results == 0 && !callee.pauses && (c.hook == nil || len(c.args) > 0) {
		c.trail.traced = true
	}
	if !logs && !standard && !callee.pauses && callee.Short != "Close" && !yieldsWait && !c.isGiven(fromFailure) &&
		(results > 0 || callee.Method && len(c.args) == 1 || c.hook != nil && len(c.args) == 0) {
		c.trail.acted = true
	}
	if m.trial != nil && callee.Method && c.arg(0).from.has(fromFailure) && c.resultType(0).Shape == sketch.DurationShape {
		m.trial.asksError = true
	}
	if m.trial != nil && !standard && !callee.logs && (c.isGiven(fromAdvice) || c.operand(isResponse) != nil) {
		m.trial.handedOn = true
	}
	for v := range c.operands {
		if v.kind == callable && !standard && !c.walksNoError() || callee.Name == "time.AfterFunc" {
			from := fromShared
			if c.isGiven(fromFailure) {
				from = fromFailure
			}
			m.escape(c.state, v, from)
		}
		if v.typeName() == requestType.Name && !standard {
			if body := m.peek(c.state, v, "Body"); body != nil && c.code != nil && mentionsBody(c.code) {
				m.rewind(c.state, body)
			}
			if callee.Abstract || c.code != nil && c.code.Traits.Has(sketch.Random) {
				m.openHeaders(c.state, v)
			}
		}
	}
}

// walksNoError reports whether a call hands a visitor a chain of errors that is empty.
func (c *call) walksNoError() bool {
	return len(c.args) == 2 && len(c.in.Src) == 2 && isNil(c.args[0]) && c.frame.typeOf(c.in.Src[0].Type).Shape == sketch.ErrorShape
}

func isDurationLike(v *value) bool {
	return v.kind == number && (isDuration(v) || v.from.has(fromUnit))
}

func isCount(v *value) bool { return v.kind == number && !v.from.has(fromStatus) }

// fill applies what an opaque call writes through its operands: a decoder
// fills in its target, an encoder its buffer, and Seek rewinds a reader.
func (m *machine) fill(c *call, source *value, pure bool) {
	for i, arg := range c.args {
		receiver := i == 0 && c.callee.Method
		switch {
		case receiver && c.callee.rewinds, !receiver && !c.callee.standard:
			m.rewind(c.state, arg)
		}
		if receiver && len(c.args) > 1 && c.callee.writes || i == 0 && c.callee.Name == "fmt.Fprintf" {
			for w := arg; w != nil && w.kind != null; w = w.inner {
				m.poke(c.state, w, "content", m.written(c, w))
				m.rewind(c.state, w)
			}
		} else if c.hook != nil && m.trial == nil && arg.kind == object && m.hasCode(sketch.PathOf(arg.typeName())) {
			m.configure(c.state, arg)
		} else if !receiver && (c.callee.decodes || !pure && arg.kind == pointer) {
			m.overwrite(c.state, arg, source)
		}
	}
}

// written returns the content of a buffer after a call has written to it.
func (m *machine) written(c *call, buffer *value) *value {
	content := m.derive(anyType, 34, c.args[1:]...)
	for i, arg := range c.args[1:] {
		content.addParts(partsIn(arg, content))
		if i == 0 && c.callee.Short == "WriteField" && arg.known {
			content.addParts([]part{{arg.text, c.arg(2)}})
		}
	}
	if old := m.peek(c.state, buffer, "content"); old != nil {
		content.addParts(old.parts())
	}
	return content
}

func (m *machine) opaqueResult(c *call, t *sketch.Type, source *value, i int) *value {
	callee := c.callee
	if t.Shape == sketch.ErrorShape {
		return m.opaqueError(c, source)
	}
	if callee.Method && callee.modelled && t.Name != "" && t.Name == c.arg(0).typeName() {
		return c.arg(0) // a builder's method that the model leaves out
	}
	if length := c.operand(isDurationLike); length != nil && !callee.standard && (known.StartsTimer(callee.Short) || t.Shape == sketch.ChanShape && len(c.args) <= 2) {
		return m.newTimer(c, t, length, strings.Contains(callee.Short, "Tick"))
	}
	if t.Shape == sketch.ChanShape && callee.Method {
		if ch := m.peek(c.state, c.arg(0), "C"); ch != nil {
			return ch
		}
	}
	if req := c.operand(isMessage); t.Name == requestType.Name && req != nil && req.typeName() == t.Name {
		return req // signed, or with a context
	}
	if t.Shape == sketch.ContextShape {
		if ctx := m.contextIn(c); ctx != nil {
			return ctx
		}
	}
	if t.Shape == sketch.BoolShape && c.arg(0).from.has(isPending) && callee.pauses {
		return trueValue // the failed operation has finished
	}
	v := m.derive(t, sym(i), source)
	v.from |= c.arg(0).from & isPending
	switch {
	case t.Shape == sketch.BoolShape && c.hook != nil, t.Shape == sketch.IntShape && t.Name != "" && callee.Abstract && v.from.has(fromHook):
		v.from |= isVerdict
	case callee.Name == "strings.Index", callee.Name == "strings.LastIndex":
		v.from |= isIndexOf
	case t.Shape == sketch.TimeShape && callee.Abstract && !source.from.has(fromFailure):
		return m.clockReading()
	case t.Shape == sketch.DurationShape && callee.Abstract && c.operand(isDurationLike) == nil && c.isGiven(fromClock):
		v.from = v.from&^fromHook | fromClock
	case t.Shape == sketch.StringShape || t.Name == "net/url.URL":
		v.text = textFrom(c)
	case t.Shape.Nilable():
		m.rewind(c.state, v)
		if callee.standard && strings.HasPrefix(callee.Short, "New") && len(c.args) > 0 {
			v.inner = c.args[0] // an encoder writes to its buffer
		}
	}
	return v
}

// opaqueError returns the error of an opaque call: nil, unless the call has
// to do with the failure or may be the one that gives up.
func (m *machine) opaqueError(c *call, source *value) *value {
	cause := c.operand(func(v *value) bool { return v.isError() })
	verdict := c.callee.Abstract && !c.callee.standard && len(c.resultTypes()) == 1 && c.callee.Short != "Close"
	switch {
	case c.isGiven(isPending):
		return failureValue
	case c.callee.Short == "Unmarshal" && c.callee.standard && isNil(c.arg(0)):
		return parseError // there was no answer to decode
	case cause != nil && c.hook == nil && !c.callee.logs:
		return &value{kind: errorValue, sym: source.sym, from: cause.from, inner: cause}
	case cause == nil && c.operand(isResponse) != nil && len(c.resultTypes()) == 1 && c.callee.Abstract && !c.callee.standard:
		return &value{sym: source.sym, from: fromFailure}
	case cause == nil && c.operand(isFailedAnswer) != nil && len(c.resultTypes()) == 1 && c.callee.Traits.Has(sketch.Waits):
		return &value{sym: source.sym, from: fromFailure | fromHook} // it waits, or says that this is no time to
	case cause != nil, verdict && (c.operand(isCount) != nil || c.callee.Traits.Has(sketch.Waits)):
		return m.derive(anyType, 35, source)
	case len(c.resultTypes()) == 1 && known.MakesError(c.callee.Short) && !c.callee.Method && c.operand(isNil) == nil:
		return &value{kind: errorValue, sym: c.frame.here(), from: source.from & (fromFailure | fromStatus), name: source.name}
	}
	return nilValue
}

func isFailedAnswer(v *value) bool { return v.from.has(fromFailure) && v.kind != number }

// textFrom returns what can be seen of a string that a call builds.
func textFrom(c *call) string {
	switch path := c.callee.Path; {
	case c.callee.Name == "fmt.Sprintf":
		return formatted(visible(c.arg(0)), c.arg(1).items())
	case path == "strings" && strings.HasPrefix(c.callee.Short, "Trim"):
		return visible(c.arg(0))
	case path == "path", path == "net/url", path == "strings", c.callee.Name == "fmt.Sprint":
		s := ""
		for v := range c.operands {
			if v.kind != list {
				if s != "" && strings.Contains(c.callee.Short, "Join") && !strings.HasPrefix(v.text, "/") {
					s += "/"
				}
				s = concat(s, visible(v))
			}
		}
		return concat(s, "")
	}
	return gap
}

func formatted(format string, args []*value) string {
	s := ""
	for {
		before, after, found := strings.Cut(format, "%")
		s = concat(s, before)
		end := strings.IndexFunc(after, func(r rune) bool { return r == '%' || token.IsIdentifier(string(r)) })
		if !found || end < 0 {
			return s
		}
		format = after[end+1:]
		switch {
		case after[end] == '%':
			s += "%"
		case len(args) > 0:
			s, args = concat(s, visible(args[0])), args[1:]
		default:
			s = concat(s, gap)
		}
	}
}
