package inventory

import (
	"math/rand/v2"
	"time"
)

const (
	herdSize = 100

	// A picture follows a call for this many attempts at most, or requests
	// where sites are nested, so that the early ones stay visible.
	attemptsDrawn = 12
	requestsDrawn = 250

	slots = 60
)

// A herd is the retries of herdSize clients that fail at the same instant.
type herd struct {
	attempts int  // of each client
	cut      bool // there are, or may be, more
	slot     time.Duration

	// Retries in each slot of time, with the site's own waits and with each
	// one drawn from between zero and its longest.
	asWritten, fullJitter [slots]int
}

// herdOf simulates a policy. It returns nil if the waits are not known.
func herdOf(b *behavior) *herd {
	nested := b.nestedAttempts()
	if !b.waitsKnown() || nested.certainty != exact {
		return nil
	}
	h := &herd{attempts: 1}
	limit := attemptsDrawn
	switch {
	case b.rest != repeated:
		limit = min(limit, len(b.gaps)+1)
	case b.attempts.certainty == exact:
		limit = min(limit, b.attempts.value)
	}

	// Longer than this, a sum of waits could overflow; nobody waits for it.
	const longest = 365 * 24 * time.Hour
	horizon := longest
	if b.attempts.deadline > 0 {
		horizon = min(horizon, b.attempts.deadline)
	}
	requests := min(nested.value, requestsDrawn)
	var waits []wait
	var span time.Duration
	for i := 0; ; i++ {
		g := b.gap(i)
		if g.inner().most.value > longest {
			return nil
		}
		between := g.between(requests)
		waits = append(waits, between[:requests-1]...)
		if h.attempts == limit || len(waits)+requests > requestsDrawn || g.total().most.value > horizon-span {
			break
		}
		waits = append(waits, between[requests-1])
		span += g.total().most.value
		h.attempts++
	}
	if len(waits) == 0 || nested.value > requestsDrawn {
		return nil
	}
	h.cut = b.attempts != count{value: h.attempts}

	span = 0
	for _, w := range waits {
		span += w.most.value
	}
	h.slot = slotFor(span)
	h.asWritten = h.arrivals(waits, func(w wait) time.Duration { return w.least })
	h.fullJitter = h.arrivals(waits, func(wait) time.Duration { return 0 })
	return h
}

// arrivals draws each wait from between least(w) and its longest.
func (h *herd) arrivals(waits []wait, least func(wait) time.Duration) (counts [slots]int) {
	random := rand.New(rand.NewPCG(1, 2)) // fixed, so that the page is reproducible
	for range herdSize {
		var now time.Duration
		for _, w := range waits {
			now += least(w) + time.Duration(random.Int64N(int64(w.most.value-least(w))+1))
			counts[now/h.slot]++
		}
	}
	return counts
}

// slotFor returns the shortest round length of which the slots outlast span.
func slotFor(span time.Duration) time.Duration {
	const ms, s, m, h = time.Millisecond, time.Second, time.Minute, time.Hour
	for _, slot := range []time.Duration{
		ms, 2 * ms, 5 * ms, 10 * ms, 20 * ms, 25 * ms, 50 * ms, 60 * ms, 100 * ms, 150 * ms, 200 * ms, 300 * ms, 500 * ms,
		s, 2 * s, 3 * s, 5 * s, 10 * s, 15 * s, 30 * s, m, 2 * m, 3 * m, 5 * m, 10 * m, 15 * m, 30 * m,
	} {
		if span < slot*slots {
			return slot
		}
	}
	return (span / slots).Truncate(h) + h
}
