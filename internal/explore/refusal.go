package explore

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// This file looks at the other end: a server that answers 429.

// A reply gathers the refusals that one handler writes.
type reply struct {
	m        *machine
	decl     *sketch.Func
	refusals map[*sketch.Instr]*retry.Refusal
	order    []*sketch.Instr
	sets     retry.Refusal    // the headers that it sets anywhere
	deferred []*retry.Refusal // those whose status is written once the handler is done
}

// replyHeader is the header of the reply, whichever writer it is asked of.
var replyHeader = &value{kind: object, typ: headerType, sym: symOf("reply")}

// refusedField holds the number of the refusal that has been written.
const refusedField = "·refused"

// busyField is set once a channel has turned out to be full.
const busyField = "·busy"

func (x *explorer) refusals(funcs []*sketch.Func) (refusals []retry.Refusal) {
	for _, decl := range funcs {
		if !anyCall(decl, func(_ *sketch.Func, in *sketch.Instr) bool { return in.Mark&sketch.Refusal != 0 }) || isLimitersCallback(decl, funcs) {
			continue
		}
		stop := x.watch.start(decl)
		r := x.runHandlers(decl)
		for _, in := range r.order {
			refusal := r.refusals[in]
			x.addHeadersOfCallers(refusal, decl, funcs)
			refusals = append(refusals, *refusal)
		}
		stop()
	}
	return refusals
}

func anyCall(fn *sketch.Func, test func(*sketch.Func, *sketch.Instr) bool) bool {
	for i := range fn.Code {
		if in := &fn.Code[i]; in.Kind == sketch.Call && test(fn, in) {
			return true
		}
	}
	return slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return anyCall(closure, test) })
}

// runHandlers runs a declaration, and then each of its closures.
func (x *explorer) runHandlers(decl *sketch.Func) *reply {
	m := x.newMachine()
	defer m.workspace.release()
	r := &reply{m: m, decl: decl, refusals: map[*sketch.Instr]*retry.Refusal{}}
	var run func(fn *sketch.Func)
	run = func(fn *sketch.Func) {
		before := len(r.order)
		if reason := m.within(siteBudget/4+4*len(fn.Code), deepestRoutine, func() {
			m.reply = r
			m.body(m.frameFor(frameKey{fn: fn}), []*state{m.newState()})
		}); reason != "" {
			r.order = r.order[:before]
			x.giveUp(fn, reason)
		}
		for i, closure := range fn.Closures {
			isClosure := func(e *sketch.Expr) bool { return e.Op == sketch.Closure && int(e.N) == i }
			if !slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool { return handsToLimiter(fn, &in, isClosure) }) {
				run(closure)
			}
		}
	}
	run(decl)
	return r
}

// handsToLimiter reports whether an instruction gives a callback to the rate
// limiter of another package, which may set the headers before it calls that.
func handsToLimiter(fn *sketch.Func, in *sketch.Instr, isCallback func(*sketch.Expr) bool) bool {
	if in.Kind != sketch.Call || !slices.ContainsFunc(in.Src, func(e *sketch.Expr) bool { return isCallback(bare(e)) }) {
		return false
	}
	callee := &fn.Package().Callees[in.Callee]
	return known.Limits(callee.Short) && callee.Path != fn.Package().Path
}

func isLimitersCallback(decl *sketch.Func, funcs []*sketch.Func) bool {
	isDecl := func(e *sketch.Expr) bool {
		return e.Op == sketch.FuncRef && decl.Package().Callees[e.N].Name == decl.Name
	}
	return slices.ContainsFunc(funcs, func(user *sketch.Func) bool {
		return anyCall(user, func(fn *sketch.Func, in *sketch.Instr) bool { return handsToLimiter(fn, in, isDecl) })
	})
}

// addHeadersOfCallers adds the headers that the package's other functions may
// set before they call decl, by name or through a field.
func (x *explorer) addHeadersOfCallers(refusal *retry.Refusal, decl *sketch.Func, funcs []*sketch.Func) {
	stored := slices.ContainsFunc(funcs, func(fn *sketch.Func) bool { return refersTo(fn, decl) })
	for _, caller := range funcs {
		calls := func(fn *sketch.Func, in *sketch.Instr) bool {
			return fn.Package().Callees[in.Callee].Name == decl.Name || stored && in.X != nil && in.X.Op == sketch.FieldOf
		}
		if caller != decl && caller.Traits.Has(sketch.HTTP) && anyCall(caller, calls) {
			sets := x.runHandlers(caller).sets
			refusal.Headers = append(refusal.Headers, sets.Headers...)
			refusal.OpenHeaders = refusal.OpenHeaders || sets.OpenHeaders
		}
	}
}

// refersTo reports whether fn uses decl as a value.
func refersTo(fn, decl *sketch.Func) bool {
	for i := range fn.Code {
		for e := range fn.Code[i].Exprs() {
			if e.Op == sketch.FuncRef && fn.Package().Callees[e.N].Name == decl.Name {
				return true
			}
		}
	}
	return slices.ContainsFunc(fn.Closures, func(closure *sketch.Func) bool { return refersTo(closure, decl) })
}

// answer makes a call that writes a reply.
func (m *machine) answer(c *call) bool {
	switch c.callee.Role {
	case known.ReplyHeader:
		c.returns(replyHeader)
		return true
	case known.SetReplyHeader:
		key := c.arg(1)
		m.setRecord(c.state, replyHeader, m.with(m.recordOf(c.state, replyHeader), entry{keyName(key), key, c.arg(2)}))
		m.reply.noteSet(replyHeader, key, c.at(), c.state)
		return true
	}
	if c.operand(func(v *value) bool { return v.exact() && v.lo == http.StatusTooManyRequests }) != nil {
		m.reply.refuse(c)
	}
	return false
}

func (r *reply) refuse(c *call) {
	in := c.in
	fr := c.frame
	for fr != nil && (fr.fn.Outermost() != r.decl || in.Mark&sketch.Refusal == 0) {
		in, fr = fr.call, fr.caller
	}
	if fr == nil {
		return
	}
	refusal := r.refusals[in]
	if refusal == nil {
		refusal = &retry.Refusal{Pos: in.Extent().Pos, End: in.Extent().End, Busy: r.m.peek(c.state, replyHeader, busyField) == trueValue}
		r.refusals[in], r.order = refusal, append(r.order, in)
	}
	for _, e := range r.m.recordOf(c.state, replyHeader).entries {
		if e.key != nil {
			addHeader(refusal, e.key)
		}
	}
	if known.DefersStatus(c.callee.Name) {
		r.deferred = append(r.deferred, refusal)
	}
	// A framework that returns the answer writes it later.
	if c.resultType(0).Shape != sketch.PointerShape || c.callee.Method {
		r.m.poke(c.state, replyHeader, refusedField, numberOf(float64(slices.Index(r.order, in))).tagged(isLiteral))
	}
}

func addHeader(refusal *retry.Refusal, key *value) {
	if !key.known {
		refusal.OpenHeaders = true
	} else if !slices.Contains(refusal.Headers, key.text) {
		refusal.Headers = append(refusal.Headers, key.text)
	}
}

// noteSet notes that an entry of a map is set, which may be a header of the reply.
func (r *reply) noteSet(entries, key *value, at spot, st *state) {
	if r == nil || entries.sym != replyHeader.sym {
		return
	}
	addHeader(&r.sets, key)
	if n := r.m.peek(st, replyHeader, refusedField); n != nil && n.exact() && key.known && int(n.lo) < len(r.order) {
		refusal, extent := r.refusals[r.order[int(n.lo)]], r.decl.Extent()
		if slices.Contains(r.deferred, refusal) {
			addHeader(refusal, key)
			return
		}
		s := &study{machine: r.m, d: &description{Site: &retry.Site{Pos: extent.Pos, End: extent.End}}}
		if late := (retry.Header{Name: key.text, Place: s.place(at)}); !slices.Contains(refusal.Late, late) {
			refusal.Late = append(refusal.Late, late)
		}
	}
}

// noteDefault notes that a select takes its default.
func (r *reply) noteDefault(st *state, in *sketch.Instr) {
	if r != nil && slices.ContainsFunc(in.Cases, func(c sketch.Case) bool { return c.Chan == nil }) {
		r.m.poke(st, replyHeader, busyField, trueValue)
	}
}

// noteUnseen notes that code which is out of sight gets the reply, and may set headers.
func (r *reply) noteUnseen(c *call) {
	if r != nil && c.operand(func(v *value) bool { return v.sym == replyHeader.sym }) != nil && c.callee.Short != "Del" {
		r.m.setRecord(c.state, replyHeader, r.m.with(r.m.recordOf(c.state, replyHeader), entry{gap, indefinite, indefinite}))
	}
}
