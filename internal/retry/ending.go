package retry

import (
	"time"

	"github.com/retrylint/retrylint/internal/trace"
)

// Endings are the ways in which a site goes wrong as its retrying ends, or should end.
type Endings struct {
	Lost    []LostFailure
	Repeats []RepeatedSuccess
	Spent   []SpentContext
	NilUses []NilUse

	// Leaks are the paths on which a failed response is still open at the next attempt.
	Leaks []*Path

	Resends []Resend

	LastWaits []LastWait
}

// A LostFailure is a way of giving up that returns what success returns.
type LostFailure struct {
	Path   *Path
	Bound  BoundKind // that makes the site give up
	Return Place

	// Way leads from the last attempt to the return.
	Way trace.Return
}

// Occasion says when the failure is lost: "when the attempts run out".
func (l LostFailure) Occasion() string {
	switch l.Bound {
	case Deadline:
		return "when time runs out"
	case Cancellation:
		return "when the context ends"
	}
	return "when the attempts run out"
}

// A RepeatedSuccess is an operation that a loop runs again after it has succeeded,
// although the loop is built as a retry.
type RepeatedSuccess struct {
	// Path is what the site does while the operation keeps succeeding.
	Path *Path

	// Inverted means that a failure leaves. Otherwise it goes round too.
	Inverted bool
}

// A SpentContext is a path that goes on with a context that has ended.
type SpentContext struct {
	Path *Path
	Kind SpentKind

	Test  Place         // for Unheeded
	Waits time.Duration // that follow the end at least, for SharedTimeout and Lingers
}

// A SpentKind is a way of going on with a context that has ended.
type SpentKind uint8

const (
	Unheeded      SpentKind = iota // the site tests for the end, and does not leave
	SharedTimeout                  // one timeout serves all attempts, and its expiry is retried
	Endless                        // the context's error is retried for ever
	Lingers                        // it is retried through long waits
)

// A NilUse is a read of the nil response that comes with an error of the transport.
type NilUse struct {
	Path  *Path // any of the operation's: the error itself need not repeat
	Place Place

	// Afterwards means that it follows the site.
	Afterwards bool
}

// A Resend is an attempt that is written out within a round, and is made while the
// failed response of the one before is open.
type Resend struct {
	Path   *Path // any of the operation's: the status need not lead to another round
	Status int
	Place  Place
}

// A LastWait is a wait after which the site gives up.
type LastWait struct {
	Path *Path
	Wait Wait
}
