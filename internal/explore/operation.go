package explore

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// An operation is a call that can fail, as it is reached from one place.
type operation struct {
	operationKey
	callee    *callee
	hook      *value // the function value, if it is unknown
	remote    bool
	http      bool    // it yields an HTTP response
	handshake bool    // its second result is a response, which comes with an error too
	silent    bool    // it is a helper that keeps its failures to itself
	timesOut  bool    // it is given a timeout, and tells only whether it was answered in time
	writes    bool    // its request visibly has a method and a body
	loops     []*loop // those around it, outermost first
}

type operationKey struct {
	frame *frame
	in    *sketch.Instr
}

func (op *operation) at() spot { return spot{op.frame, op.in.At} }

// callIn returns the instruction by which a frame leads to the operation, or nil.
func (op *operation) callIn(outer *frame) *sketch.Instr {
	in := op.in
	for fr := op.frame; fr != nil && fr != outer; fr = fr.caller {
		in = fr.call
	}
	return in
}

// distance tells how far from the site an operation is. A request counts as
// near, since there is most to learn of it.
func (op *operation) distance() int {
	if op.http {
		return op.frame.depth - deepest
	}
	return op.frame.depth
}

func (m *machine) isOperation(c *call) bool {
	traits := c.callee.Traits
	if c.code != nil {
		traits |= c.code.Traits
	}
	switch {
	case m.trial.isOperation(c):
		return true
	case m.trial.takesForVerdict(c):
		return true
	case c.isGiven(isPending), c.callee.asksSecret, c.callee.Method && c.arg(0).from.has(fromFailure):
		return false
	case c.callee.Method && c.arg(0).from.has(fromAnswer) && !c.returnsError():
		return false
	case traits.Has(sketch.Remote) && !traits.Has(sketch.Logs) || traits.Has(sketch.Remote) && !c.callee.logs:
		// A library's constructors and getters reach remote code without running it.
		return c.returnsError() || c.callee.Role == known.Remote || c.code != nil || m.contextIn(c) != nil || known.BrokerVerb(c.callee.Short)
	}
	return m.trial != nil && c.in.Kind == sketch.Call && m.calleeIn(c.frame, c.in.Callee).fallible && !c.callee.pure &&
		c.operand(func(v *value) bool { return v.isError() || isResponse(v) }) == nil && !m.trial.isBystander(m.operationAt(c))
}

// takesForVerdict reports whether a lenient trial takes a call for an operation:
// a callback makes it, and learns only whether it went well.
func (t *trial) takesForVerdict(c *call) bool {
	return t != nil && t.lenient && c.frame.env != nil && len(c.resultTypes()) == 1 && c.resultType(0).Shape == sketch.BoolShape &&
		(c.callee.Abstract && c.code == nil && !c.callee.standard || c.callee.Traits.Has(sketch.Remote))
}

func (m *machine) operationAt(c *call) *operation {
	key := operationKey{c.frame, c.in}
	op := m.operations[key]
	if op == nil {
		op = &operation{operationKey: key, callee: c.callee, hook: c.hook}
		op.http = c.resultType(0).Name == responseType.Name && c.returnsError()
		op.handshake = c.resultType(1).Name == responseType.Name && c.returnsError()
		op.silent = c.code != nil && !c.returnsError() && c.resultType(0).Shape != sketch.BoolShape && !c.callee.tries
		op.timesOut = len(c.resultTypes()) == 1 && c.resultType(0).Shape == sketch.BoolShape && c.operand(isTimeout) != nil
		op.remote = c.callee.Traits.Has(sketch.Remote) || c.code != nil && c.code.Traits.Has(sketch.Remote) ||
			c.hook != nil && c.hook.from.has(isParameter) && !known.StaysLocal(c.hook.name) || m.trial.lenient
		op.remote = op.remote && !c.dialsUnixSocket() && !c.takesWhatHasCome()
		m.operations[key] = op
	}
	return op
}

func isTimeout(v *value) bool {
	return isDurationLike(v) || v.kind == number && known.Timeout(v.name)
}

func (c *call) dialsUnixSocket() bool {
	return c.callee.Path == "net" && c.operand(func(v *value) bool { return v.known && v.text == "unix" }) != nil
}

// takesWhatHasCome reports whether a call sends nothing, and only waits for a
// connection, or for a message that a client fetches at its own pace.
func (c *call) takesWhatHasCome() bool {
	return known.Prefetched(c.callee.Name) || known.Accepts(c.callee.Short) && c.callee.Method && len(c.args) <= 2 && len(c.resultTypes()) == 2
}

// hasRandomAddress reports whether a call is about a place that is drawn by lot:
// an address, or a number such as a port.
func (c *call) hasRandomAddress() bool {
	return c.operand(func(v *value) bool {
		return v.from.has(fromRandom) && (v.kind == text && known.TakesAddress(c.callee.Short) || v.kind == number && !isDurationLike(v))
	}) != nil
}

// operate makes an operation fail, if it is the one on trial, or else succeed.
func (m *machine) operate(c *call) {
	t := m.trial
	if t == nil {
		// On the way to a site it may do either.
		for i := range c.newResults() {
			c.results[i] = m.unknownOf(c.resultType(i), c.frame.here().with(sym(i)), fromSetting)
		}
		m.lead.noteOperation(c)
		return
	}
	op, req := m.operationAt(c), m.requestOf(c)
	if op.remote {
		m.operated++
	}
	var sent *sending
	if req != nil && op.http {
		sent = m.send(c.state, req)
	}
	status, from := http.StatusOK, fromAnswer
	switch {
	case op == t.op:
		m.attempt(c, sent)
		if status = cmp.Or(t.status, status); !t.succeeds {
			from = fromFailure
		}
	case t.op == nil:
		op.writes = sent != nil && (sent.method.from.has(isEither) || sent.method.known && sent.body.kind != null || sent.method.text == http.MethodPost)
		t.discover(op, m.loops)
	case op.remote && !slices.Contains(c.trail.others, op):
		c.trail.others = add(c.trail.others, op)
	}
	if op != t.op && c.code != nil && c.code.Traits.Has(sketch.Waits) {
		c.wait(retry.Opaque, c.at(), indefinite)
	}

	answer := m.newValue(unknown, op.callee.sym, from)
	if from == fromAnswer {
		answer.sym = c.frame.here().with(m.tick)
		for _, arg := range c.args[min(1, len(c.args)):] {
			answer.from |= arg.from & fromItem
			if arg.kind == pointer || arg.kind == list || len(arg.parts()) > 0 && known.Fills(op.callee.Short) {
				m.overwrite(c.state, arg, answer)
			}
		}
		if op.callee.draws {
			answer.from |= fromItem
		}
	}
	errs := from == fromFailure && (t.status == 0 || !op.http)
	for i := range c.newResults() {
		switch typ := c.resultType(i); {
		case typ.Shape == sketch.ErrorShape && errs:
			c.results[i] = failureValue
		case typ.Shape == sketch.ErrorShape, op.http && errs:
			c.results[i] = nilValue
		case op.handshake && i == 1 && errs && t.status == 0:
			c.results[i] = nilValue
		case op.handshake && i == 1 && !errs:
			c.results[i] = m.newResponse(c, http.StatusSwitchingProtocols, from, nil)
		case op.http && i == 0, op.handshake && i == 1:
			c.results[i] = m.newResponse(c, status, from, req)
		case errs && (typ.Shape == sketch.PointerShape || typ.Shape == sketch.InterfaceShape) && c.returnsError() && op.callee.yields:
			c.results[i] = nilValue // a stream that fails has no item to give
		case errs && typ.Shape.Numeric() && c.returnsError() && c.code != nil && failsWithZero(c.code, i):
			c.results[i] = zeroNumber
		case typ.Name == requestType.Name:
			c.results[i] = m.unknownOf(typ, c.frame.here(), fromSetting)
		case typ.Shape == sketch.BoolShape && len(c.results) == 1:
			c.results[i] = boolOf(!errs)
		case typ.Shape == sketch.PointerShape && len(c.results) == 1 && op.callee.tries:
			if c.results[i] = nilValue; !errs {
				c.results[i] = m.newObject(c.state, typ, c.frame.here(), &record{rest: answer})
			}
		default:
			v := m.derive(typ, sym(i), answer)
			if errs && !c.returnsError() {
				v.from |= isPending
			}
			c.results[i] = v
		}
	}
}

// failsWithZero reports whether result i of fn is 0 wherever its error may be set.
func failsWithZero(fn *sketch.Func, i int) bool {
	return !slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		if in.Kind != sketch.Return || i >= len(in.Src) {
			return false
		}
		result := bare(in.Src[i])
		return bare(in.Src[len(in.Src)-1]).Op != sketch.Nil && (result.Op != sketch.Int || result.N != 0)
	})
}

// attempt records one run of the operation on trial.
func (m *machine) attempt(c *call, sent *sending) {
	t, st := m.trial, c.state
	t.hits++
	inputs := m.inputsOf(c, sent)
	var change change
	if st.attempts > 0 {
		change = changeBetween(st.inputs, inputs, st.inRound > 0)
	}
	if change.from.has(fromRandom) && c.hasRandomAddress() {
		change.from, change.some = change.from|fromPick, true
	}
	if st.inputs = inputs; (st.trail.movedOn || st.trail.refilled || c.readsCursor()) && st.attempts > 0 {
		change.from, change.some = fromItem, true
	}
	if st.inRound++; st.inRound > 1 {
		t.variesWithin = t.variesWithin || change.kind() != sameAttempt || len(st.trail.others) > 0
		st.trail.waits = slices.Clone(st.trail.waits)
		for i := range st.trail.waits {
			st.trail.waits[i].inner = true
		}
		return
	}
	if ctx := m.contextIn(c); ctx != nil {
		t.context, t.hasContext = m.ending(ctx), true
	} else if req := m.requestOf(c); req != nil {
		t.context, t.hasContext = m.ending(cmp.Or(m.peek(st, req, contextField), req)), true
	}
	st.trail.waits = t.withOperationsOwn(st.trail.waits)
	t.record(st.attempts, attempt{st.trail, change, sent})
	st.attempts++
	st.trail, st.cause = trail{asked: st.trail.asked, marks: st.trail.marks[:0]}, nil
}

const mostInputs = 64

// inputsOf lists the values that tell one attempt from another.
func (m *machine) inputsOf(c *call, sent *sending) []*value {
	inputs := make([]*value, 0, max(len(c.inputs), 8))
	var gather func(v *value, depth int)
	gather = func(v *value, depth int) {
		if len(inputs) >= mostInputs || v.kind == null || v.kind >= callable || v.typeName() == requestType.Name && sent != nil {
			return
		}
		r := m.recordOf(c.state, v)
		switch {
		case v.kind == pointer:
			if to := m.load(c.state, m.target(v)).value; to != nil && to.from.has(fromItem) {
				inputs = append(inputs, to)
			}
		case v.kind == number && v.from.has(fromCounter|fromIndex) && (depth > 1 || c.hook != nil || c.code != nil):
			// The number of the attempt is handed on to be logged.
		case v.kind != object && v.kind != list:
			inputs = append(inputs, v)
		case r.rest != nil:
			inputs = append(inputs, r.rest)
		}
		if depth < 3 {
			for _, item := range v.items() {
				gather(item, depth)
			}
			for _, e := range r.entries {
				if !strings.HasPrefix(e.name, "·") {
					gather(e.value, depth+1)
				}
			}
			if v.kind == object && v.inner != nil {
				gather(v.inner, depth+1)
			}
		}
	}
	if c.hook != nil {
		gather(c.hook, 0)
	}
	for i, arg := range c.args {
		if i == 0 && c.callee.Method {
			gather(arg, 1)
		} else {
			gather(arg, 0)
		}
	}
	if sent != nil {
		// A body is often rebuilt from a copy, which is no change.
		inputs = append(inputs, sent.method, sent.url, m.newValue(unknown, sent.body.sym, sent.body.from&^fromPick|fromJoin))
		for _, h := range sent.headers {
			if h.value.from.has(fromItem | fromFailure) {
				inputs = append(inputs, h.value)
			} else if !h.value.from.has(fromCounter | fromRandom | fromClock) {
				inputs = append(inputs, &value{sym: h.value.sym, from: isHeader | h.value.from&(fromJoin|fromAnswer)})
			}
		}
	}
	return inputs
}

// A change is the way in which the inputs of an attempt differ from those of
// the one before.
type change struct {
	from    origin // of the inputs that are new
	some    bool   // there is a new input that is neither random nor the time
	headers bool   // a header is new, such as a token
}

// progress are the origins by which an input can come to differ.
const progress = fromCounter | fromItem | fromPick | fromAnswer | fromFailure

func changeBetween(before, after []*value, withinRound bool) (c change) {
	for _, v := range after {
		switch {
		case slices.ContainsFunc(before, func(old *value) bool { return old.sym == v.sym }):
		case withinRound && v.from.has(fromIndex):
			c.from, c.some = c.from|fromItem, true
		case v.from.has(fromJoin|fromShared|fromHook|fromIndex) && !v.from.has(progress|fromRandom):
			// It may differ, but nothing in the round has made it so.
		case !v.known && v.from&inherited == fromSetting && slices.ContainsFunc(before, func(old *value) bool { return old.name == v.name && old.text == v.text && old.typ == v.typ }):
		case v.from.has(isHeader):
			c.headers = true
		default:
			c.from |= v.from
			c.some = c.some || v.from.has(fromItem|fromPick|fromFailure) || !v.from.has(fromRandom|fromClock)
		}
	}
	return c
}

// An attemptKind tells how an attempt relates to the one before.
type attemptKind uint8

const (
	sameAttempt attemptKind = iota
	correctedAttempt
	rereadAttempt
	newWork
)

func (c change) kind() attemptKind {
	switch {
	case !c.some:
		return sameAttempt
	case c.from.has(fromPick):
		return correctedAttempt
	case c.from.has(fromItem), c.from.has(fromCounter) && !c.from.has(fromAnswer|fromFailure):
		return newWork
	case c.from.has(fromAnswer) && !c.from.has(fromFailure):
		return rereadAttempt
	}
	return correctedAttempt
}

// name returns what the inventory and the messages call an operation.
func (op *operation) name(sent *sending) string {
	if sent != nil && sent.method.known {
		if path := retry.URLOf(visible(sent.url)).Path(); path != "" {
			return sent.method.text + " " + path
		}
		return sent.method.text + " request"
	}
	if op.http && op.hook == nil {
		return "HTTP request"
	}
	if op.hook != nil && op.hook.name != "" {
		return op.hook.name
	}
	pkg := known.PackageName(op.callee.Path)
	if op.callee.Path == "" || op.callee.Path == op.frame.pkg.Path || strings.EqualFold(pkg, op.callee.Short) {
		return op.callee.Short
	}
	return pkg + " " + op.callee.Short
}
