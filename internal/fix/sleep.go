package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
)

// ContextSleep makes each time.Sleep of the site end with the context (ctxsleep).
func ContextSleep(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix {
	var sleeps []retry.Place
	for _, path := range evidence.Paths(site) {
		for _, w := range slices.Concat(evidence.Waits(path), path.Schedule.Final) {
			if w.Kind == retry.Sleep && !w.Inner && !slices.Contains(sleeps, w.Place) {
				sleeps = append(sleeps, w.Place)
			}
		}
	}
	return suggest(pass, site.Pos, "End the sleep with the context", func(e *editor) bool {
		return all(sleeps, func(sleep retry.Place) bool {
			call, ok := e.at(sleep.At)
			return ok && e.callee(call.Node()) == "time.Sleep" && e.selectOnContext(site, call)
		})
	})
}

// selectOnContext builds a select around a call of time.Sleep, and leaves the
// duration where it is for other fixes to edit.
func (e *editor) selectOnContext(site *retry.Site, call inspector.Cursor) bool {
	stmt := call.Parent()
	if !is[*ast.ExprStmt](stmt) || !inList(stmt) && stmt.ParentEdgeKind() != edge.LabeledStmt_Stmt {
		return false
	}
	// A return from a callback or another closure would not end the retrying.
	fn, ok := function(call)
	if !ok || !holds(fn.Node(), site.Pos) || e.cleansUpByHand(site, fn, stmt) {
		return false
	}
	pos := call.Node().Pos()
	ctx, ok := e.context(site, fn, pos)
	if !ok {
		return false
	}
	results, ok := e.otherResults(fn, pos)
	if !ok {
		return false
	}
	after, ok := e.qualified("time", "After", pos)
	if !ok {
		return false
	}
	e.replace(pos, call.Node().(*ast.CallExpr).Lparen, e.lines(pos,
		"select {",
		"case <-"+ctx+".Done():",
		"\treturn "+strings.Join(append(results, ctx+".Err()"), ", "),
		"case <-"+after,
	))
	end := e.after(stmt.Node())
	e.edit(call.Node().End()-1, end, e.lines(pos, "):"+e.text(call.Node().End(), end), "}"))
	return true
}

// context returns the expression for the one context that lasts as long as
// the site and can be named at pos.
func (e *editor) context(site *retry.Site, fn inspector.Cursor, pos token.Pos) (string, bool) {
	decl := declaration(fn)
	var contexts, requests, used []*types.Var
	for c := range decl.Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		if v := e.local(id); v != nil && id.Pos() >= site.Pos && id.Pos() < site.End && e.info.Uses[id] != nil &&
			e.callee(parenthesized(c).Parent().Node()) != "context.WithoutCancel" {
			used = append(used, v)
		}
		v, ok := e.info.Defs[id].(*types.Var)
		if !ok || e.lookup(id.Name, pos) != v || !e.lasts(site, decl, v) {
			continue
		}
		if isNamed(v.Type(), "context", "Context") {
			contexts = append(contexts, v)
		} else if p, ok := v.Type().(*types.Pointer); ok && isNamed(p.Elem(), "net/http", "Request") {
			requests = append(requests, v)
		}
	}
	candidates, suffix := contexts, ""
	if len(contexts) == 0 {
		candidates, suffix = requests, ".Context()"
	}
	// The site's own choice settles it, and to detach from a context is not to
	// choose it. A local that it does not use may have been cancelled long ago.
	chosen := slices.DeleteFunc(slices.Clone(candidates), func(v *types.Var) bool { return !slices.Contains(used, v) })
	if len(chosen) == 0 && !e.detaches(decl) {
		chosen = slices.DeleteFunc(candidates, func(v *types.Var) bool { return v.Kind() != types.ParamVar })
	}
	if len(chosen) != 1 || e.mayBeNil(decl, chosen[0]) {
		return "", false
	}
	return chosen[0].Name() + suffix, true
}

// lasts reports whether v is one value throughout the site. A context that is
// made for each attempt has often ended by the time of the sleep.
func (e *editor) lasts(site *retry.Site, decl inspector.Cursor, v *types.Var) bool {
	return !slices.ContainsFunc(e.writes(decl, v), func(w write) bool {
		if assign, ok := w.node.(*ast.AssignStmt); ok && !slices.ContainsFunc(assign.Lhs, func(x ast.Expr) bool { return e.local(x) == v }) {
			return false // it sets a field, such as a request's body
		}
		return site.Pos <= w.node.Pos() && w.node.Pos() < site.End
	})
}

// detaches reports whether the code takes care to outlive its caller's context.
func (e *editor) detaches(code inspector.Cursor) bool {
	for c := range code.Preorder((*ast.CallExpr)(nil)) {
		if name := e.callee(c.Node()); name == "context.Background" || name == "context.WithoutCancel" {
			return true
		}
	}
	return false
}

// mayBeNil reports whether the code compares v, and never gives it a value.
func (e *editor) mayBeNil(code inspector.Cursor, v *types.Var) bool {
	return len(e.writes(code, v)) == 0 && slices.ContainsFunc(e.occurrences(code, v), func(id inspector.Cursor) bool {
		return is[*ast.BinaryExpr](id.Parent())
	})
}
