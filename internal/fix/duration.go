package fix

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/retry"
)

// duration returns the one expression that says how long a wait lasts.
func (e *editor) duration(wait retry.Wait) (inspector.Cursor, bool) {
	c, ok := e.at(wait.Place.Pos)
	if !ok || !wait.Timed() {
		return c, false
	}
	d, ok := e.length(c)
	if !ok || !wait.Place.InHelper() {
		return d, ok
	}

	// A call such as sleep(ctx, d), whose callee does no more with d than wait.
	c, call, ok := e.callAt(wait.Place.At)
	if !ok {
		return c, false
	}
	callee, param := typeutil.StaticCallee(e.info, call), e.local(d.Node().(ast.Expr))
	if callee == nil || callee.Signature().Params().Len() != len(call.Args) {
		return c, false
	}
	i := slices.Index(slices.Collect(callee.Signature().Params().Variables()), param)
	if i < 0 || len(e.writes(declaration(d), param)) > 0 {
		return c, false
	}
	return c.Child(call.Args[i]), all(e.reads(d, param), func(read inspector.Cursor) bool { return read == d || e.onlyWaitedFor(read) })
}

// length returns the duration that decides how long c blocks.
func (e *editor) length(c inspector.Cursor) (inspector.Cursor, bool) {
	switch n := c.Node().(type) {
	case *ast.CallExpr: // time.Sleep, time.After, time.NewTimer, or a clock's method
		return e.durationArgument(c)
	case *ast.UnaryExpr:
		return e.length(c.Child(n.X))
	case *ast.SelectorExpr:
		if n.Sel.Name == "C" {
			return e.length(c.Child(n.X))
		}
	case *ast.Ident:
		if timer := e.local(n); timer != nil {
			return e.timerSetting(c, timer)
		}
	}
	return c, false
}

// timerSetting returns the only duration, constants aside, with which a timer
// or its channel is made or reset.
func (e *editor) timerSetting(near inspector.Cursor, timer *types.Var) (inspector.Cursor, bool) {
	var settings []inspector.Cursor
	for call := range declaration(near).Preorder((*ast.CallExpr)(nil)) {
		method, ok := call.Node().(*ast.CallExpr).Fun.(*ast.SelectorExpr)
		resets := ok && method.Sel.Name == "Reset" && e.local(method.X) == timer
		if d, ok := e.durationArgument(call); ok && e.varies(d) && (resets || e.receiver(call) == timer) {
			settings = append(settings, d)
		}
	}
	if len(settings) != 1 {
		return near, false
	}
	return settings[0], true
}

// durationArgument returns the first argument of a call that is a duration.
func (e *editor) durationArgument(call inspector.Cursor) (inspector.Cursor, bool) {
	i := slices.IndexFunc(call.Node().(*ast.CallExpr).Args, e.isDuration)
	if i < 0 {
		return call, false
	}
	return call.ChildAt(edge.CallExpr_Args, i), true
}

func (e *editor) varies(x inspector.Cursor) bool { return !e.isConstant(x.Node().(ast.Expr)) }
