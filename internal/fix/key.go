package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/retry"
)

// HoistKey moves the making of a fresh key above the loop (nonidempotent). A
// server drops a request whose key it has seen, so the rounds must be attempts
// at one and the same request.
//
// It is offered where
//   - the site is a for loop that takes no items, in a function with no goto;
//   - each round builds a request from values that the loop leaves alone, and
//     sends it with the loop's only call of http.Client.Do;
//   - a success leaves the loop;
//   - the key is made of plain values, and goes into one header and nothing else.
func HoistKey(pass *analysis.Pass, site *retry.Site, key retry.Field) []analysis.SuggestedFix {
	if site.Kind != retry.Retry {
		return nil
	}
	return suggest(pass, site.Pos, "Make the key once, before the first attempt", func(e *editor) bool {
		draw, ok := e.at(key.Made.At)
		if !ok {
			return false
		}
		loop, body, ok := loopAround(draw)
		if !ok || loop.Node().End() != site.End || !e.takesNoItems(loop) || !every(function(loop), isNoGoto) {
			return false
		}
		sends := e.sends(body)
		if len(sends) != 1 || !e.successLeaves(body, sends[0]) {
			return false
		}
		making, ok := e.making(draw, sends[0])
		if !ok || statement(making).Parent() != body {
			return false
		}
		return e.sameRequest(loop, making, sends[0]) && e.hoist(making, statement(loop))
	})
}

func isNoGoto(c inspector.Cursor) bool {
	jump, ok := c.Node().(*ast.BranchStmt)
	return !ok || jump.Tok != token.GOTO
}

// takesNoItems reports whether the header of a loop does no more than count.
func (e *editor) takesNoItems(loop inspector.Cursor) bool {
	if over, ok := loop.Node().(*ast.RangeStmt); ok {
		return isBasic(e.info.TypeOf(over.X), types.IsInteger)
	}
	parts := slices.Collect(loop.Children())
	return all(parts[:len(parts)-1], e.pure)
}

// sends returns the calls of http.Client.Do in the code.
func (e *editor) sends(code inspector.Cursor) []inspector.Cursor {
	return slices.DeleteFunc(slices.Collect(code.Preorder((*ast.CallExpr)(nil))), func(c inspector.Cursor) bool {
		return e.callee(c.Node()) != "(*net/http.Client).Do"
	})
}

// successLeaves reports whether the body of a loop assigns the results of the
// send, and then leaves at its end or under an if err == nil.
func (e *editor) successLeaves(body, send inspector.Cursor) bool {
	assign, ok := send.Parent().Node().(*ast.AssignStmt)
	stmt := statement(send)
	if !ok || len(assign.Lhs) != 2 || stmt.Parent() != body {
		return false
	}
	err := e.local(assign.Lhs[1])
	return leaves(body.Node().(*ast.BlockStmt)) || slices.ContainsFunc(append(following(stmt), stmt), func(c inspector.Cursor) bool {
		branch, ok := c.Node().(*ast.IfStmt)
		if !ok || !leaves(branch.Body) {
			return false
		}
		cond := branch.Cond
		if both, ok := cond.(*ast.BinaryExpr); ok && both.Op == token.LAND {
			cond = both.X
		}
		return err != nil && e.testedError(cond, token.EQL) == err
	})
}

// making returns the whole expression that makes the key, such as
// "order-" + uuid.NewString(), if until the send it serves one header alone.
func (e *editor) making(draw, send inspector.Cursor) (inspector.Cursor, bool) {
	isHeaderValue := func(c inspector.Cursor) bool {
		kind, i := c.ParentEdge()
		return kind == edge.CallExpr_Args && i == 1 && e.calls(c.Parent().Node(), settingHeader)
	}
	c := draw
	for !isHeaderValue(c) && is[ast.Expr](c.Parent()) {
		c = c.Parent()
	}
	if isHeaderValue(c) {
		return c, c.Node().Pos() < send.Node().Pos()
	}
	key := e.receiver(c)
	if value, ok := e.definition(c, key); !ok || value != c || len(c.Parent().Node().(*ast.AssignStmt).Lhs) != 1 {
		return c, false
	}
	uses := slices.DeleteFunc(e.reads(c, key), func(use inspector.Cursor) bool { return e.calls(use.Parent().Node(), logging) })
	return c, len(uses) == 1 && isHeaderValue(uses[0])
}

// sameRequest reports whether each round sends the same request, but for its key.
func (e *editor) sameRequest(loop, making, send inspector.Cursor) bool {
	body, _ := loop.LastChild()
	return every(body, func(c inspector.Cursor) bool {
		if c.Node().Pos() >= send.Node().End() {
			return true
		}
		switch n := c.Node().(type) {
		case *ast.Ident:
			v, ok := e.info.Uses[n].(*types.Var)
			// What a check in the loop keeps from being nil cannot be used above it.
			if ok && making.Contains(c) && !isPlain(v) {
				return false
			}
			return !ok || v.IsField() || holds(body.Node(), v.Pos()) || e.settled(c, v, loop, send)
		case *ast.CallExpr:
			if c == send || making.Contains(c) || e.calls(n, preparing, logging) {
				return true
			}
			return e.computes(c) && !e.calls(n, drawing)
		}
		return e.computes(c)
	})
}

// settled reports whether the use of a variable from outside the loop gives
// the same in each round.
func (e *editor) settled(use inspector.Cursor, v *types.Var, loop, send inspector.Cursor) bool {
	switch {
	case use.ParentEdgeKind() == edge.AssignStmt_Lhs || isError(v.Type()):
		return true // results
	case v.Pkg() != e.pass.Pkg:
		return v.Pkg().Path() == "net/http"
	case !e.private(use, v) || len(e.writes(loop, v)) > 0:
		return false
	case isPlain(v) || isNamed(v.Type(), "context", "Context"):
		return true
	}
	// What it refers to could be changed by any call that gets it.
	return all(e.occurrences(loop, v), func(c inspector.Cursor) bool { return c.Node().Pos() < send.Node().End() })
}

// hoist moves key := ... as it stands, or else gives the expression a variable.
func (e *editor) hoist(making, loop inspector.Cursor) bool {
	if !e.movable(making, loop.Node().Pos()) {
		return false
	}
	if key := e.receiver(making); key != nil {
		return inList(making.Parent()) && !e.mentions(declaration(making), key.Name(), key) &&
			e.moveAbove(making.Parent().Node(), loop.Node())
	}
	rival := func(stmt inspector.Cursor) bool { return len(e.sends(stmt)) > 0 }
	name, ok := e.newName(loop, rival, "idempotencyKey", "requestKey")
	e.insertBefore(loop.Node(), name+" := "+e.move(making.Node(), name))
	return ok
}
