package retry

import (
	"go/token"
	"time"

	"github.com/retrylint/retrylint/internal/trace"
)

// A Path is what a site does while one operation keeps failing in one way.
//
// Where a setting or anything else unknown decides what happens, a path holds
// the kindest reading: it waits, or is bounded, if that is so for any value.
type Path struct {
	Op      Operation
	Failure Failure

	// Turn is where the path goes round: a continue, a goto or a recursive
	// call, and otherwise the site itself.
	Turn token.Pos

	Attempts Count
	Bounds   []Bound
	Schedule Schedule
	Advice   Advice

	// Corrective means that the path changes something, so that the next
	// attempt is a different one.
	Corrective bool

	// Rereads means that each attempt is built from a fresh answer of another
	// operation, as after a write conflict.
	Rereads bool

	// FailsOver means that within each attempt a helper tries again in another
	// way, as at the next server, and so counts on getting another answer.
	FailsOver bool

	// LooksUp means that another remote call comes between attempts, and its
	// answer can end the retrying.
	LooksUp bool

	// Cancelled means that this path is taken once a context has ended. Such
	// a path tells only whether the site still waits.
	Cancelled bool

	// Traced means that the failure is logged, counted or handed to a callback.
	Traced bool

	// Inner are the sites further down that retry the same failure,
	// outermost first.
	Inner []Inner

	// IdleLimit is a test that is built like a bound, and can never end the path.
	IdleLimit Place

	// ByDefault means that the path rests on a constant which callers could set otherwise.
	ByDefault bool

	// Trial is the evidence for all of the above.
	Trial *trace.Trial
}

// An Operation is the fallible call that a site repeats.
type Operation struct {
	Name   string // "POST /orders", "DB.Ping", "net.Dial", "fn"
	Place  Place
	Remote bool
	HTTP   bool // it yields the response itself, and not an SDK's error

	// Assumed means that it is out of sight, and only taken to be remote.
	Assumed bool

	// Callback means that it is a parameter of the site's function.
	Callback bool

	// Requests are the HTTP requests that it sends: the site's own, or those
	// that callers in the same package hand to it.
	Requests []Request

	// Probe means that it only asks if a server is up: a GET or HEAD of which
	// only the status is used, or a health check.
	Probe bool

	// Poll means that it is a GET which a retry helper also repeats while a good
	// answer says "not yet".
	Poll bool

	Trace *trace.Operation
}

// A Request is an HTTP request as it is sent in successive attempts.
type Request struct {
	// Method is empty when unknown.
	Method string

	// AnyMethod means that the site is a RoundTripper, which is sent every
	// method, and that this path is open to a POST.
	AnyMethod bool

	URL URL

	// Stream means that it is no HTTP request, but a reader handed to the operation.
	Stream bool

	// Fields are the headers, body fields and parameters, by their raw names.
	Fields []Field

	// OpenHeaders means that the caller can add headers of unknown names.
	OpenHeaders bool

	// Drained means that the second attempt sends a body that the first one
	// used up; Closed, that the body is a file which the first one closed.
	Drained, Closed bool

	// Caller is the call that hands the request to the site, if the site does
	// not make it itself.
	Caller token.Pos

	// ExpectsConflict means that the function which asks for it deals with
	// status 409, and so with a server that refuses a repeat.
	ExpectsConflict bool

	// Idempotent means that a function or call on the way to the request is
	// marked //retrylint:idempotent.
	Idempotent bool
}

// A Field is a named part of a request.
type Field struct {
	Name   string
	Header bool
	Fresh  bool  // it has a new value in each attempt
	Drawn  bool  // its value is random
	Made   Place // where a fresh value is drawn, if known

	// Constant means that Value is known. It may be a secret.
	Constant bool
	Value    string
}

// A Failure is the way in which an operation fails.
type Failure struct {
	Status int         // an HTTP status, or 0 for an error
	Code   string      // a gRPC code that the site names, such as "Unavailable"
	Class  trace.Class // what the tests on this path say of the error

	// Test is the comparison that lets the status or code through.
	Test Place

	// Named means that the test names this very status or code, and Own that
	// it stands in the site or is a setting of its client.
	Named, Own bool

	// Listed means that the name is an entry of a list or a map.
	Listed bool

	// Narrowed means that only some such failures go round: the path also
	// depends on a header, the body or the error's content.
	Narrowed bool

	// OwnError means that the path is for one error variable or type that the
	// project declares.
	OwnError bool

	// Unlikely means that the path is for an error with a text that net/http,
	// which is the operation, is not known to give.
	Unlikely bool

	// Sifted means that only some such failures leave, by the text of the error
	// or by whether there is a body.
	Sifted bool

	// Delegated means that a function which callers can set decides whether
	// the failure goes round.
	Delegated bool
}

// A Count is a number of attempts, the first included.
type Count struct {
	N       int    // 0 unless it is a constant
	Setting string // what it depends on, if that has a name
}

// A Bound is something that ends the retrying.
type Bound struct {
	Kind  BoundKind
	Limit Span  // of a deadline
	Place Place // of its test, if it has one
	Inner bool  // that test is part of the operation
}

// A BoundKind is a way of ending the retrying.
type BoundKind uint8

const (
	Counted      BoundKind = iota // a count, or another value that grows, is compared
	Deadline                      // the clock is compared
	Cancellation                  // a context, a stop channel, a stop flag
	Undecided                     // something that the analysis cannot see may end it
)

// Bounded reports whether the path has a bound of one of these kinds.
func (p *Path) Bounded(kinds ...BoundKind) bool {
	for _, b := range p.Bounds {
		for _, k := range kinds {
			if b.Kind == k {
				return true
			}
		}
	}
	return false
}

// An Inner is a retry site that runs within one attempt of another.
type Inner struct {
	Name     string // its function, or its library
	Place    Place
	Call     Place // Place, or for a library the project's call of it
	Attempts Count

	// BuiltIn is set if the retries are those of an SDK.
	BuiltIn *BuiltIn
}

// A BuiltIn describes the retries of an SDK.
type BuiltIn struct {
	Default bool   // nothing in sight changes them
	Obeys   bool   // they wait as long as a rate limit advises
	Off     string // how to switch them off
}

// Advice is what a path makes of the server's advice on when to come back.
// It is worked out for 429 and 503.
type Advice struct {
	Use    AdviceUse
	Header string // the header that is read
	Place  Place  // where it is read, or for Unparsed where it is parsed

	Cap time.Duration // for Clipped

	// Read is where it is read, and Reported means that this is in another package,
	// where the wrong unit shows without the site.
	Read     *trace.Location
	Reported bool
}

// An AdviceUse is a way of treating the server's advice.
type AdviceUse uint8

const (
	Unread         AdviceUse = iota
	Obeyed                   // a wait derives from it
	HandedOn                 // code that the analysis cannot see gets it
	Dropped                  // read, but no wait derives from it
	AsNanoseconds            // seconds are used as nanoseconds
	AsMilliseconds           // seconds are used as milliseconds
	Unparsed                 // given to time.ParseDuration with no unit
	DateWaitsZero            // seconds are obeyed; the date form waits zero
	DateBacksOff             // seconds are obeyed; the date form gets ordinary backoff
	EpochAsSeconds           // a reset time is used as a duration
	Misspelled               // the name that is looked up can never match
	Clipped                  // a library's default cap cuts the wait short
)
