package explore

import (
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A study is the describing of one candidate.
type study struct {
	*machine
	*candidate
	d        *description
	unjudged string // why it has failed

	loop      *loop
	oneRound  int // the steps that it took to find the operations
	dearest   int // the most steps that a scenario has taken
	longRun   int // the steps spent on following waits far
	budget    int // the steps that the trials start with
	entry     *state
	firstNow  int32
	firstTick sym // all trials start from it, and so make the same objects

	stopsAtPath bool // it is only to tell whether the candidate is a site
	enteredLoop bool // a callback went to a loop, where nothing seemed to fail
}

// judge describes a candidate, or returns nil if it is no site.
func (m *machine) judge(c *candidate) *description {
	if c.onlyWrites() && !m.mayHandWrite(c) {
		return nil
	}
	s := m.studyInDepth(c)
	if s.unjudged == "" && len(s.d.Paths) == 0 && c.hasXor() {
		s.unjudged = m.within(discoveryBudget+4*c.size(), deepestRelay, s.findXor)
	}
	switch {
	case s.unjudged == tooComplex && c.onlyWrites():
		return nil // the site is further down, and has been judged there
	case s.unjudged != "":
		s.d = c.blank()
		s.d.Unjudged = s.unjudged
	case len(s.d.Paths) == 0 && len(s.d.Slips) == 0:
		return nil
	}
	return s.d
}

func (c *candidate) blank() *description {
	site := &retry.Site{Func: declName(c.fn), Form: retry.Recursion}
	extent := c.fn.Extent()
	switch {
	case c.in == nil:
	case c.client != nil:
		site.Form, extent.Pos = retry.ClientSetup, c.in.Extent().Pos
	case c.in.Kind == sketch.Call:
		site.Form, extent = retry.Callback, c.in.Extent()
	case c.in.Mark&sketch.Label != 0:
		site.Form = retry.Goto
	case c.in.X != nil:
		site.Form, extent = retry.Iterator, c.in.Extent()
	default:
		site.Form, extent = retry.ForLoop, c.in.Extent()
	}
	site.Pos, site.End = extent.Pos, extent.End
	return &description{Site: site, in: c.in, fn: c.fn}
}

func (s *study) describe() {
	before := s.steps
	ops := s.discover(false)
	if len(ops) == 0 && s.d.Form == retry.Callback && s.enteredLoop {
		ops = s.discover(true)
	}
	if len(ops) == 0 {
		return
	}
	s.oneRound = before - s.steps
	s.budget = max(siteBudget, mostOwnRounds*s.size())
	if s.steps = s.budget; s.depth > shallowest && (fewestRounds*s.oneRound > s.budget || s.isLikeOverrun()) {
		panic(errBudget{}) // now, and not once it has been spent
	}
	if s.d.Form == retry.Through {
		s.handOver(ops)
		return
	}
	s.describeOperations(ops)
	if len(s.d.Paths) == 0 && isRoundTripper(s.fn.Outermost()) {
		// It may repeat only the safe methods.
		s.entry = s.entry.clone()
		for c, got := range s.entry.heap.all() {
			if r := got.record; r != nil && r.get("Method") == anyMethod {
				s.entry.heap.set(c, content{record: s.with(s.with(r, entry{name: "Method", value: textOf(http.MethodGet)}), entry{name: "Body", value: nilValue})})
			}
		}
		s.describeOperations(ops)
	}
	if len(s.d.Paths) == 0 && s.d.Form == retry.Callback && s.d.Library != "" {
		// The callback may learn of the failure from a helper's verdict alone.
		s.describeOperations(slices.DeleteFunc(s.discover(true), func(op *operation) bool { return slices.Contains(ops, op) }))
	}
	if len(s.d.Paths) > 0 && s.d.Form == retry.Callback {
		s.d.Loop = s.place(s.loop.at())
		if helper := s.helperOf(s.loop); helper != nil {
			// Of a callback with more operations than are tried, one may be remote.
			if s.d.Helper = helper.Site; helper.fn.Package() == s.own && (len(ops) < mostOperations || ops[0].remote) {
				helper.users = append(helper.users, s.d)
			}
		}
	}
}

// discover runs the candidate with every operation succeeding. It settles
// which loop is the site's, and returns the operations in it.
func (s *study) discover(lenient bool) []*operation {
	fr, t := s.frame, &trial{scenario: scenario{succeeds: true}, lenient: lenient}
	fr.pc, s.top = s.pc, 0
	if s.client == nil && (s.in == nil || s.in.Kind == sketch.Loop && (s.in.X == nil || !s.isVisibleIterator(s.state, fr, s.in))) {
		s.loop = s.loopAt(fr, s.in)
		s.startFrom(s.state.clone())
		t.loop, s.trial = s.loop, t
		s.now++
		again, _ := s.round(s.loop, []*state{s.entry.clone()})
		if len(t.found) == 0 {
			s.round(s.loop, s.turn(s.loop, s.entry, again))
		}
		return ranked(slices.DeleteFunc(t.found, s.isElsewhere))
	}

	t.entries, s.trial = map[*loop][]*state{}, t
	st := s.state.clone()
	var handed []*value
	switch {
	case s.client != nil:
		sample := s.frameFor(frameKey{s.method(s.client.typ, sampleMethod), nil, fr, s.in})
		st.returns(s.client)
		s.activate(sample, []*state{st})
	case s.in.Kind == sketch.Loop:
		s.enterLoop(s.newFlow(fr), s.in, []*state{st})
	default:
		for i, arg := range s.evalAll(st, fr, s.in.Src) {
			if fr.typeOf(s.in.Src[i].Type).Shape == sketch.FuncShape {
				handed = append(handed, arg)
			} else if holdsClosure(fr.fn, s.in.Src[i]) {
				for _, e := range s.recordOf(st, arg).entries {
					if e.value.kind == callable {
						handed = append(handed, e.value)
					}
				}
			}
		}
		handed = append(handed, s.wrappedBy(st)...)
		s.call(fr, s.in, []*state{st})
	}
	ops := s.narrow(t.found, handed)
	s.enteredLoop = len(t.found) == 0 && len(handed) > 0 && len(t.entries) > 0
	if len(ops) == 0 {
		return nil
	}
	s.resume(s.loop.frame)
	s.loop.frame.pc = s.loop.pc
	s.startFrom(s.joinAll(t.entries[s.loop])[0])
	if pkg := s.loop.frame.pkg; pkg.Model() {
		if s.d.Library = pkg.Path; pkg.Path == models.Unlisted {
			s.d.Library = s.loop.frame.caller.pkg.Callees[s.loop.frame.call.Callee].Path
		}
	}
	return ranked(ops)
}

// wrappedBy returns the functions that the called closure was made of, as in
// withRetry(op)(ctx). The site is then the call that makes the closure.
func (s *study) wrappedBy(st *state) (funcs []*value) {
	if s.in.X == nil {
		return nil
	}
	if f := s.eval(st, s.frame, s.in.X); f.kind == callable && f.fn().env != nil && f.fn().env.caller != nil {
		maker := f.fn().env
		for i := range maker.fn.Params {
			if v := s.load(st, maker.cell(i)).value; v != nil && v.kind == callable && maker.region == lasting {
				funcs = append(funcs, v)
			}
		}
		if len(funcs) > 0 && maker.caller == s.frame && maker.call.Kind == sketch.Call {
			s.d.Pos, s.d.End = maker.call.Extent().Pos, maker.call.Extent().End
		}
	}
	return funcs
}

// startFrom makes st the state in which the site's loop is entered. What
// earlier loops have counted stands still from here on.
func (s *study) startFrom(st *state) {
	still := func(v *value) *value {
		if v.from.has(progress) {
			v = v.edit()
			v.from = v.from&^progress | fromSetting
		}
		return v
	}
	for c, got := range st.heap.all() {
		if got.value != nil {
			got.value = still(got.value)
		} else {
			got.record = s.withValues(got.record, func(e entry) *value { return still(e.value) })
			if rest := got.record.rest; rest != nil && rest.from.has(progress) {
				got.record = &record{got.record.entries, still(rest)}
			}
		}
		st.heap.set(c, got)
	}
	st.trail, st.cause = trail{}, nil
	s.entry, s.firstTick, s.firstNow = st, s.tick, s.now
}

// isElsewhere reports whether op belongs to another function of a recursion,
// which is then the site.
func (s *study) isElsewhere(op *operation) bool {
	return s.in == nil && slices.ContainsFunc(op.loops, func(l *loop) bool { return l.head == nil && l != s.loop })
}

// isUnheard reports whether the failure of op ends in a helper that returns
// nothing, and leaves no error behind.
func (s *study) isUnheard(op *operation) bool {
	for fr := op.frame; fr != nil && fr.call != nil && !s.isOwn(fr) && !storesError(fr.fn); fr = fr.caller {
		if fr.env == nil && fr.call.Kind == sketch.Call && len(fr.caller.pkg.Callees[fr.call.Callee].Results) == 0 {
			return true
		}
	}
	return false
}

// storesError reports whether fn puts an error where it outlasts the call.
func storesError(fn *sketch.Func) bool {
	return slices.ContainsFunc(fn.Code, func(in sketch.Instr) bool {
		return slices.ContainsFunc(in.Dst, func(dst *sketch.Expr) bool {
			return fn.Package().Types[dst.Type].Shape == sketch.ErrorShape && dst.Op != sketch.Unknown && (dst.Op != sketch.Local || dst.Up > 0)
		})
	})
}

// narrow finds the loop that a call or an iterator hands the site's code to,
// or else its request, and returns the operations that this loop repeats.
func (s *study) narrow(found []*operation, handed []*value) (ops []*operation) {
	keep := func(loopOf func(*operation) *loop) bool {
		for _, op := range found {
			if l := loopOf(op); l != nil && (s.loop == nil || s.loop == l) {
				s.loop, ops = l, append(ops, op)
			}
		}
		return len(ops) > 0
	}
	// around returns the outermost loop of op that fr is in, or is called from.
	accept := func(*loop) bool { return true }
	around := func(op *operation, fr *frame) *loop {
		for _, l := range op.loops {
			if l.frame != s.frame && fr.isUnder(l.owner()) && !l.isOverItems() && accept(l) {
				return l
			}
		}
		return nil
	}
	switch {
	case s.client != nil:
		keep(func(op *operation) *loop { return around(op, op.frame) })
	case s.in.Kind == sketch.Loop:
		keep(func(op *operation) *loop {
			if len(op.loops) > 0 && op.loops[0].frame != s.frame && op.loops[0].owner() == s.frame && !op.frame.isUnder(op.loops[0].frame) {
				return op.loops[0]
			}
			return nil
		})
	case keep(func(op *operation) *loop { return around(op, s.callerOfHanded(op, handed)) }):
	case keep(func(op *operation) *loop {
		if op.http {
			accept = func(l *loop) bool { return l.frame.pkg.Model() || op.writes && s.helperOf(l) != nil }
			return around(op, op.frame)
		}
		return nil
	}):
		s.d.Form = retry.ClientSend
		for fr := s.loop.frame; fr != s.frame; fr = fr.caller {
			if !fr.pkg.Model() {
				s.d.Form = retry.Through
			}
		}
	}
	return ops
}

// callerOfHanded returns the frame that calls one of the handed functions on
// the way to op, or nil.
func (s *study) callerOfHanded(op *operation, handed []*value) *frame {
	for _, h := range handed {
		if op.hook != nil && op.hook.sym == h.sym || h.kind == callable && h.fn().callee == op.callee {
			return op.frame
		}
		for fr := op.frame; fr != s.frame && fr != nil && h.kind == callable; fr = fr.caller {
			if fr.fn == h.fn().code || h.fn().callee != nil && fr.env == nil && fr.call.X != nil && strings.HasSuffix(fr.fn.Name, "."+h.fn().callee.Short) {
				return fr.caller
			}
		}
	}
	return nil
}

// ranked returns the operations to put on trial: the remote ones, if any,
// and the nearest first.
func ranked(ops []*operation) []*operation {
	ops = slices.DeleteFunc(ops, func(op *operation) bool { return op.silent })
	if slices.ContainsFunc(ops, func(op *operation) bool { return op.remote }) {
		ops = slices.DeleteFunc(ops, func(op *operation) bool { return !op.remote && !op.callee.tries })
	}
	slices.SortStableFunc(ops, func(a, b *operation) int { return a.distance() - b.distance() })
	return ops[:min(len(ops), mostOperations)]
}

// helperOf returns the outermost site of the project that lies on the way
// from this one to a loop.
func (s *study) helperOf(l *loop) *description {
	var helper *description
	in := l.head
	for fr := l.frame; fr != s.frame && fr != nil; in, fr = fr.call, fr.caller {
		if fr.pkg.Model() {
			continue
		}
		for _, d := range s.sitesOf(fr.fn.Outermost()) {
			if d.fn == fr.fn && (d.in == in || d.in == nil && l.head == nil) {
				helper = d
			}
		}
	}
	return helper
}

// place returns where a spot is, as seen from the site.
func (s *study) place(at spot) retry.Place {
	var p retry.Place
	if at.frame == nil {
		return p
	}
	if !at.frame.pkg.Model() {
		p.File, p.Line = at.frame.fn.File, int(at.at.Line)
	}
	if at.frame.pkg == s.own {
		p.Pos = at.at.Pos()
	} else if p.File != "" {
		p.Package = known.PackageName(at.frame.pkg.Path)
	}
	p.At = s.inside(at)
	return p
}

// inside returns the innermost position on the way to a spot that lies in the site.
func (s *study) inside(at spot) token.Pos {
	extent := sketch.Extent{Pos: s.d.Pos, End: s.d.End}
	for fr, pos := at.frame, at.at.Pos(); fr != nil; fr = fr.caller {
		if fr.pkg == s.own && extent.Contains(pos) {
			return pos
		}
		if fr.call != nil {
			pos = fr.call.At.Pos()
		}
	}
	return s.d.Pos
}

// isOwn reports whether a frame runs the site's own code.
func (s *study) isOwn(fr *frame) bool {
	return fr == s.loop.frame || fr == s.frame || fr.env != nil && fr.fn.Outermost() == s.fn.Outermost()
}
