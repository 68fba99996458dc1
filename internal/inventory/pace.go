package inventory

import (
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/inventory/quota"
	"github.com/retrylint/retrylint/internal/retry"
)

// mostNested bounds the nested attempts that are laid out one by one.
const mostNested = 10_000

// between returns the waits between the n requests of one attempt, and then
// the wait before the next attempt.
func (g gap) between(n int) []wait {
	waits := make([]wait, n)
	for i, w := range g.nested {
		if len(g.nested) >= n {
			// Some nested site waits after its last attempt too.
			i = i * n / len(g.nested)
		} else {
			// Some nested site does not wait.
			i = (i+1)*n/(len(g.nested)+1) - 1
		}
		waits[i] = waits[i].then(w)
	}
	waits[n-1] = waits[n-1].then(g.own)
	return waits
}

// A verdict says whether retries fit a quota. The higher, the worse.
type verdict uint8

const (
	noVerdict verdict = iota // there is no quota, or no server
	within
	undecided // it depends on something unknown
	mayExceed // it depends on the jitter
	exceeds
)

func (v verdict) String() string {
	return [...]string{"", "within", "unknown", "may exceed", "exceeds"}[v]
}

// against judges the retries of clients that all fail at the same instant.
func (p *policy) against(q quota.Quota) verdict {
	if !p.remote {
		return noVerdict
	}
	if slices.ContainsFunc(p.gaps, func(g gap) bool { return g.own.most.certainty == byServer }) {
		return within // the server sets the pace
	}
	if !q.Refuses(p.fastestPace()) {
		return within
	}
	slowest := p.slowestPace()
	jittered := slices.ContainsFunc(p.gaps, func(g gap) bool { return g.total().jittered() })
	switch {
	case q.MustRefuse(slowest), !jittered && q.Refuses(slowest):
		return exceeds
	case jittered && p.waitsKnown() && q.Refuses(p.pace(shortest, false)):
		return mayExceed
	}
	return undecided
}

func shortest(w wait) float64 { return w.least.Seconds() }

func longest(w wait) float64 {
	if w.most.certainty != exact {
		return math.Inf(1)
	}
	return w.most.value.Seconds()
}

// fastestPace is the most that the behavior may send.
func (b *behavior) fastestPace() quota.Pace {
	if n := b.nestedAttempts(); n.certainty != exact || n.value > mostNested {
		return quota.Pace{Cycle: []float64{0}, Repeats: math.Inf(1)}
	}
	return b.pace(shortest, true)
}

// slowestPace is the least that the behavior sends.
func (b *behavior) slowestPace() quota.Pace { return b.pace(longest, false) }

// pace lays out the requests of one call, with waits of the given length.
// Attempts that may or may not be made are included if doubtful is set.
func (b *behavior) pace(length func(wait) float64, doubtful bool) quota.Pace {
	retries, timeLeft := math.Inf(1), math.Inf(1)
	switch n := b.attempts; {
	case n.certainty == exact:
		retries = float64(n.value - 1)
	case n.deadline > 0:
		timeLeft = n.deadline.Seconds()
	case n.certainty < byCancellation && !doubtful:
		retries = 0
	}

	// attempt returns the wait before each request of the attempt that follows g.
	requests := min(max(b.nestedAttempts().value, 1), mostNested)
	attempt := func(g gap) (waits []float64, total float64) {
		between := g.between(requests)
		for _, w := range slices.Concat(between[requests-1:], between[:requests-1]) {
			waits = append(waits, length(w))
			total += length(w)
		}
		return waits, total
	}

	first, _ := attempt(b.gap(0))
	pace := quota.Pace{Head: first[1:]}
	for _, g := range b.gaps {
		waits, total := attempt(g)
		if retries == 0 || total > timeLeft {
			return pace
		}
		pace.Head = append(pace.Head, waits...)
		retries--
		if !math.IsInf(timeLeft, 1) {
			timeLeft -= total
		}
	}

	// Unseen gaps may be empty, unless waits are known not to shrink.
	var later gap
	switch {
	case b.rest == noMore, b.rest == unseen && !doubtful:
		return pace
	case b.rest == repeated, b.growth != retry.UnknownGrowth:
		later = b.gap(len(b.gaps))
	}
	cycle, total := attempt(later)
	pace.Cycle, pace.Repeats = cycle, retries
	if fit := math.Floor(timeLeft / total); fit < retries {
		pace.Repeats = fit
	}
	return pace
}

// gap returns the gap after attempt i+1, or the last one that is listed.
func (b *behavior) gap(i int) gap {
	if len(b.gaps) == 0 {
		return gap{nested: b.final.nested}
	}
	return b.gaps[min(i, len(b.gaps)-1)]
}
