package trace

import (
	"go/token"
	"time"

	"github.com/retrylint/retrylint/internal/trace/origin"
)

// An Event is something that happens on a path. Where paths have met again, a
// trace has the events of all, and the waits of the one that waits most.
type Event struct {
	At    *Location
	Text  string
	Value Value

	Status StatusTest // of a Compare
	Count  int        // of an Inner; of a Try, 1 if its inputs are not those of the last in its round

	Kind Kind
	Ways Ways     // of a Branch
	Wait WaitKind // of a Wait

	// Maybe means that only some of the paths which have met have it.
	Maybe bool

	// Negated means that a Branch tests the opposite of the expression at its location.
	Negated bool

	// Guards means that a Branch is built like a limit, and that one of its ways
	// is sure to end the repeating.
	Guards bool

	// Inner means that it belongs to the operation's own workings.
	Inner bool
}

// A Kind is a kind of event.
type Kind uint8

const (
	Branch  Kind = iota // the test Value goes Ways
	Compare             // the status is compared
	Wait                // for Value
	Turn                // a continue, a goto or a recursive call starts the next round
	Try                 // the operation runs, on the inputs in Value
	Inner               // a loop further down has made Count attempts, or as many as the setting Text says
	Call                // Text, another remote operation, succeeds

	Unseen // Text is called, and its code is out of sight
	Log    // something is logged, counted or reported
	Write  // something is changed that outlasts the round
	Take   // a new item is taken up
	Pick   // another server or key is chosen

	ReadAdvice // the header Text is read
	MissAdvice // it is looked up by a name that cannot match
	Unparsed   // time.ParseDuration is given its bare number
	Scale      // Value, the advice, is set against a duration
	Clip       // a library's default, Value, cuts the advice short
	AskError   // code that is out of sight turns the failure into a duration
	CountDown  // a loop counts the seconds of the advice
	HandOn     // code that is out of sight gets the advice

	SetHeader // Text, on the reply that a server writes
	Refuse    // that reply gets status 429
	Grow      // a delay goes from Value.Min to Value.Max
	Outlet    // a call or a send may make up for the failure, or pass it on as the error Value
	Keep      // a successful round makes use of its answer or its number
	UseNil    // the field Text of a nil response is read
	Resend    // another call sends the request again while its failed response is open
	Assume    // Text is taken for granted
)

// Ways is a set of the outcomes of a test.
type Ways uint8

const (
	WhenFalse Ways = 1 << iota
	WhenTrue
	BothWays = WhenFalse | WhenTrue
)

// WayOf returns the set that holds one outcome.
func WayOf(truth bool) Ways {
	if truth {
		return WhenTrue
	}
	return WhenFalse
}

// A WaitKind is a means of waiting.
type WaitKind uint8

const (
	Sleep  WaitKind = iota // time.Sleep
	Timer                  // a timer, or a clock's method
	Tick                   // a ticker, whose time also runs during other waits
	Signal                 // a channel, a condition variable
	Opaque                 // code that is out of sight, and that may wait
)

// Timed reports whether a clock ends the wait.
func (k WaitKind) Timed() bool { return k == Sleep || k == Timer || k == Tick }

// A StatusTest is a comparison of a status with a constant.
type StatusTest struct {
	Op      token.Token // EQL, LSS, GTR, or QUO for a test of the hundred
	Against int
	Listed  bool // the constant is an entry of a list or a map
}

// Passes reports whether the test holds for a status.
func (s StatusTest) Passes(status int) bool {
	switch s.Op {
	case token.QUO:
		return status/100 == s.Against
	case token.LSS:
		return status < s.Against
	case token.GTR:
		return status > s.Against
	}
	return status == s.Against
}

// Names reports whether the test is for this very status.
func (s StatusTest) Names(status int) bool { return s.Op == token.EQL && s.Against == status }

// A Value is what a trace keeps of a value.
type Value struct {
	From  origin.Set
	Shape Shape

	// Known means that a number lies between Min and Max, or that a test is decided.
	// An unknown number has a guess there, which shows how it grows.
	Known    bool
	Min, Max float64

	// Distance tells of a test how far a counter is from its limit, or how long a deadline is.
	Distance *Value

	Name string // of the setting that it depends on
	ID   uint64 // two values of one site with the same ID are equal

	Slip *Slip  // a mistake in computing it
	Via  uint64 // the variable or the backoff object that it was read from
}

// A Shape tells what a Value is.
type Shape uint8

const (
	Other   Shape = iota
	Nil           // also no value at all
	Error         // that is not nil
	Number        // also a duration
	Test          // a boolean
	Limit         // a boolean that orders two numbers
	Verdict       // a boolean from a function that callers can set
	Done          // the end of a context, or a signal to stop
	Alarm         // a timer that was started before this round
	Fresh         // a timeout that starts anew in each round
)

// Duration converts a number of nanoseconds, saturating.
func Duration(ns float64) time.Duration {
	const longest = 1<<63 - 1
	if ns >= longest {
		return longest
	}
	return time.Duration(max(ns, -longest-1))
}

// A Slip is a mistake in arithmetic, which counts once it reaches a wait.
type Slip struct {
	Kind  SlipKind
	At    *Location
	Value time.Duration // that results, for TwoUnits and Overflow

	// Attempt is the least number for which a delay function overflows, if that is known.
	Attempt int

	// InDelay means that it lies in a delay function which a site calls, and Reported
	// that this is in another package, where the slip shows without the site.
	InDelay, Reported bool
}

// A SlipKind is a kind of mistake in arithmetic.
type SlipKind uint8

const (
	Xor         SlipKind = iota // 2 ^ attempt
	Overflow                    // the cap comes after the overflow
	Reset                       // the delay is set back in each round
	StuckAtZero                 // it starts at zero and is only multiplied
	EmptyRange                  // rand.Intn(0)
	TwoUnits                    // a duration times a duration
	Truncated                   // jitter that truncates to a constant
)

// A Change is the way in which the inputs of an attempt differ from those of the one before.
type Change struct {
	From    origin.Set // of the inputs that are new
	Some    bool       // there is a new input that is neither random nor the time
	Headers bool       // a header is new, such as a token
}

// A Request is what an attempt sends.
type Request struct {
	Method string // empty if it is unknown
	URL    string // with "…" for its unknown parts

	// AnyMethod means that the request is made up, for a RoundTripper that is sent every method.
	AnyMethod bool

	// Stream means that it is no HTTP request, but a reader handed to the operation.
	Stream bool

	Fields      []Field
	OpenHeaders bool // the caller can add headers of unknown names

	// Drained means that an earlier attempt has used up its body; Closed, that
	// the body is a file which an earlier attempt has closed.
	Drained, Closed bool
}

// A Field is a header, a body field or a parameter.
type Field struct {
	Name   string
	Header bool
	Value  Value

	// Text is the value if it is Known. It may be a secret.
	Text string
	Made *Location // where a random value in it is drawn
}

// A Location is a position, with the calls that lead to it from the site's
// function. Within one site, equal locations are one pointer.
type Location struct {
	Package     string // its import path
	PackageName string // empty for the model that stands in for any library
	File        string // a base name
	Line        int
	Column      int
	Func        string
	Code        Code

	// Pos is valid in the package under analysis. For a call it is the opening
	// parenthesis, for a binary expression the operator, and otherwise the start of the node.
	Pos token.Pos

	Caller *Location

	// Own means that it is in the site's own code: its loop, its function or a closure in that.
	Own bool

	// Relays means that its function is handed a duration and computes none.
	Relays bool
}

// A Code tells whose code a location is in.
type Code uint8

const (
	Here    Code = iota // the package under analysis
	Project             // another package of the project
	Foreign             // another module
	Model               // the model of a library
)

// PartingFrom returns the outermost call on the way to l that does not also lead
// to other, or else l itself.
func (l *Location) PartingFrom(other *Location) *Location {
	for ; l.Caller != nil; l = l.Caller {
		for call := other.Caller; call != nil; call = call.Caller {
			if call == l.Caller {
				return l
			}
		}
	}
	return l
}

// InProject returns the location itself, or the project's call by which it is reached.
func (l *Location) InProject() *Location {
	for l.Code > Project && l.Caller != nil {
		l = l.Caller
	}
	return l
}

// OwnCall returns the call in the site's own code that leads to l, or nil if l is itself there.
func (l *Location) OwnCall() *Location {
	if l.Own {
		return nil
	}
	for l != nil && !l.Own {
		l = l.Caller
	}
	return l
}
