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

	"github.com/retrylint/retrylint/internal/retry"
)

// HeaderFirst sets a late Retry-After before the status is written (bare429).
func HeaderFirst(pass *analysis.Pass, refusal retry.Refusal) []analysis.SuggestedFix {
	var late []retry.Place
	for _, h := range refusal.Late {
		if strings.EqualFold(h.Name, "Retry-After") && !slices.Contains(late, h.Place) {
			late = append(late, h.Place)
		}
	}
	// A helper that sets the header may go on to write the body, and with it a 200.
	if len(late) != 1 || late[0].InHelper() {
		return nil
	}
	return suggest(pass, refusal.Pos, "Set Retry-After before the status is written", func(e *editor) bool {
		call, ok := e.find(refusal.Pos, refusal.End)
		if !ok {
			return false
		}
		set, ok := e.at(late[0].At)
		if !ok {
			return false
		}
		status, header := statement(call), statement(set)
		between, ok := statementsUpTo(status, header)
		return ok && isSimple(status) && isSimple(header) &&
			(e.raiseHeader(status, header, between) || e.lowerStatus(status, between))
	})
}

// statementsUpTo returns the statements after first, up to the one that holds
// last, provided that control passes through them all.
func statementsUpTo(first, last inspector.Cursor) ([]inspector.Cursor, bool) {
	var list []inspector.Cursor
	for c, ok := first.NextSibling(); ok; c, ok = c.NextSibling() {
		for range c.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil), (*ast.LabeledStmt)(nil), (*ast.FuncLit)(nil)) {
			return nil, false
		}
		if list = append(list, c); c.Contains(last) {
			return list, true
		}
	}
	return nil, false
}

func isSimple(stmt inspector.Cursor) bool {
	assign, ok := stmt.Node().(*ast.AssignStmt)
	return ok && assign.Tok == token.ASSIGN || is[*ast.ExprStmt](stmt)
}

// raiseHeader moves the header's statement above that of the status.
func (e *editor) raiseHeader(status, header inspector.Cursor, between []inspector.Cursor) bool {
	pos := status.Node().Pos()
	if between[len(between)-1] != header || !e.movable(header, pos) || !e.unchanged(header, pos, header.Node().Pos()) {
		return false
	}
	lines, ok := e.cut(header.Node())
	if ok {
		e.insertBefore(status.Node(), lines...)
	}
	return ok
}

// lowerStatus moves w.WriteHeader(429) below the statements that work out and
// set the header, provided that they use w for nothing else.
func (e *editor) lowerStatus(status inspector.Cursor, between []inspector.Cursor) bool {
	stmt, ok := status.Node().(*ast.ExprStmt)
	if !ok || e.callee(stmt.X) != "(net/http.ResponseWriter).WriteHeader" {
		return false
	}
	method, ok := stmt.X.(*ast.CallExpr).Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	w, last := e.local(method.X), between[len(between)-1].Node()
	if w == nil || !e.movable(status, last.End()) || !e.unchanged(status, stmt.Pos(), last.End()) {
		return false
	}
	for _, c := range between {
		for _, use := range e.occurrences(c, w) {
			if use.ParentEdgeKind() != edge.SelectorExpr_X || use.Parent().Node().(*ast.SelectorExpr).Sel.Name != "Header" {
				return false
			}
		}
		// What was made of w earlier, such as an encoder, writes to it too.
		if e.usesDerived(c, status, w) {
			return false
		}
	}
	lines, ok := e.cut(stmt)
	if ok {
		e.insertAfter(last, lines...)
	}
	return ok
}

// usesDerived reports whether the code uses a variable that was set, before
// the status, by a statement that mentions w other than for its header.
func (e *editor) usesDerived(code, status inspector.Cursor, w *types.Var) bool {
	for _, use := range e.occurrences(declaration(status), w) {
		assign, ok := enclosing(use, (*ast.AssignStmt)(nil))
		if !ok || assign.Contains(status) || assign.Node().Pos() > status.Node().Pos() {
			continue
		}
		for _, lhs := range assign.Node().(*ast.AssignStmt).Lhs {
			if v := e.local(lhs); v != nil && v != w && !isNamed(v.Type(), "net/http", "Header") && len(e.occurrences(code, v)) > 0 {
				return true
			}
		}
	}
	return false
}
