package inventory

import (
	"cmp"
	"math"
	"time"
)

// A certainty says how much is known of an amount. The higher, the worse.
type certainty uint8

const (
	exact          certainty = iota
	unknown                  // it depends on a setting, or on code out of sight
	byServer                 // it derives from the server's advice
	byDeadline               // only the clock ends the retrying
	byCancellation           // only a context or a stop signal does
	unbounded                // nothing does
)

type quantity interface{ int | time.Duration }

// An amount is a count or a length of time, or the reason why there is none.
type amount[T quantity] struct {
	certainty certainty
	value     T             // if exact
	dependsOn string        // the name of a setting or a header, if any
	deadline  time.Duration // if byDeadline and a constant
}

type (
	count    = amount[int]
	duration = amount[time.Duration]
)

// worse returns the worse case of two.
func (a amount[T]) worse(b amount[T]) amount[T] {
	order := cmp.Or(
		cmp.Compare(a.certainty, b.certainty),
		cmp.Compare(a.value, b.value),
		cmp.Compare(a.latest(), b.latest()),
		cmp.Compare(min(len(a.dependsOn), 1), min(len(b.dependsOn), 1)), // a name tells more than none
	)
	if order < 0 {
		return b
	}
	return a
}

// latest returns the deadline, taking an unknown one for the latest of all.
func (a amount[T]) latest() time.Duration { return cmp.Or(a.deadline, math.MaxInt64) }

// product multiplies the attempts of an outer and an inner site.
func product(outer, inner count) count {
	switch {
	case outer.certainty != exact || inner.certainty != exact:
		return outer.worse(inner)
	case outer.value > math.MaxInt/inner.value:
		return count{certainty: unbounded}
	}
	return count{value: outer.value * inner.value}
}

// plus adds n times a wait to a total. What a Duration cannot hold is for ever.
func plus(total duration, n int, wait duration) duration {
	switch {
	case n == 0:
		return total
	case total.certainty != exact || wait.certainty != exact:
		return total.worse(wait)
	case wait.value >= (math.MaxInt64-total.value)/time.Duration(n):
		return duration{certainty: unbounded}
	}
	return duration{value: total.value + time.Duration(n)*wait.value}
}
