// Package retry describes retry sites as plain data. Package classify draws
// them from traces; the rules and the inventory read nothing else.
package retry

import (
	"fmt"
	"go/token"
	"path"

	"github.com/retrylint/retrylint/internal/trace"
)

// A Site is code that runs an operation again because it failed.
type Site struct {
	Form trace.Form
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

	// Endings are the ways in which it goes wrong as the retrying ends, or should.
	Endings Endings

	// Unjudged says why the analysis gave up, in which case there are no paths.
	Unjudged string

	// Home is where the code of the site is, if that is in another package, and
	// the call at Pos only wires it up.
	Home Place

	// Reason says why nothing was tried, or not all. Dismissed are the trials
	// that showed no retry.
	Reason    string
	Dismissed []Dismissal

	// Trace is the evidence for all of the above.
	Trace *trace.Site
}

// A Dismissal says why a trial shows no retry.
type Dismissal struct {
	Op     *trace.Operation
	Trial  *trace.Trial
	Reason string
}

// A Kind tells what a site does when its operation succeeds.
type Kind uint8

const (
	Retry  Kind = iota // success leaves
	Loop               // success goes round too: a daemon, a reconnect, a consumer
	Paging             // success goes round to the next part of finite work
	Poll               // success goes round until the answer says "done"
	Other              // no retry at all; described only for its slips and repeated successes
)

func (k Kind) String() string { return [...]string{"retry", "loop", "paging", "poll", "other"}[k] }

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

	// Foreign means that File is in another module, which the project cannot change.
	Foreign bool
}

// PlaceOf returns where a location is, as seen from the site.
func (s *Site) PlaceOf(l *trace.Location) Place { return PlaceIn(s.Pos, s.End, l) }

// PlaceIn returns where a location is, as seen from the code between pos and end.
func PlaceIn(pos, end token.Pos, l *trace.Location) Place {
	if l == nil {
		return Place{}
	}
	p := Place{At: pos, Pos: l.Pos, Foreign: l.Code == trace.Foreign}
	if l.Code != trace.Model {
		if p.File, p.Line = l.File, l.Line; l.Code != trace.Here {
			p.Package = l.PackageName
		}
	}
	for ; l != nil; l = l.Caller {
		if pos <= l.Pos && l.Pos < end {
			p.At = l.Pos
			break
		}
	}
	return p
}

// InHelper reports whether the thing is in project code outside the site.
func (p Place) InHelper() bool { return p.Line != 0 && p.Pos != p.At }

func (p Place) String() string { return fmt.Sprintf("%s:%d", path.Join(p.Package, p.File), p.Line) }
