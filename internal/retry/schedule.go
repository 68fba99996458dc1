package retry

import (
	"time"

	"github.com/retrylint/retrylint/internal/trace"
)

// A Schedule is the waiting on a path.
type Schedule struct {
	// Gaps[i] holds the waits between attempts i+1 and i+2, for as many
	// attempts as were followed. Complete means that those were all.
	Gaps     []Gap
	Complete bool

	// Steady means that every later gap is like the last of Gaps.
	Steady bool

	// Final holds the waits after the last attempt, before the site gives up.
	Final Gap

	Growth Growth

	// Polls means that these growing waits are also the pace at which the site
	// asks whether something is done.
	Polls bool

	// Capped means that something may keep a growing wait from growing.
	Capped bool
}

// A Growth is the way in which waits change from one attempt to the next.
type Growth uint8

const (
	UnknownGrowth Growth = iota
	Constant
	Polynomial // linear, quadratic, or a table that rises slowly
	Exponential
)

// A Gap is the waits between two attempts. They add up.
type Gap []Wait

// A Wait is something that blocks for a while.
type Wait struct {
	Kind  trace.WaitKind
	Place Place
	Span  Span

	// Chosen is where its length is settled: Place, or the call of a helper
	// that waits for as long as it is told.
	Chosen Place

	Random  bool // a random value reaches it, or may
	Drawn   bool // a random value is seen to reach it
	Advised bool // it derives from the server's answer
	Inner   bool // it belongs to a site further down
}

// Timed reports whether a clock ends the wait, as opposed to an event or unseen code.
func (w Wait) Timed() bool { return w.Kind.Timed() }

// A Span is a length of time.
type Span struct {
	// Known means that the length lies between Min and Max, which differ
	// only by jitter. Otherwise both are zero.
	Known    bool
	Min, Max time.Duration

	// Setting names a value that an unknown length depends on, if any.
	Setting string
}

// shortestWait is the least that spares a server anything.
const shortestWait = 100 * time.Microsecond

// Total adds up the waits of the gap.
func (g Gap) Total() Span {
	total := Span{Known: true}
	for _, w := range g {
		if !w.Span.Known {
			return Span{Setting: w.Span.Setting}
		}
		// A negative wait returns at once; a sum that overflows is for ever.
		total.Min = saturatedSum(total.Min, max(w.Span.Min, 0))
		total.Max = saturatedSum(total.Max, max(w.Span.Max, 0))
	}
	return total
}

func saturatedSum(a, b time.Duration) time.Duration {
	const longest = 1<<63 - 1
	return a + min(b, longest-a)
}

// Immediate reports whether the gap provably holds no wait worth the name.
func (g Gap) Immediate() bool {
	total := g.Total()
	return total.Known && total.Max < shortestWait
}

// A Slip is a mistake in the arithmetic behind a wait.
type Slip struct {
	Kind  trace.SlipKind
	Place Place // the faulty expression for Xor, TwoUnits, Truncated and EmptyRange; else the wait

	// Origin is where the arithmetic goes wrong, if one expression does.
	Origin *trace.Slip

	Attempt int           // for Overflow: the first attempt after which the wait is wrong, if that is known
	Value   time.Duration // for Overflow and TwoUnits: the wait that results

	Path *Path // on which it shows, if the code is a retry
}
