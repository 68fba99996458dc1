package fix

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/trace"
)

// HeaderFirst moves a late Retry-After above the status (bare429).
//
// It is offered where the status, the header and all that stands between them
// are statements of one block, and each is just a call of net/http that answers
// or sets a header, with operands that have no effects.
func HeaderFirst(pass *analysis.Pass, refusal trace.Refusal) []analysis.SuggestedFix {
	var late []token.Pos
	for _, h := range refusal.Late {
		if strings.EqualFold(h.Text, "Retry-After") && !slices.Contains(late, h.At.Pos) {
			late = append(late, h.At.Pos)
		}
	}
	if len(late) != 1 {
		return nil
	}
	return suggest(pass, refusal.Pos, "Set Retry-After before the status is written", func(e *editor) bool {
		call, ok := e.find(refusal.Pos, refusal.End)
		if !ok {
			return false
		}
		status := statement(call)
		if !e.justCalls(status, answering) {
			return false
		}
		for _, stmt := range following(status) {
			if holds(stmt.Node(), late[0]) {
				return e.justCalls(stmt, settingHeader) && e.moveAbove(stmt.Node(), status.Node())
			}
			if !e.justCalls(stmt, answering, settingHeader) {
				break
			}
		}
		return false
	})
}

// justCalls reports whether a statement has no effect but one call of these kinds.
func (e *editor) justCalls(stmt inspector.Cursor, kinds ...*regexp.Regexp) bool {
	call, ok := stmt.FirstChild()
	return ok && is[*ast.ExprStmt](stmt) && e.calls(call.Node(), kinds...) && all(slices.Collect(call.Children()), e.pure)
}
