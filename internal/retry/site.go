// Package retry describes retry sites as plain data. The explorer writes
// these descriptions; the rules and the inventory read nothing else.
package retry

import (
	"fmt"
	"go/token"
	"path"
)

// A Site is code that runs an operation again because it failed.
type Site struct {
	Form Form
	Kind Kind

	// Pos and End enclose the loop or the call, or the function for a goto
	// and a recursion.
	Pos, End token.Pos

	// Func names the enclosing declaration: "Dial" or "Client.Do".
	Func string

	// Library is the import path of the library that does the retrying, if any.
	Library string

	// Helper describes the project's retry helper that this site calls, as
	// it behaves with any arguments. A fault that it shares is the helper's.
	// Its positions are valid only if it is in the package under analysis.
	Helper *Site

	// Loop is what goes round, for a call that hands over a callback.
	Loop Place

	// Paths are the ways in which a failure goes round.
	Paths []*Path

	// Slips are mistakes in the arithmetic behind the waits.
	Slips []Slip

	// Unjudged says why the analysis gave up, in which case there are no paths.
	Unjudged string
}

// A Form is the way in which a site is written.
type Form uint8

const (
	ForLoop     Form = iota // any for statement but a range over a function
	Iterator                // a range over a function
	Goto                    // a backward goto
	Recursion               // a function that calls itself
	Callback                // a call that hands the operation to a retry helper
	ClientSetup             // the making of a retrying HTTP client; has the faults of its settings
	ClientSend              // a request sent on a retrying HTTP client; has the faults of the request
	Through                 // a request handed to another package's retry loop; has the faults of the request
)

func (f Form) String() string {
	return [...]string{"for", "iterator", "goto", "recursion", "callback", "client", "request", "helper"}[f]
}

// OwnsPolicy reports whether a site of this form chooses its waits, bounds
// and statuses, and not just the request.
func (f Form) OwnsPolicy() bool { return f != ClientSend && f != Through }

// A Kind tells what a site does when its operation succeeds.
type Kind uint8

const (
	Retry  Kind = iota // success leaves
	Loop               // success goes round too: a daemon, a reconnect, a poll
	Paging             // success goes round to the next part of finite work
	Other              // no retry at all; described only for its slips
)

func (k Kind) String() string { return [...]string{"retry", "loop", "paging", "other"}[k] }

// A Place is where something happens, seen from a site.
type Place struct {
	// At is inside the site: the thing itself, or the call that leads to it.
	// For a call it is the opening parenthesis, for a binary expression the
	// operator, and otherwise the start of the node.
	At token.Pos

	// Pos is the thing itself, if that is in the package under analysis.
	Pos token.Pos

	// File (a base name) and Line locate the thing itself in any package of
	// the project. They are zero inside a library.
	File string
	Line int

	// Package names the package of File, if that is not the one under analysis.
	Package string
}

// InHelper reports whether the thing is in project code outside the site.
func (p Place) InHelper() bool { return p.Line != 0 && p.Pos != p.At }

func (p Place) String() string { return fmt.Sprintf("%s:%d", path.Join(p.Package, p.File), p.Line) }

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
	Late []Header
}

// A Header is a header that a server sets.
type Header struct {
	Name  string
	Place Place
}
