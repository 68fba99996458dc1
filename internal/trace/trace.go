// Package trace holds what running a site on paper yields, as plain data: for
// each operation and each way in which it can turn out, the events from one
// attempt to the next. It draws no conclusions.
package trace

import (
	"go/token"
	"slices"
	"time"
)

// A Site is code that may run an operation again.
type Site struct {
	Form Form

	// Pos and End enclose the loop or the call, or the function for a goto and a recursion.
	Pos, End token.Pos
	Func     string    // the enclosing declaration: "Dial" or "Client.Do"
	Start    *Location // of the site
	Loop     *Location // of the code that repeats, which for a call is further down

	// Library is the import path of another module's package that does the repeating.
	Library string

	// Wired means that the site is another package's, as the call at Pos sets it up.
	Wired bool

	// Ignored are the rules that a directive silences where a wired site is written.
	Ignored []string

	// Via are the calls by which a request gets from this site to its helper.
	Via []token.Pos

	// Helper is the site that this one calls or wires up, as it runs with any arguments.
	Helper *Site

	Operations []*Operation

	// Exported means that other modules can call it.
	Exported bool

	// Claimed means that its own package sends a POST with no key through it.
	Claimed bool

	// Yields means that its function is an iterator. MarksErrors means that it has
	// a library that is out of sight wrap errors, which tells that whether to go on.
	Yields, MarksErrors bool

	// Slips are the mistakes in the waits of code that need not be a retry at all.
	Slips []Slip

	// Unjudged says why the analysis gave up, and Skipped why it saw no need to
	// try anything, or to try all.
	Unjudged, Skipped string
}

// Repeats reports whether the site repeats a failure in a way that passes the test.
func (s *Site) Repeats(test func(*Operation, *Trace) bool) bool {
	return slices.ContainsFunc(s.Operations, func(op *Operation) bool {
		return slices.ContainsFunc(op.Failures, func(t *Trial) bool { return t.Real.Repeats() && test(op, t.Real) })
	})
}

// RepeatsAny reports whether the site repeats any failure.
func (s *Site) RepeatsAny() bool { return s.Repeats(func(*Operation, *Trace) bool { return true }) }

// RelaysRequests reports whether the site repeats requests of whatever method it is handed.
func (s *Site) RelaysRequests() bool {
	return s.Repeats(func(_ *Operation, t *Trace) bool {
		r := t.Attempts[0].Request
		return r != nil && !r.Stream && (r.Method == "" || r.AnyMethod)
	})
}

// A Form is the way in which a site is written.
type Form uint8

const (
	ForLoop     Form = iota // any for statement but a range over a function
	Iterator                // a range over a function
	Goto                    // a backward goto
	Recursion               // a function that calls itself, at once or later
	Callback                // a call that hands the operation to a retry helper
	ClientSetup             // the making of a retrying HTTP client; has the faults of its settings
	ClientSend              // a request sent on a retrying HTTP client; has the faults of the request
	Through                 // a request handed to a retry loop of the project; has the faults of the request
)

func (f Form) String() string {
	return [...]string{"for", "iterator", "goto", "recursion", "callback", "client", "request", "helper"}[f]
}

// OwnsPolicy reports whether a site of this form chooses its waits, bounds
// and statuses, and not just the request.
func (f Form) OwnsPolicy() bool { return f != ClientSend && f != Through }

// IsCall reports whether the site is a call of code that repeats.
func (f Form) IsCall() bool { return f >= Callback }

// An Operation is a call that can fail, with the trials of it.
type Operation struct {
	Name  string // as the source has it: "net.Dial", "Chat.Completions.New", "fn"
	At    *Location
	Reach Reach

	HTTP      bool // it yields the response itself, and not an SDK's error
	Handshake bool // its second result is a response, which comes with an error too
	Hook      bool // it is a function value that is out of sight
	Callback  bool // that value is a parameter of the site's function
	TakesData bool // it is handed a struct or a slice
	TakesFunc bool // it is handed a function, as a transaction is
	TakesNext bool // it takes the next item off a stream that is out of sight
	TimesOut  bool // it is given a timeout, and tells only whether it was answered in time
	Judges    bool // one of its results says whether to run it again
	PerItem   bool // each round runs it for each of some items

	// Rejects means that the site's callback makes an error of what a good answer says.
	Rejects bool

	// StatusOnly means that nothing of its response is used but the status.
	StatusOnly bool

	// TriedBefore means that the same call is written out ahead of the loop.
	TriedBefore bool

	// Idempotent means that it is reached through a //retrylint:idempotent, and
	// ExpectsConflict that the site's function deals with status 409.
	Idempotent, ExpectsConflict bool

	// NamesCancellation means that the site's loop mentions context.Canceled.
	NamesCancellation bool

	// Context is the end of the context that it is given, which is Nil if that never
	// ends. It is nil if there is no context.
	Context *Value

	// Deadline is where the site's loop uses a context with a deadline that was set ahead of it, or nil.
	Deadline *Location

	// CallerTimesOut means that Context is a parameter, which a caller in the package
	// gives a timeout.
	CallerTimesOut bool

	// OpensBody means that its response comes with a body that the site must close.
	OpensBody bool

	// SDK describes the retries that its library makes out of sight, or is nil.
	SDK *BuiltIn

	// Opaque means that its workings are out of sight, and may make attempts of their own.
	Opaque bool

	Success  *Trial
	Failures []*Trial

	// Untried are the variants of its error for which there was no room.
	Untried []Outcome

	// Cancelled is a run in which every context ends once the first attempt has
	// begun. It is nil if no context bears on the site, or no failure repeats.
	Cancelled *Trace
}

// A Reach tells whether an operation puts load on a server.
type Reach uint8

const (
	Local   Reach = iota
	Assumed       // it is out of sight, and its types do not show it to be local
	Remote
)

// A BuiltIn is the retrying of an SDK, as the project sets it up.
type BuiltIn struct {
	Path     string // of the package that is called
	Attempts int    // 0 if they are unknown or unbounded
	Default  bool   // nothing in sight changes them
	Unknown  bool   // something does, in a way that may switch them off
}

// A Trial is the runs of a site under one outcome of its operation.
type Trial struct {
	Outcome
	Parent *Trial // the same outcome without its last condition

	// Real has the true counters. In Free, tests of counters go both ways, which
	// shows what ends the retrying and how the waits would grow. They are one
	// trace if no counter matters.
	Real, Free *Trace

	// Dated has a date in Retry-After. It is nil unless a wait derives from a number there.
	Dated *Trace
}

// An Outcome is what happens to the operation, in every attempt alike.
type Outcome struct {
	Succeeds bool

	// Statuses are those of the answer, and empty for an error. No test tells them apart.
	Statuses []int

	// The failure meets these conditions, and no other that the code tests for.
	Conditions []Condition
}

// A Condition is something that the code tests a failure for: it is a timeout,
// its code is 429.
type Condition struct {
	At    *Location
	Label string // the error, the text or the predicate that is tested for
	Class Class

	// Code is the number that the failure carries, if Coded. Exact means that the test
	// names this very number, and Listed that it does so in a list or a map.
	Code                 int
	Coded, Exact, Listed bool
	GRPC                 string // the name of the code, if it is gRPC's

	Hook    bool // a function that callers can set decides
	Own     bool // the project declares the error
	Context bool // it is a context's error
	Phrase  bool // the error's text is searched
	Expiry  bool // the server says that time has run out
}

// A Class is a family of errors.
type Class uint8

const (
	AnyError    Class = iota
	Particular        // one sentinel or type that fits no class below
	Transient         // whatever a predicate calls temporary or retryable
	Timeout           // the operation's own timeout
	Unsent            // a failed dial: the server saw nothing
	Broken            // a connection that ended midway: the server may have acted
	Conflict          // a write conflict
	NotYet            // an empty or negative answer
	Stale             // a credential or a route that has run out
	Interrupted       // EINTR and short transfers
	Stopped           // cancellation or shutdown
)

// A Trace is one run of a site.
type Trace struct {
	Attempts []Attempt
	Exits    []Exit

	// Idle holds the events of the rounds that make no attempt.
	Idle []Event

	// Ended means that no further attempt is possible, and Steady that all further
	// rounds would be like the last.
	Ended, Steady bool
}

// Repeats reports whether there is a second attempt.
func (t *Trace) Repeats() bool { return t != nil && len(t.Attempts) > 1 }

// Last returns the last attempt.
func (t *Trace) Last() *Attempt { return &t.Attempts[len(t.Attempts)-1] }

// An Attempt is one run of the operation.
type Attempt struct {
	// Before are the events since the attempt before, or since the site began.
	Before []Event

	Change  Change
	Request *Request // nil if it sends none

	// Leaks means that the response of the attempt before is still open.
	Leaks bool
}

// An Exit is a way out of the site.
type Exit struct {
	After  int     // so many attempts
	Events []Event // since the last of them
	Cause  *Event  // the undecided test that led here, if one did
	Fatal  bool    // the goroutine ends

	// Returns are the ways in which the site's function then returns. They are
	// followed only where there is an error to lose or a response to miss. One that
	// could not be followed to its end has no place and no results.
	Returns []Return
}

// A Return is a return from the site's function.
type Return struct {
	At      *Location
	Events  []Event // since the site was left
	Results []Result

	// Fallible means that the last result is an error.
	Fallible bool
}

// A Result is a value that a function returns.
type Result struct {
	Value
	Zero    bool // it is the zero of its type
	Object  bool // it is a struct or a map, whose content is not kept
	Literal bool // the return statement writes it out
}

// A Refusal is a server's answer with status 429.
type Refusal struct {
	Pos, End token.Pos // the call that passes the 429

	// Headers may be set before the status is written.
	Headers []string

	// OpenHeaders means that headers of unknown names may be set as well.
	OpenHeaders bool

	// Busy means that it refuses because a channel is full: the limit is on
	// work in progress, and lifts at no known time.
	Busy bool

	// Late are the headers that are set after the status, and so never sent.
	Late []Event
}

// A SecondSend is a call that sends a body which an earlier send has used up.
type SecondSend struct {
	Pos    token.Pos
	Status int // with which the earlier one fails, or 0 for an error

	Closed  bool // the body is a file, which has been closed too
	Assumed bool // it is only assumed to reach a server
}

// A Misreading is a function that reads the seconds of the server's advice in a wrong unit.
type Misreading struct {
	Func   string
	Pos    token.Pos // where it reads the header
	Header string

	// Unit is what it takes a second for. It is zero if time.ParseDuration rejects the number.
	Unit time.Duration
}

// AdvisedWait is what the server asks for when it answers 429 or 503.
const AdvisedWait = 7 * time.Second

// Advises reports whether an answer with this status says when to come back.
func Advises(status int) bool { return status == 429 || status == 503 }
