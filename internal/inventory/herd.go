package inventory

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	herdSize = 100

	// A picture spans this many attempts at most, or requests where sites
	// are nested, so that the early ones stay visible.
	attemptsDrawn = 12
	requestsDrawn = 250

	// A client is followed for this many requests at most.
	requestsFollowed = 5000

	mostSlots = 60
	ticks     = 3 // intervals on the time axis

	// Longer than this, a sum of waits could overflow; nobody waits for it.
	longestDrawn = 365 * 24 * time.Hour
)

// A herd is the retries of herdSize clients that fail at the same instant.
type herd struct {
	slot time.Duration
	cut  bool // there are, or may be, retries after the last slot

	// Retries in each slot of time, with the site's own waits and with each one
	// drawn from between zero and its longest. The latter is nil if it is no better.
	asWritten, fullJitter []int
}

// herdOf simulates a policy. It returns nil if the waits are not known, or are none.
func herdOf(b *behavior) *herd {
	nested := b.nestedAttempts()
	if !b.waitsKnown() || nested.certainty != exact || nested.value > requestsDrawn {
		return nil
	}
	span := b.spanDrawn()
	if span == 0 {
		return nil
	}
	h := &herd{slot: slotFor(span)}
	h.asWritten, h.cut = h.arrivals(b, func(w wait) time.Duration { return w.least })
	if h.asWritten = h.asWritten[:len(h.asWritten)/ticks*ticks]; !slices.ContainsFunc(h.asWritten, func(n int) bool { return n > 0 }) {
		return nil
	}
	jittered, _ := h.arrivals(b, func(wait) time.Duration { return 0 })
	if n := len(h.asWritten); len(jittered) >= n && 4*slices.Max(jittered[:n]) <= 3*slices.Max(h.asWritten) {
		h.fullJitter = jittered[:n]
	}
	return h
}

// spanDrawn returns the longest that the first attempts take.
func (b *behavior) spanDrawn() (span time.Duration) {
	requests := b.nestedAttempts().value
	attempts := min(attemptsDrawn, requestsDrawn/requests, b.mostAttempts())
	if b.rest != repeated {
		attempts = min(attempts, len(b.gaps)+1)
	}
	for i := range attempts {
		waits := b.gap(i).between(requests)
		if i == attempts-1 {
			waits = waits[:requests-1]
		}
		for _, w := range waits {
			if w.most.value > min(longestDrawn, b.attempts.latest())-span {
				return span
			}
			span += w.most.value
		}
	}
	return span
}

func (b *behavior) mostAttempts() int {
	if b.attempts.certainty == exact {
		return b.attempts.value
	}
	return math.MaxInt
}

// arrivals counts the retries in each slot, drawing each wait from between least(w) and
// its longest. It leaves out the slots in which some client's waits are no longer known,
// as a retry that goes on would there seem to die down.
func (h *herd) arrivals(b *behavior, least func(wait) time.Duration) (counts []int, cut bool) {
	random := rand.New(rand.NewPCG(1, 2)) // fixed, so that the page is reproducible
	requests, end := b.nestedAttempts().value, h.slot*mostSlots
	counts = make([]int, mostSlots)

	// client returns how many slots have all of one client's retries.
	client := func() (complete int, goesOn bool) {
		var now time.Duration
		for i := 0; i*requests < requestsFollowed; i++ {
			for j, w := range b.gap(i).between(requests) {
				switch last := j == requests-1; {
				case last && i == b.mostAttempts()-1:
					return mostSlots, false
				case last && i >= len(b.gaps) && b.rest != repeated:
					return int(now/h.slot) + 1, true
				}
				length := least(w) + time.Duration(random.Uint64N(uint64(w.most.value-least(w))+1))
				if length > b.attempts.latest()-now {
					return mostSlots, false
				}
				if length >= end-now {
					return mostSlots, true
				}
				now += length
				counts[now/h.slot]++
			}
		}
		return int(now / h.slot), true
	}

	shown := mostSlots
	for range herdSize {
		complete, goesOn := client()
		shown, cut = min(shown, complete), cut || goesOn
	}
	return counts[:shown], cut
}

// slotFor returns the shortest round length of which the slots outlast span.
func slotFor(span time.Duration) time.Duration {
	const ms, s, m, h = time.Millisecond, time.Second, time.Minute, time.Hour
	for _, slot := range []time.Duration{
		ms, 2 * ms, 5 * ms, 10 * ms, 20 * ms, 25 * ms, 50 * ms, 60 * ms, 100 * ms, 150 * ms, 200 * ms, 300 * ms, 500 * ms,
		s, 2 * s, 3 * s, 5 * s, 10 * s, 15 * s, 30 * s, m, 2 * m, 3 * m, 5 * m, 10 * m, 15 * m, 30 * m,
	} {
		if span < slot*mostSlots {
			return slot
		}
	}
	return (span / mostSlots).Truncate(h) + h
}
