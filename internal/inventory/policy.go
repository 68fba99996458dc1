package inventory

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
)

// A policy is what a site does about the failures that it treats alike.
type policy struct {
	behavior
	operations []string
	failures   []retry.Failure
	remote     bool
}

// A behavior is a path less its operation and its failure.
type behavior struct {
	attempts count

	// gaps[i] follows attempt i+1. If there are more attempts than that, rest
	// says what is known of the other gaps. final follows the last attempt.
	gaps  []gap
	rest  rest
	final gap

	growth     retry.Growth
	corrective bool
	nested     []nestedSite // outermost first

	// opaque means that a call below is out of sight, and may retry too.
	opaque bool
}

// A rest is what is known of the gaps that a behavior does not list.
type rest uint8

const (
	noMore   rest = iota
	repeated      // each is like the last one listed
	unseen
)

// A gap is the waiting after one attempt has begun.
type gap struct {
	nested []wait // within the attempt, by the sites further down
	own    wait
}

// A wait lasts from least to most, which differ by jitter.
type wait struct {
	least  time.Duration // zero unless most is known
	most   duration
	random bool
}

// A nestedSite retries within each attempt of another site.
type nestedSite struct {
	name     string
	file     string // a base name; empty in a library
	line     int
	attempts count
	listed   *entry // its own entry, if it has one
}

func policiesOf(paths []*retry.Path) []*policy {
	return grouped(each(paths, func(path *retry.Path) *policy {
		return &policy{behaviorOf(path), []string{cmp.Or(path.Op.Name, "any request")}, []retry.Failure{path.Failure}, path.Op.Remote}
	}))
}

// grouped joins the policies that behave alike, and puts the hardest on a server first.
func grouped(parts []*policy) (policies []*policy) {
	for _, part := range parts {
		i := slices.IndexFunc(policies, func(p *policy) bool { return reflect.DeepEqual(p.behavior, part.behavior) })
		if i < 0 {
			i = len(policies)
			policies = append(policies, &policy{behavior: part.behavior})
		}
		p := policies[i]
		for _, op := range part.operations {
			p.operations = appendNew(p.operations, op)
		}
		p.failures = append(p.failures, part.failures...)
		p.remote = p.remote || part.remote
	}
	slices.SortStableFunc(policies, func(a, b *policy) int {
		return cmp.Or(
			trueFirst(!a.corrective, !b.corrective),
			mostFirst(a.seenAttempts(), b.seenAttempts()),
			trueFirst(a.waitsKnown(), b.waitsKnown()),
			cmp.Compare(a.shortestGap(), b.shortestGap()),
		)
	})
	return policies
}

func behaviorOf(path *retry.Path) behavior {
	b := behavior{
		final:      gapOf(path.Schedule.Final, path.Advice),
		growth:     path.Schedule.Growth,
		corrective: path.Corrective,
		rest:       unseen,
		opaque:     isOpaque(path),
	}
	for _, g := range path.Schedule.Gaps {
		b.gaps = append(b.gaps, gapOf(g, path.Advice))
	}
	if path.Schedule.Steady && len(b.gaps) > 0 {
		b.rest = repeated
	}
	for _, inner := range path.Inner {
		n := nestedSite{name: inner.Name, attempts: countOf(inner.Attempts)}
		if inner.BuiltIn == nil {
			n.file, n.line = inner.Place.File, inner.Place.Line
		} else if inner.Attempts.N == 0 {
			n.attempts = count{certainty: byCancellation}
		}
		b.nested = append(b.nested, n)
	}
	if slices.ContainsFunc(path.Inner, isBuiltIn) {
		b.addBuiltInWaits()
	}

	b.attempts = countOf(path.Attempts)
	if n := b.attempts.value; n > 0 && n-1 <= len(b.gaps) {
		b.gaps, b.rest = b.gaps[:n-1], noMore
	}
	// One listing of a steady gap is enough, and makes equal behaviors equal.
	for n := len(b.gaps); b.rest == repeated && n > 1 && reflect.DeepEqual(b.gaps[n-1], b.gaps[n-2]); n-- {
		b.gaps = b.gaps[:n-1]
	}
	b.attempts = b.bounded(path)
	return b
}

func isBuiltIn(inner retry.Inner) bool { return inner.BuiltIn != nil }

// isOpaque reports whether the attempts below a path's operation are unknown. An
// error of an SDK that retries only some statuses may or may not have one of those.
func isOpaque(path *retry.Path) bool {
	op := path.Op.Trace
	switch {
	case op == nil, !path.Op.Remote:
		return false
	case op.Opaque:
		return true
	case op.SDK == nil, op.SDK.Attempts == 1, slices.ContainsFunc(path.Inner, isBuiltIn):
		return false
	}
	return path.Failure.Status == 0
}

// addBuiltInWaits puts a wait of unknown length between the requests of an SDK.
func (b *behavior) addBuiltInWaits() {
	n := min(max(b.nestedAttempts().value-1, 1), mostNested)
	waits := slices.Repeat([]wait{{most: duration{certainty: unknown}}}, n)
	for i := range b.gaps {
		b.gaps[i].nested = append(b.gaps[i].nested, waits...)
	}
	b.final.nested = append(b.final.nested, waits...)
}

func countOf(c retry.Count) count {
	if c.N > 0 {
		return count{value: c.N}
	}
	return count{certainty: unknown, dependsOn: c.Setting}
}

// bounded returns the attempts as the path's other bounds leave them.
func (b *behavior) bounded(path *retry.Path) count {
	var deadline count // the earliest
	for _, bound := range path.Bounds {
		next := count{certainty: byDeadline, deadline: bound.Limit.Max, dependsOn: bound.Limit.Setting}
		if bound.Kind == retry.Deadline && (deadline == count{} || next.latest() < deadline.latest()) {
			deadline = next
		}
	}
	switch {
	case b.attempts.certainty == exact:
		// The count may be out of reach before the deadline.
		if wait := b.maxWait(); deadline.deadline > 0 && wait.certainty == exact &&
			wait.value-b.final.total().most.value > deadline.deadline {
			return deadline
		}
		return b.attempts
	case b.attempts.dependsOn != "" || path.Bounded(retry.Counted):
		return b.attempts
	case path.Bounded(retry.Deadline):
		return deadline
	case path.Bounded(retry.Undecided):
		return b.attempts
	case path.Bounded(retry.Cancellation):
		return count{certainty: byCancellation}
	}
	return count{certainty: unbounded}
}

func gapOf(waits retry.Gap, advice retry.Advice) gap {
	var g gap
	for _, w := range waits {
		if w.Inner {
			g.nested = append(g.nested, waitOf(w, advice))
		} else {
			g.own = g.own.then(waitOf(w, advice))
		}
	}
	return g
}

func waitOf(w retry.Wait, advice retry.Advice) wait {
	switch span := (retry.Gap{w}).Total(); {
	case w.Advised:
		// Its span, if any, is for one sample of advice.
		return wait{most: duration{certainty: byServer, dependsOn: advice.Header}}
	case !span.Known && !w.Timed():
		// It is named after what blocks, which is no length of time.
		return wait{most: duration{certainty: unknown}, random: w.Drawn}
	case !span.Known:
		return wait{most: duration{certainty: unknown, dependsOn: span.Setting}, random: w.Drawn}
	default:
		return wait{least: span.Min, most: duration{value: span.Max}}
	}
}

// then returns the sum of two waits.
func (w wait) then(next wait) wait {
	sum := wait{most: plus(w.most, 1, next.most)}
	if sum.most.certainty == exact {
		sum.least = w.least + next.least
	} else {
		sum.random = w.jittered() || next.jittered()
	}
	return sum
}

func (w wait) jittered() bool { return w.random || w.least != w.most.value }

// inner returns the sum of the nested waits.
func (g gap) inner() wait {
	var sum wait
	for _, w := range g.nested {
		sum = sum.then(w)
	}
	return sum
}

// total returns the time from one of the site's attempts to the next.
func (g gap) total() wait { return g.inner().then(g.own) }

// maxWait returns the longest that one call waits in all.
func (b *behavior) maxWait() duration {
	if n := b.seenAttempts(); n.certainty != exact {
		return duration{certainty: n.certainty, dependsOn: n.dependsOn, deadline: n.deadline}
	}
	total := b.final.total().most
	for _, g := range b.gaps {
		total = plus(total, 1, g.total().most)
	}
	switch b.rest {
	case repeated:
		total = plus(total, b.attempts.value-1-len(b.gaps), b.gaps[len(b.gaps)-1].total().most)
	case unseen:
		total = total.worse(duration{certainty: unknown})
	}
	return total
}

// nestedAttempts returns how often the operation runs in one of the site's attempts.
func (b *behavior) nestedAttempts() count {
	total := count{value: 1}
	for _, n := range b.nested {
		total = product(total, n.attempts)
	}
	return total
}

// seenAttempts multiplies the attempts through the sites that are in sight.
func (b *behavior) seenAttempts() count { return product(b.attempts, b.nestedAttempts()) }

func (b *behavior) totalAttempts() count {
	if b.opaque {
		return product(b.seenAttempts(), count{certainty: unknown})
	}
	return b.seenAttempts()
}

// waitsKnown reports whether every listed gap has a known length.
func (b *behavior) waitsKnown() bool {
	return (len(b.gaps) > 0 || b.rest == noMore) &&
		!slices.ContainsFunc(b.gaps, func(g gap) bool { return g.total().most.certainty != exact })
}

func (b *behavior) shortestGap() time.Duration {
	var shortest time.Duration
	for i, g := range b.gaps {
		if d := g.total().most.value; i == 0 || d < shortest {
			shortest = d
		}
	}
	return shortest
}

// mostFirst orders counts from the worst down. One that is merely unknown
// comes last, as there is no sign that it is high.
func mostFirst(a, b count) int {
	return cmp.Or(
		trueFirst(a.certainty != unknown, b.certainty != unknown),
		cmp.Compare(b.certainty, a.certainty),
		cmp.Compare(b.value, a.value),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func appendNew[T comparable](list []T, v T) []T {
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
}
