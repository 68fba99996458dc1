package explore

import (
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// statuses are those that the rules ask about. The code may name more.
var statuses = []int{500, 429, 400, 503, 401, 403, 404, 409, 422}

// An inquiry is the finding of the paths of one operation.
type inquiry struct {
	*study
	op      *operation
	success *trial
	kind    retry.Kind

	paths    []*retry.Path
	routes   []route
	named    []int         // the statuses that the code compares with
	ends     []retry.Bound // that the operation's own error brings about
	expires  bool          // the site gives up once the server says that its time is over
	ofErrors []trait       // the tests that have been tried on an error, and so need not be on a status
	tests    []statusTest  // of the status being tried

	// What one trial has shown, and so spares later ones.
	opening opening
	cases   []statusCase
	glanced []*trial            // of failures
	leaders map[sym]*trial      // one of each prospect
	alike   map[sym]*retry.Path // the first path of each course
	inner   map[innerKey][]innerSite
	endsAt  []spot         // as in a bearing
	request *retry.Request // what holds for the request on any path
}

func (s *study) describeOperations(ops []*operation) {
	var routine []*operation // those that are run again whatever comes of them
	for i, op := range ops {
		if i > 0 && s.hasTriedEnough() {
			break
		}
		isRoutine := slices.ContainsFunc(routine, func(other *operation) bool { return s.goTogether(op, other) })
		if isRoutine || s.d.Form == retry.Callback && s.isUnheard(op) || s.plainlyLeaves(op) {
			continue
		}
		q := &inquiry{study: s, op: op, inner: map[innerKey][]innerSite{}, alike: map[sym]*retry.Path{}, leaders: map[sym]*trial{}}
		before := s.steps
		if q.findKind(); q.kind == retry.Other {
			if q.success.goesRound() {
				routine = append(routine, op)
			}
			continue
		}
		if s.isTooDear(before - s.steps) {
			if i == 0 {
				s.spend(s.budget) // as its failures would
			}
			break
		}
		q.findPaths()
		if len(q.paths) == 0 {
			continue
		}
		if len(s.d.Paths) == 0 || q.kind == retry.Loop {
			s.d.Kind = q.kind
		}
		s.d.Paths, s.d.routes = append(s.d.Paths, q.paths...), append(s.d.routes, q.routes...)
		s.d.generic = s.d.generic || op.hook != nil && op.hook.from.has(isParameter)
		s.d.general = s.d.general || op.takesNoData()
	}
}

func (op *operation) takesNoData() bool {
	return !slices.ContainsFunc(op.in.Src, func(e *sketch.Expr) bool {
		t := op.frame.typeOf(e.Type)
		return t.Shape == sketch.StructShape || t.Shape == sketch.SliceShape
	})
}

func (q *inquiry) newTrial(sc scenario) *trial {
	return &trial{
		scenario: sc, loop: q.loop, op: q.op, tick: q.firstTick, now: q.firstNow, own: q.isOwn,
		rhythm:  q.newRhythm(),
		bearing: bearing{endsAt: q.endsAt}, states: []*state{q.entry.clone()},
	}
}

// try runs a scenario until it has ended or made so many attempts.
func (q *inquiry) try(sc scenario, free bool, attempts int) *trial {
	t := q.newTrial(sc)
	if t.free = free; !free {
		t.branches, t.lane = map[branchKey]ways{}, q.opening.laneTo(q.op, q.loop)
	}
	q.advance(t, attempts)
	q.noteTests(t)
	return t
}

// noteTests gathers the tests of the status that have come up in a trial.
func (q *inquiry) noteTests(t *trial) {
	q.tests = append(q.tests, t.statusTests...)
	for _, tr := range t.offered {
		if tr.code != nil {
			q.tests = append(q.tests, statusTest{op: token.EQL, against: int(tr.code.lo)}) // the body may repeat the status
		}
	}
	for _, test := range t.statusTests {
		if 200 <= test.against && test.against < 600 && !slices.Contains(q.named, test.against) {
			q.named = append(q.named, test.against)
		}
	}
}

func (q *inquiry) findPaths() {
	q.branchOut(scenario{}, 12)
	if q.op.http || q.op.handshake {
		all := slices.Clone(statuses)
		for i := 0; i < len(all); i++ {
			// A helper far down has made the status an error like any other.
			if i >= 3 && len(q.paths) == 0 && q.op.frame.depth > q.frame.depth+2 && q.d.Form != retry.Callback && all[i] != http.StatusUnauthorized {
				continue
			}
			q.tryStatus(all[i])
			for _, status := range q.named {
				if (status >= 400 || status == http.StatusAccepted && q.kind == retry.Retry && q.success.status == 0) && !slices.Contains(all, status) && len(all) < 24 {
					all = append(all, status)
				}
			}
		}
	}
	if q.namesCancellation() && (q.success.context != nil || !q.success.hasContext) {
		q.ends = append(q.ends, retry.Bound{Kind: retry.Cancellation})
	}
	for _, p := range q.paths {
		p.Failure.Named = p.Failure.Named && (p.Failure.Own || !q.hasCatalogue())
		p.Bounds = append(p.Bounds, q.endsOf(p.Failure)...)
	}
	shareAdvice(q.paths)
}

// endsOf returns the bounds that the site's ways of giving up set on a failure.
func (q *inquiry) endsOf(f retry.Failure) []retry.Bound {
	undecided := retry.Bound{Kind: retry.Undecided}
	general := f.Status != 0 || f.Class == retry.AnyError || f.Class == retry.Transient || f.Code != ""
	switch {
	case general && f.Narrowed && q.expires:
		return add(q.ends, undecided)
	case general:
		return q.ends
	case len(q.ends) > 0 || q.expires:
		return []retry.Bound{undecided}
	}
	return nil
}

// namesCancellation reports whether the site's loop mentions context.Canceled.
// No trial reaches that test if a helper puts its own error in the failure's place.
func (q *inquiry) namesCancellation() bool {
	if q.loop.head == nil || q.loop.frame != q.frame {
		return false
	}
	return slices.ContainsFunc(q.fn.Code[q.loop.pc:q.loop.head.Target], func(in sketch.Instr) bool {
		for e := range in.Exprs() {
			if e.Op == sketch.Global && e.S == "context.Canceled" {
				return true
			}
		}
		return false
	})
}

// hasCatalogue reports whether the code names so many statuses that to be named
// says nothing of one.
func (q *inquiry) hasCatalogue() bool {
	const many = 20
	return len(q.named) >= many
}

// branchOut tries a scenario, and those in which the failure passes the tests
// that come up in it, up to a number of trials.
func (q *inquiry) branchOut(base scenario, trials int) {
	const mostTraits = 4
	type node struct {
		scenario
		parent *trial
		path   *retry.Path // that the parent takes
	}
	queue := []node{{scenario: base}}
	for i := 0; i < len(queue) && i < trials && !(q.stopsAtPath && len(q.paths) > 0); i++ {
		n := queue[i]
		plainError := i == 0 && base.status == 0
		if q.steps < q.dearest*5/4 || !plainError && q.isBarren() || i > 0 && q.isHurried() && (n.path != nil || i > 4) {
			if base.status == 0 && slices.ContainsFunc(queue[i:], func(n node) bool { return n.mayStop() }) {
				q.ends = append(q.ends, retry.Bound{Kind: retry.Undecided})
			}
			break
		}
		steps := q.steps
		t := q.glanceAt(n.scenario, n.parent)
		// If the site gives up, it would also after an inner retry that sifts the failure otherwise.
		offered := slices.DeleteFunc(slices.Clone(t.offered), func(tr trait) bool { return tr.inner && !t.goesRound() })
		path := n.path
		switch {
		case !t.goesRound():
			q.noteWayOut(t, n.path)
			path = nil
		case n.parent != nil && n.parent.goesRound() && n.parent.course() == t.course() && !namesCode(t):
		default:
			t.outline = t.course()
			if path = q.pathOf(t); path != nil {
				q.add(path, t)
			}
		}
		if base.status == 0 {
			q.ofErrors = append(q.ofErrors, offered...)
		}
		q.dearest = max(q.dearest, steps-q.steps)
		for j, tr := range offered {
			// Of a list of phrases that one line looks for, the first will do.
			known := base.status != 0 && tr.code == nil && slices.ContainsFunc(q.ofErrors, tr.isLike) ||
				n.parent != nil && slices.ContainsFunc(n.parent.offered, tr.equals) ||
				j > 0 && offered[j-1].at == tr.at && tr.code == nil && !q.isOwn(tr.at.frame)
			if !known && len(n.traits) < mostTraits && !slices.ContainsFunc(n.traits, tr.equals) {
				next := n.scenario
				next.traits = append(slices.DeleteFunc(slices.Clone(n.traits), func(old trait) bool { return old.sym == tr.sym }), q.classified(tr))
				queue = append(queue, node{next, t, path})
			}
		}
	}
}

// mayStop reports whether a scenario is one in which sites tend to give up.
func (sc scenario) mayStop() bool {
	class := classOf(sc.traits)
	return class == retry.Stopped || class == retry.Timeout || class == retry.AnyError
}

func namesCode(t *trial) bool {
	last := t.traits[len(t.traits)-1]
	return last.exact && (last.code.lo == http.StatusTooManyRequests || last.code.lo == http.StatusServiceUnavailable)
}

func (q *inquiry) add(p *retry.Path, t *trial) {
	q.paths, q.routes = append(q.paths, p), append(q.routes, route{q.op.in, t.scenario})
	ignoresEnd := slices.ContainsFunc(t.attempts[min(len(t.attempts), glance)-1].marks, func(k mark) bool { return k.test.kind == done && k.test.sym != 0 && k.ways == bothWays })
	if ignoresEnd && !slices.ContainsFunc(q.paths, func(p *retry.Path) bool { return p.Cancelled }) {
		sc := t.scenario
		sc.cancelled = true
		if after := q.try(sc, false, glance); len(after.attempts) == glance {
			ended := *p
			ended.Cancelled, ended.Schedule, ended.Turn = true, retry.Schedule{Gaps: q.gapsOf(after)}, q.turnOf(after)
			q.paths, q.routes = append(q.paths, &ended), append(q.routes, route{q.op.in, sc})
		}
	}
}

// noteWayOut learns from a scenario in which the failure does not go round.
func (q *inquiry) noteWayOut(t *trial, otherwise *retry.Path) {
	hasDeadline := t.context != nil && t.context.from.has(fromClock)
	if len(t.traits) == 0 {
		if t.status == 0 && hasDeadline {
			q.ends = append(q.ends, boundOf(t.context).Bound)
		}
		return
	}
	last := t.traits[len(t.traits)-1]
	q.expires = q.expires || known.Expiry(last.label)
	aboutContext := strings.Contains(last.label, "context")
	switch class := classOf(t.traits); {
	case otherwise == nil:
	case last.hook:
		otherwise.Failure.Delegated = true
	case aboutContext && t.context == nil && t.hasContext:
	case hasDeadline && (class == retry.Timeout || class == retry.Stopped):
		q.ends = append(q.ends, boundOf(t.context).Bound)
	case class == retry.Stopped, class == retry.Timeout && aboutContext:
		q.ends = append(q.ends, retry.Bound{Kind: retry.Cancellation})
	}
}

// pathOf describes the path that a trial takes. It returns nil if that path
// is no retry.
func (q *inquiry) pathOf(t *trial) *retry.Path {
	p := &retry.Path{Failure: q.failureOf(t), Turn: q.turnOf(t)}
	if !q.isRetry(t, p.Failure) {
		return nil
	}
	p.Op = retry.Operation{Name: q.operationName(t), Place: q.place(q.op.at()), Remote: q.op.remote, HTTP: q.op.http || q.op.handshake}
	if r, ok := q.requestOf(t); ok {
		p.Op.Requests = []retry.Request{r}
	}
	p.Op.Callback = q.op.hook != nil && q.op.hook.from.has(isParameter) && p.Op.Name == q.op.hook.name
	if len(q.paths) == 0 {
		p.Op.Probe = q.isProbe(p.Op.Requests)
	} else {
		p.Op.Probe = q.paths[0].Op.Probe // the first attempt is the same on each path
	}
	p.Op.Poll = q.isPoll(p.Op.Requests)
	q.describeChanges(p, t)
	for _, inner := range q.innerSitesOf(t) {
		if slices.Contains(q.success.polls, inner.loop) || p.Failure.Class == retry.Particular && p.Failure.Code == "" {
			continue
		}
		name := declName(inner.loop.frame.fn)
		if pkg := inner.loop.frame.pkg; pkg.Model() {
			name = known.PackageName(pkg.Path)
		}
		at := inner.loop.at()
		p.Inner = append(p.Inner, retry.Inner{Name: name, Place: q.place(at), Call: q.place(at.inProject()), Attempts: inner.attempts})
	}
	if first := q.alike[t.course()]; first != nil {
		p.Attempts, p.Bounds, p.Schedule = first.Attempts, slices.Clip(first.Bounds), first.Schedule
	} else if q.describeSchedule(p, q.withInnerWaits(p, t)) {
		q.alike[t.course()] = p
	} else {
		return nil
	}
	q.describeAdvice(p, t)
	return p
}

// operationName names a function deep in the project by the call that leads to
// it, which is what the reader sees in the site.
func (q *inquiry) operationName(t *trial) string {
	op := q.op
	if top := q.ownCall(op.frame); top != nil && top.Kind == sketch.Call && top.X == nil && !op.http && op.hook == nil && q.d.Form != retry.ClientSend &&
		!op.callee.Abstract && q.hasCode(op.callee.Path) && !q.isModelled(op.callee.Name) {
		for fr := op.frame; fr.caller != nil; fr = fr.caller {
			if fr.call == top {
				return fr.caller.pkg.Callees[top.Callee].Short
			}
		}
	}
	return op.name(t.attempts[0].sent)
}

// innerSitesOf returns the sites that repeat the operation within one attempt.
func (q *inquiry) innerSitesOf(t *trial) []innerSite {
	inner := t.attempts[1].inner
	if len(inner) == 0 || inner[0].attempts.Setting != "" {
		return inner
	}
	key := innerKey{inner[0].loop, t.status / 100}
	if q.inner[key] == nil {
		counting := q.newTrial(t.scenario)
		counting.countsInner = true
		if q.advance(counting, 1); len(counting.states) > 0 {
			q.inner[key] = counting.states[0].trail.inner
		}
	}
	if len(q.inner[key]) == len(inner) {
		return q.inner[key]
	}
	return inner
}

// withInnerWaits returns a trial like t in which the inner sites run to their
// ends, if those are in sight, so that all their waits count.
func (q *inquiry) withInnerWaits(p *retry.Path, t *trial) *trial {
	if len(p.Inner) == 0 || slices.ContainsFunc(p.Inner, func(inner retry.Inner) bool { return inner.Attempts.N == 0 }) {
		return t
	}
	whole := q.newTrial(t.scenario)
	whole.countsInner = true
	if q.advance(whole, glance); !whole.goesRound() {
		return t
	}
	return whole
}

type innerKey struct {
	loop    *loop
	hundred int
}
