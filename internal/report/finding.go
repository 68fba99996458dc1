package report

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/retry"
)

// A Finding is a fault that a rule sees.
type Finding struct {
	// At is where the finding stands, inside its site. Zero means the site's
	// first line.
	At token.Pos

	// Problem gives the evidence and Remedy the way out. They are the two
	// halves of the message.
	Problem, Remedy string

	// Cause is what the finding is about, and CauseName says what that is:
	// "the wait". If it is in a helper, the message names its line, so that
	// findings with one place to fix look alike.
	Cause     retry.Place
	CauseName string

	// Mended tells whether findings with one cause are one piece of work.
	Mended Mending

	// Callers are the calls that hand the site a request with the fault.
	Callers []token.Pos

	// Fault tells apart the faults of one rule that need different repairs.
	Fault string

	// Strict means that the finding is reported under -strict alone.
	Strict bool

	// Fix, if set, makes the suggested fixes. It is called only for a finding
	// that is reported.
	Fix func(*analysis.Pass) []analysis.SuggestedFix

	site *retry.Site
}

// A Mending is where a fault whose cause is in a helper gets repaired.
type Mending uint8

const (
	AtEither Mending = iota // in the helper if a crowd of sites share the cause
	AtCause                 // in the helper
	AtSite                  // in each site, as a request's key or body is
)

// diagnostic renders the finding, which stands for others too.
func (f *Finding) diagnostic(pass *analysis.Pass, others []token.Pos) analysis.Diagnostic {
	var d analysis.Diagnostic
	d.Pos, d.End = extent(pass.Fset, FileOf(pass, f.At), f.At)
	relate := func(pos token.Pos, message string) {
		if file := FileOf(pass, pos); file != nil {
			pos, end := extent(pass.Fset, file, pos)
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: message})
		}
	}

	var notes []string
	if f.Cause.InHelper() {
		notes = append(notes, fmt.Sprintf("%s is at %s", f.CauseName, f.Cause))
		relate(f.Cause.Pos, f.CauseName+" is here")
	}
	for _, pos := range f.Callers {
		relate(pos, "such a request comes from here")
	}
	for _, pos := range others {
		relate(pos, "this call has the same fault")
	}
	switch n := len(others); {
	case n == 1:
		notes = append(notes, "1 more call in this package has the same fault")
	case n > 1:
		notes = append(notes, fmt.Sprintf("%d more calls in this package have the same fault", n))
	}

	problem := f.Problem
	if len(notes) > 0 {
		problem += " (" + strings.Join(notes, ", and ") + ")"
	}
	d.Message = oneLine(problem + "; " + f.Remedy)
	if f.Fix != nil {
		d.SuggestedFixes = f.Fix(pass)
	}
	return d
}

// oneLine keeps the URLs and names that a message quotes from breaking its
// line or steering a terminal.
func oneLine(message string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, message)
}

// extent widens the parenthesis of a call, or an operator, to as much of its
// expression as stands on that line, for an editor to underline.
func extent(fset *token.FileSet, file *ast.File, at token.Pos) (pos, end token.Pos) {
	tf := fset.File(at)
	onLine := func(p token.Pos) bool { return tf.PositionFor(p, false).Line == tf.PositionFor(at, false).Line }
	pos = at
	widen := func(n ast.Node) {
		if onLine(n.Pos()) {
			pos = n.Pos()
		}
		if onLine(n.End()) {
			end = n.End()
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if n.Lparen == at {
				if method, ok := n.Fun.(*ast.SelectorExpr); ok {
					pos = method.Sel.Pos()
				}
				widen(n)
			}
		case *ast.BinaryExpr:
			if n.OpPos == at {
				widen(n)
			}
		}
		return n != nil && n.Pos() <= at && at < n.End()
	})
	return pos, end
}
