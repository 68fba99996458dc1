package fix

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// find returns the innermost node around a range of the file.
func (e *editor) find(pos, end token.Pos) (inspector.Cursor, bool) {
	i := slices.IndexFunc(e.file.Decls, func(d ast.Decl) bool { return holds(d, pos) })
	if i < 0 {
		return inspector.Cursor{}, false
	}
	// Only this declaration is indexed, or each fix would pay for the whole file.
	// The index is sized by the distance from the package clause.
	decl := e.file.Decls[i]
	if _, ok := e.roots[decl]; !ok {
		part := &ast.File{Package: decl.Pos(), Name: e.file.Name, Decls: []ast.Decl{decl}}
		e.roots[decl], _ = inspector.New([]*ast.File{part}).Root().FindNode(decl)
	}
	if root := e.roots[decl]; pos == decl.Pos() && end == decl.End() {
		return root, true
	}
	return e.roots[decl].FindByPos(pos, end)
}

// at returns the node that a position of a retry.Place stands for.
func (e *editor) at(pos token.Pos) (inspector.Cursor, bool) { return e.find(pos, pos+1) }

// callAt returns the call that a position of a retry.Place stands for.
func (e *editor) callAt(pos token.Pos) (inspector.Cursor, *ast.CallExpr, bool) {
	c, ok := e.at(pos)
	if !ok {
		return c, nil, false
	}
	call, ok := c.Node().(*ast.CallExpr)
	return c, call, ok
}

// every reports whether f holds for each node of the code.
func every(code inspector.Cursor, f func(inspector.Cursor) bool) bool {
	for c := range code.Preorder() {
		if !f(c) {
			return false
		}
	}
	return true
}

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// declaration returns the top-level declaration around c.
func declaration(c inspector.Cursor) inspector.Cursor {
	for c.ParentEdgeKind() != edge.File_Decls {
		c = c.Parent()
	}
	return c
}

// enclosing returns the innermost node of one of these types at or around c.
func enclosing(c inspector.Cursor, types ...ast.Node) (inspector.Cursor, bool) {
	for around := range c.Enclosing(types...) {
		return around, true
	}
	return inspector.Cursor{}, false
}

// function returns the innermost function around c, or else its declaration.
func function(c inspector.Cursor) inspector.Cursor {
	if literal, ok := enclosing(c, (*ast.FuncLit)(nil)); ok {
		return literal
	}
	return declaration(c)
}

// loopAround returns the innermost loop of c's function whose body holds c.
func loopAround(c inspector.Cursor) (loop, body inspector.Cursor, ok bool) {
	loop, ok = enclosing(c, (*ast.ForStmt)(nil), (*ast.RangeStmt)(nil))
	if !ok || function(loop) != function(c) {
		return loop, body, false
	}
	body, _ = loop.LastChild()
	return loop, body, body.Contains(c)
}

// following returns the statements after stmt in its block or case.
func following(stmt inspector.Cursor) []inspector.Cursor {
	var rest []inspector.Cursor
	for c, ok := stmt.NextSibling(); ok; c, ok = c.NextSibling() {
		rest = append(rest, c)
	}
	return rest
}

// leaves reports whether a block ends with a return or a break.
func leaves(block *ast.BlockStmt) bool {
	return endsWith(block, token.RETURN) || endsWith(block, token.BREAK)
}

// endsWith reports whether the last statement of a block has this keyword, and no label.
func endsWith(block *ast.BlockStmt, keyword token.Token) bool {
	if len(block.List) == 0 {
		return false
	}
	switch last := block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt:
		return keyword == token.RETURN
	case *ast.BranchStmt:
		return keyword == last.Tok && last.Label == nil
	}
	return false
}

// testedError returns the variable of a condition such as err != nil, or nil.
func (e *editor) testedError(cond ast.Expr, op token.Token) *types.Var {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok || test.Op != op || !e.info.Types[test.Y].IsNil() || !isError(e.info.TypeOf(test.X)) {
		return nil
	}
	return e.local(test.X)
}

// inList reports whether c is one of the statements of a block or a case.
func inList(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.CaseClause_Body, edge.CommClause_Body:
		return true
	case edge.BlockStmt_List:
		return !is[*ast.CaseClause](c) && !is[*ast.CommClause](c)
	}
	return false
}

// statement returns the innermost statement of a block or a case at or around
// c, or the whole declaration if there is none.
func statement(c inspector.Cursor) inspector.Cursor {
	for !inList(c) && c.ParentEdgeKind() != edge.File_Decls {
		c = c.Parent()
	}
	return c
}

// parenthesized returns c with the parentheses around it.
func parenthesized(c inspector.Cursor) inspector.Cursor {
	for c.ParentEdgeKind() == edge.ParenExpr_X {
		c = c.Parent()
	}
	return c
}

func is[N ast.Node](c inspector.Cursor) bool {
	_, ok := c.Node().(N)
	return ok
}

// callee returns the full name of the function that n calls, such as
// "time.Sleep" or "(*time.Timer).Reset", or "" if n is no such call.
func (e *editor) callee(n ast.Node) string {
	if call, ok := n.(*ast.CallExpr); ok {
		if fn, ok := typeutil.Callee(e.info, call).(*types.Func); ok {
			return fn.FullName()
		}
	}
	return ""
}

// converted returns the operand of n, if n is a conversion.
func (e *editor) converted(n ast.Node) (ast.Expr, bool) {
	if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 && e.info.Types[call.Fun].IsType() {
		return call.Args[0], true
	}
	return nil, false
}

// intValue returns the value of a whole constant.
func (e *editor) intValue(x ast.Expr) (int64, bool) {
	value := e.info.Types[x].Value
	if value == nil {
		return 0, false
	}
	return constant.Int64Val(constant.ToInt(value))
}

func (e *editor) isConstant(x ast.Expr) bool { return e.info.Types[x].Value != nil }

func (e *editor) isDuration(x ast.Expr) bool { return isNamed(e.info.TypeOf(x), "time", "Duration") }

func isError(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }

func isNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

// isBasic reports whether t is built on a basic type with one of these properties.
func isBasic(t types.Type, properties types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}
