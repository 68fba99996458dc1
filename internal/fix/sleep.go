package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// ContextSleep makes each time.Sleep of the site end with the context (ctxsleep).
//
// It is offered where
//   - the site is a loop at the top level of a function that returns an error;
//   - the operation is given the context, so that later attempts would fail anyway;
//   - the new return skips nothing but those attempts: see [exit];
//   - the function has a return for failure, whose other results can be reused.
func ContextSleep(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix {
	var sleeps, operations []token.Pos
	for _, path := range evidence.Paths(site) {
		operations = append(operations, path.Op.Place.At)
		for _, w := range slices.Concat(evidence.Waits(path), path.Schedule.Final) {
			if w.Kind == trace.Sleep && !w.Inner {
				sleeps = append(sleeps, w.Place.At)
			}
		}
	}
	if len(slices.Compact(operations)) != 1 {
		return nil
	}
	return suggest(pass, site.Pos, "End the sleep with the context", func(e *editor) bool {
		operation, _, ok := e.callAt(operations[0])
		return ok && all(sleeps, func(pos token.Pos) bool {
			sleep, call, ok := e.callAt(pos)
			return ok && e.callee(call) == "time.Sleep" && e.selectOnContext(sleep, operation)
		})
	})
}

// selectOnContext builds a select around a call of time.Sleep, and leaves the
// duration where it is for other fixes to edit.
func (e *editor) selectOnContext(sleep, operation inspector.Cursor) bool {
	x, ok := e.exitAt(sleep, operation)
	if !ok || !x.skipsNothing() {
		return false
	}
	call := sleep.Node().(*ast.CallExpr)
	pos := call.Pos()
	results, ok := x.otherResults()
	if !ok {
		return false
	}
	v, ctx := e.contextOf(operation, x.loop)
	if v == nil || e.lookup(v.Name(), pos) != v {
		return false
	}
	after, ok := e.qualified("time", "After", pos)
	e.replace(pos, call.Lparen, e.lines(pos,
		"select {",
		"case <-"+ctx+".Done():",
		"\treturn "+strings.Join(append(results, ctx+".Err()"), ", "),
		"case <-"+after,
	))
	end := e.after(call)
	e.edit(call.Rparen, end, e.lines(pos, "):"+e.text(call.End(), end), "}"))
	return ok
}

// contextOf returns the context that a call is given and that lasts as long as
// the loop: its variable, or nil, and how to write it. The call may get it
// through a request, or through a context that is made for one attempt.
func (e *editor) contextOf(call, loop inspector.Cursor) (*types.Var, string) {
	for _, arg := range call.Node().(*ast.CallExpr).Args {
		v := e.local(arg)
		if v == nil {
			continue
		}
		pointer, ok := v.Type().(*types.Pointer)
		isRequest := ok && isNamed(pointer.Elem(), "net/http", "Request")
		isContext := isNamed(v.Type(), "context", "Context")
		switch {
		case isContext && e.lasts(v, loop):
			return v, v.Name()
		case isRequest && e.lasts(v, loop) && v.Kind() == types.ParamVar:
			return v, v.Name() + ".Context()"
		case isContext || isRequest:
			if made, ok := e.definition(call, v); ok && e.calls(made.Node(), preparing) {
				return e.contextOf(made, loop)
			}
		}
	}
	return nil, ""
}

// lasts reports whether v is one value throughout the loop, and is never
// compared, as one that may be nil would be.
func (e *editor) lasts(v *types.Var, loop inspector.Cursor) bool {
	return e.private(loop, v) && len(e.writes(loop, v)) == 0 &&
		!slices.ContainsFunc(e.reads(loop, v), func(read inspector.Cursor) bool { return is[*ast.BinaryExpr](read.Parent()) })
}
