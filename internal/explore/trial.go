package explore

import (
	"go/token"
	"slices"
)

// A trial follows the attempts of one operation under one scenario. Its note
// methods do nothing on a nil trial.
type trial struct {
	scenario
	rhythm
	bearing
	lane lane
	loop *loop      // the site's own
	op   *operation // nil while the operations are being discovered
	free bool       // tests of counters go both ways

	// attempts[i] tells what leads up to attempt i+1.
	attempts      []attempt
	hits          int
	ended         bool // no state is left
	finishes      bool // some state left after an attempt, and not for being stopped
	tick          sym
	now           int32
	countsInner   bool     // it is run to count the attempts of inner sites
	polls         []*loop  // the inner loops that repeat a success
	retests       bool     // a test that was open has come to depend on the failure
	readsMessage  bool     // the text of the error has been searched
	askedHook     bool     // code that is out of sight has judged the failure
	hookWaits     bool     // such code may have waited too
	leavesUnasked bool     // some state left after the first attempt for no reason but a setting
	hasIdleCount  bool     // the site sets a number against a limit, and changes neither
	rejectsAnswer bool     // a callback has made an error of what a good answer says
	leftAtOnce    bool     // some state left before any attempt
	states        []*state // at the head of the loop
	hasContext    bool
	final         trail // after the last attempt
	waitsAtCount  int   // the most waits between an attempt and leaving by a count
	idle          []mark
	exits         []mark // the forks that made states leave
	distances     map[spot]map[int]float64
	variesWithin  bool   // the attempts of an inner loop differ
	context       *value // the end of the operation's context

	offered     []trait // the tests that the failure did not pass
	statusTests []statusTest
	branches    map[branchKey]ways // in the site's own code
	own         func(*frame) bool

	seeksAdvice bool // it has asked for a header that only some statuses have
	advice      string
	adviceAt    spot
	advised     *value // as a duration
	unparsed    *spot
	handedOn    bool
	misspelled  bool
	defaultCap  float64

	asksError bool // a method of an SDK's error has been asked for a duration

	updates map[cell][]update

	lenient bool // a call that is out of sight and yields a boolean is an operation
	found   []*operation
	entries map[*loop][]*state
}

type attempt struct {
	trail
	change change
	sent   *sending
}

type statusTest struct {
	at      spot
	op      token.Token // EQL, LSS, or QUO for a test of the hundred
	against int
	swapped bool // the status is on the right
	derived bool // it is of something computed from the status
	listed  bool // it is against an entry of a list
}

func (s statusTest) passes(status int) bool {
	if s.op == token.QUO {
		return status/100 == s.against
	}
	if s.swapped {
		return holds(s.op, float64(s.against), float64(status))
	}
	return holds(s.op, float64(status), float64(s.against))
}

type branchKey struct {
	frame *frame
	pc    int32
}

// names reports whether the test is for this very status.
func (s statusTest) names(status int) bool { return s.op == token.EQL && s.against == status }

// advance runs the site's loop until it has ended or made so many attempts.
func (m *machine) advance(t *trial, attempts int) {
	const mostIdleRounds = 3
	m.trial, m.loops, m.tick, m.now = t, nil, t.tick, t.now
	defer func() { m.trial, t.tick, t.now = nil, m.tick, m.now }()
	states := t.states
	for idle := 0; len(states) > 0 && len(t.attempts) < attempts && idle < mostIdleRounds; {
		if t.repeats {
			t.attempts = append(t.attempts, t.attempts[len(t.attempts)-1])
			continue
		}
		m.now++
		before, hits := states[0].clone(), t.hits
		again, out := m.round(t.loop, states)
		t.lane = lane{}
		left := out.states()
		t.noteLeaving(left)
		release(left...)
		out.release()
		if t.hits > hits {
			again, idle = t.withoutIdlers(again), 0
		} else {
			idle++
		}
		for _, st := range again {
			st.inRound = 0
		}
		states = m.turn(t.loop, before, again)
		release(before)
		t.endRound(states, idle == 0)
	}
	t.states, t.ended = states, len(states) == 0
}

// withoutIdlers drops the states that go round without an attempt. What they
// tested is no bound, and a wait for the clock is one before the attempt.
func (t *trial) withoutIdlers(again []*state) []*state {
	var waits []wait
	again = slices.DeleteFunc(again, func(st *state) bool {
		if st.inRound == 0 {
			t.idle = joinMarks(t.idle, st.trail.marks)
			if st.cause != nil && st.cause.test.from.has(fromClock) && st.cause.test.kind == boolean {
				waits = kinderWaits(waits, st.trail.waits)
			}
		}
		return st.inRound == 0
	})
	for _, st := range again {
		if len(st.trail.waits) == 0 {
			st.trail.waits = waits
		}
	}
	return again
}

// withOperationsOwn marks as inner the waits deep inside the operation, such as
// a client's rate limiter, if the site has waits besides.
func (t *trial) withOperationsOwn(waits []wait) []wait {
	deep := t.op.frame
	for deep != nil && deep.depth > t.loop.frame.depth+1 {
		deep = deep.caller
	}
	within := func(w wait) bool { return w.at.frame != deep && w.at.frame.isUnder(deep) }
	if deep == nil || deep.depth <= t.loop.frame.depth || !slices.ContainsFunc(waits, within) {
		return waits
	}
	if i := slices.IndexFunc(waits, func(w wait) bool { return !w.at.frame.isUnder(deep) }); i < 0 {
		return waits
	}
	waits = slices.Clone(waits)
	for i, w := range waits {
		waits[i].inner = w.inner || within(w)
	}
	return waits
}

func (t *trial) record(i int, a attempt) {
	if i >= len(t.attempts) {
		a.marks = slices.Clone(a.marks)
		t.attempts = append(t.attempts, a)
		return
	}
	old := &t.attempts[i]
	old.trail.join(&a.trail)
	old.change = change{old.change.from | a.change.from, old.change.some || a.change.some, old.change.headers || a.change.headers}
	if old.sent != nil && a.sent != nil {
		old.sent.drained, old.sent.closed = old.sent.drained && a.sent.drained, old.sent.closed && a.sent.closed
		old.sent.headers, old.sent.parts = addParts(old.sent.headers, a.sent.headers), addParts(old.sent.parts, a.sent.parts)
	}
}

func (t *trial) goesRound() bool { return len(t.attempts) > 1 }

func (t *trial) noteStatusTest(at spot, op token.Token, x, y *value) {
	if t == nil {
		return
	}
	swapped := !x.from.has(fromStatus)
	if swapped {
		x, y = y, x
	}
	test := statusTest{at, op, int(y.lo), swapped, x.lo < 100, y.from.has(isListed)}
	if test.derived && op == token.EQL {
		test.op, test.against, test.swapped = token.QUO, int(y.lo), false
	}
	if !slices.Contains(t.statusTests, test) {
		t.statusTests = append(t.statusTests, test)
	}
}

// noteContentTest notes an undecided test, if it searches the text of the error.
func (t *trial) noteContentTest(test *value) {
	if t != nil && test.from.has(fromContent) && !test.from.has(fromLength) {
		t.readsMessage = true
	}
}

func (t *trial) noteAdvice(header string, at spot) {
	if t != nil && t.advice == "" {
		t.advice, t.adviceAt = header, at
	}
}

// noteCount notes how far a counter is from its limit.
func (t *trial) noteCount(at spot, attempts int, distance float64) {
	if t == nil {
		return
	}
	if t.distances == nil {
		t.distances = map[spot]map[int]float64{}
	}
	if t.distances[at] == nil {
		t.distances[at] = map[int]float64{}
	}
	t.distances[at][attempts] = distance
}

func (t *trial) noteBranch(fr *frame, taken ways) {
	if t != nil && t.branches != nil && t.own(fr) {
		t.branches[branchKey{fr, fr.pc}] |= taken
	}
}

func (t *trial) noteLeaving(states []*state) {
	if t == nil {
		return
	}
	for _, st := range states {
		stopped := st.cause != nil && st.cause.test.kind == done && st.cause.ways == whenTrue
		t.finishes = t.finishes || st.attempts > 0 && !stopped
		t.leavesUnasked = t.leavesUnasked || st.attempts == 1 && st.inRound > 0 && st.cause == nil && len(st.trail.waits) == 0
		if st.cause != nil {
			t.exits = addMark(t.exits, *st.cause)
			if st.attempts > 0 && st.cause.test.from.has(fromCounter) {
				t.waitsAtCount = max(t.waitsAtCount, len(st.trail.waits))
			}
		} else if st.attempts == len(t.attempts) {
			t.final.waits = kinderWaits(t.final.waits, st.trail.waits)
		}
	}
	t.leftAtOnce = t.leftAtOnce || len(states) > 0 && t.hits == 0 || slices.ContainsFunc(states, func(st *state) bool { return st.attempts == 0 })
}

// noteInner notes that the states come from a loop which repeated the operation.
func (t *trial) noteInner(inner innerSite, states []*state) {
	if t == nil || len(states) == 0 {
		return
	}
	if t.succeeds {
		t.polls = append(t.polls, inner.loop)
	}
	if t.succeeds || t.variesWithin || inner.loop.isOverItems() {
		return
	}
	for _, st := range states {
		others := slices.DeleteFunc(slices.Clone(st.trail.inner), func(s innerSite) bool { return s.loop == inner.loop })
		st.trail.inner = slices.Insert(others, 0, inner)
	}
}

// seeksLoop reports whether the trial is to find the loop that a call leads to.
func (t *trial) seeksLoop() bool { return t != nil && t.entries != nil }

// noteEntry keeps the states that enter a loop, which may turn out to be the site's.
func (t *trial) noteEntry(l *loop, states []*state) {
	if t.seeksLoop() && t.entries[l] == nil {
		t.entries[l] = cloneAll(states)
	}
}

func (t *trial) discover(op *operation, loops []*loop) {
	if !slices.Contains(t.found, op) {
		op.loops = slices.Clone(loops)
		t.found = append(t.found, op)
	}
}

// leadsTo reports whether a call is on the way to the operation on trial.
func (t *trial) leadsTo(c *call) bool {
	if t == nil || t.op == nil {
		return false
	}
	for fr := t.op.frame; fr != nil; fr = fr.caller {
		if fr.call == c.in && fr.caller == c.frame && fr.fn == c.code {
			return true
		}
	}
	return false
}

// leadsToCall is leadsTo for a call whose code is not yet known.
func (t *trial) leadsToCall(c *call) bool {
	return t.op == nil || t.op.callIn(c.frame) == c.in
}

// isWorkings reports whether a frame lies between the site's own code and the operation.
func (t *trial) isWorkings(fr *frame) bool {
	if !t.op.frame.isUnder(fr) {
		return false
	}
	for between := t.op.frame; between != fr; between = between.caller {
		if t.own(between) {
			return false
		}
	}
	return !t.own(fr)
}

func (t *trial) isOperation(c *call) bool {
	return t != nil && t.op != nil && t.op.operationKey == operationKey{c.frame, c.in}
}

// hasEnough reports whether the trial has no use for more remote operations,
// so that a helper which leads to some need not be run.
func (t *trial) hasEnough() bool {
	const enough = 3
	return t.op != nil || t.remoteCount() >= enough
}

func (t *trial) remoteCount() (n int) {
	if t == nil {
		return 0
	}
	for _, op := range t.found {
		if op.remote {
			n++
		}
	}
	return n
}

// isBystander reports whether op is a local operation that is not on trial.
// It is then a call like any other.
func (t *trial) isBystander(op *operation) bool { return t.op != nil && t.op != op && !op.remote }

// isPast reports whether a call comes after the round's failed attempt.
func (t *trial) isPast(c *call) bool {
	return t != nil && !t.succeeds && c.inRound > 0 && !t.isOperation(c)
}

// isNear reports whether a frame is close enough to the loop to steer it.
func (t *trial) isNear(fr *frame) bool { return t.loop != nil && fr.depth <= t.loop.frame.depth+2 }

func (t *trial) isSubject(fr *frame) bool { return t != nil && t.loop != nil && t.loop.frame == fr }

// innerAttempts returns how far to follow an inner site.
func (t *trial) innerAttempts() int {
	if t != nil && t.countsInner {
		return someAttempts
	}
	return 1
}

func (t *trial) hitCount() int {
	if t == nil {
		return 0
	}
	return t.hits
}
