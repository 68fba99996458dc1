package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// An exit is a new return in the place of a sleep in a retry loop.
type exit struct {
	*editor
	sleep, operation inspector.Cursor // the calls
	loop             inspector.Cursor

	// skipped is the loop, and what follows it until a failure has been returned.
	skipped []inspector.Cursor
}

func (e *editor) exitAt(sleep, operation inspector.Cursor) (exit, bool) {
	loop, body, ok := loopAround(sleep)
	if !ok || !body.Contains(operation) || statement(loop).Parent().Parent() != function(loop) {
		return exit{}, false
	}
	if !is[*ast.ExprStmt](sleep.Parent()) || !inList(sleep.Parent()) {
		return exit{}, false
	}
	x := exit{e, sleep, operation, loop, []inspector.Cursor{loop}}
	for _, stmt := range following(statement(loop)) {
		x.skipped = append(x.skipped, stmt)
		if branch, ok := stmt.Node().(*ast.IfStmt); ok && endsWith(branch.Body, token.RETURN) {
			if err := e.testedError(branch.Cond, token.NEQ); err != nil && len(e.writes(loop, err)) > 0 {
				break
			}
		}
	}
	return x, true
}

// skipsNothing reports whether, apart from the operation, the skipped code only
// computes, waits, logs, sets the function's own variables, and deals with what
// belongs to one attempt. It then holds no unlock, close, send or the like.
func (x exit) skipsNothing() bool {
	return all(x.skipped, func(code inspector.Cursor) bool { return every(code, x.dispensable) })
}

func (x exit) dispensable(c inspector.Cursor) bool {
	if c == x.operation {
		return true
	}
	switch c.ParentEdgeKind() {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		target := c.Node().(ast.Expr)
		return x.source(target) == "_" || x.private(c, x.local(target))
	}
	switch n := c.Node().(type) {
	case *ast.RangeStmt:
		_, table := x.info.TypeOf(n.X).(*types.Slice)
		return table || x.takesNoItems(c)
	case *ast.CallExpr:
		return x.computes(c) || x.calls(n, preparing, waiting, logging, decoding) || x.advises(c) || x.endsAttempt(c)
	}
	return x.computes(c) && isNoGoto(c)
}

// advises reports whether a call says how long to sleep, or whether an error is
// worth another attempt.
func (x exit) advises(c inspector.Cursor) bool {
	call := c.Node().(*ast.CallExpr)
	if x.isDuration(call) {
		return x.onlyWaitedFor(c)
	}
	return isBasic(x.info.TypeOf(call), types.IsBoolean) && len(call.Args) == 1 && isError(x.info.TypeOf(call.Args[0]))
}

// endsAttempt reports whether a call such as cancel() or resp.Body.Close() is on
// a variable of one attempt, and is never still to come at the sleep.
func (x exit) endsAttempt(c inspector.Cursor) bool {
	call := c.Node().(*ast.CallExpr)
	root := call.Fun
	for field, ok := root.(*ast.SelectorExpr); ok; field, ok = root.(*ast.SelectorExpr) {
		root = field.X
	}
	v := x.local(root)
	if v == nil || !holds(x.loop.Node(), v.Pos()) {
		return false
	}
	if made, ok := x.definition(c, v); !ok || made != x.operation && !x.calls(made.Node(), preparing) {
		return false
	}
	pos := x.sleep.Node().Pos()
	if call.Pos() < pos || pos < v.Pos() {
		return true
	}
	block, ok := statement(x.sleep).Parent().Node().(*ast.BlockStmt)
	return ok && endsWith(block, token.CONTINUE) && !holds(block, call.Pos())
}

// otherResults returns what the last skipped return of an error gives beside
// it, if that means the same at the sleep.
func (x exit) otherResults() ([]string, bool) {
	signature, _ := statement(x.loop).Parent().PrevSibling()
	list := signature.Node().(*ast.FuncType).Results
	if list.NumFields() == 0 || !isError(x.info.TypeOf(list.List[len(list.List)-1].Type)) {
		return nil, false
	}
	var returns []inspector.Cursor
	for _, code := range x.skipped {
		returns = slices.AppendSeq(returns, code.Preorder((*ast.ReturnStmt)(nil)))
	}
	pos := x.sleep.Node().Pos()
	for _, ret := range slices.Backward(returns) {
		results := slices.Collect(ret.Children())
		if len(results) == 0 {
			return x.namedResults(list, pos)
		}
		if len(results) != list.NumFields() {
			break
		}
		others, err := results[:len(results)-1], results[len(results)-1]
		if x.info.Types[err.Node().(ast.Expr)].IsNil() {
			continue
		}
		var texts []string
		for _, result := range others {
			texts = append(texts, x.source(result.Node()))
		}
		return texts, all(others, func(c inspector.Cursor) bool { return x.plain(c) && x.movable(c, pos) })
	}
	return nil, false
}

// plain reports whether a result is a name, a constant or a zero value, none of
// which can panic or be slow.
func (x exit) plain(result inspector.Cursor) bool {
	literal, ok := result.Node().(*ast.CompositeLit)
	return ok && len(literal.Elts) == 0 || is[*ast.Ident](result) || !x.varies(result)
}

// namedResults returns the names of all results but the last.
func (x exit) namedResults(list *ast.FieldList, pos token.Pos) (names []string, ok bool) {
	var ids []*ast.Ident
	for _, field := range list.List {
		ids = append(ids, field.Names...)
	}
	if len(ids) == 0 {
		return nil, false
	}
	for _, id := range ids[:len(ids)-1] {
		if x.lookup(id.Name, pos) != x.info.Defs[id] {
			return nil, false
		}
		names = append(names, id.Name)
	}
	return names, true
}
