package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/retry"
)

// cleansUpByHand reports whether a new return at stmt could skip an unlock, a
// close or the like that the function does not defer.
func (e *editor) cleansUpByHand(site *retry.Site, fn, stmt inspector.Cursor) bool {
	for c := range fn.Preorder((*ast.CallExpr)(nil)) {
		if in, _ := function(c); in != fn || c.ParentEdgeKind() == edge.DeferStmt_Call {
			continue
		}
		call := c.Node().(*ast.CallExpr)
		name := ""
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			name = method.Sel.Name
		}
		switch {
		case name == "Unlock", name == "RUnlock":
			return true
		case name == "Close", name == "Rollback", name == "Release", name == "Stop", name == "End",
			e.callee(call) == "(*sync.WaitGroup).Done", isNamed(e.info.TypeOf(call.Fun), "context", "CancelFunc"):
			if e.pending(site, stmt, c) {
				return true
			}
		}
	}
	return false
}

// pending reports whether a call that cleans up is still to come at stmt, for
// something that exists by then.
func (e *editor) pending(site *retry.Site, stmt, cleanup inspector.Cursor) bool {
	pos := stmt.Node().Pos()
	if cleanup.Node().Pos() < pos {
		return false
	}
	root := cleanup.Node().(*ast.CallExpr).Fun
	for field, ok := root.(*ast.SelectorExpr); ok; field, ok = root.(*ast.SelectorExpr) {
		root = field.X
	}
	v := e.local(root)
	switch {
	case v == nil:
		return true
	case v.Pos() > pos:
		return false
	case e.lasts(site, declaration(stmt), v):
		return true
	}
	// It belongs to one attempt, so only the rest of that attempt counts.
	return slices.ContainsFunc(restOfRound(stmt), func(c inspector.Cursor) bool { return c.Contains(cleanup) })
}

// restOfRound returns the statements that follow stmt before the innermost
// loop goes round, or its function ends.
func restOfRound(stmt inspector.Cursor) []inspector.Cursor {
	var rest []inspector.Cursor
	for around := range stmt.Enclosing() {
		switch around.Node().(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit, *ast.FuncDecl:
			return rest
		}
		for c, ok := around.NextSibling(); ok && inList(c); c, ok = c.NextSibling() {
			rest = append(rest, c)
			if jump, ok := c.Node().(*ast.BranchStmt); ok && jump.Tok != token.BREAK || is[*ast.ReturnStmt](c) {
				return rest
			}
		}
	}
	return rest
}

// otherResults returns what goes with the error in a return from fn at pos:
// the named results as they stand, and zero for the rest.
func (e *editor) otherResults(fn inspector.Cursor, pos token.Pos) ([]string, bool) {
	body, _ := fn.LastChild()
	signature, _ := body.PrevSibling()
	list := signature.Node().(*ast.FuncType).Results
	if list.NumFields() == 0 || !types.Identical(e.info.TypeOf(list.List[len(list.List)-1].Type), types.Universe.Lookup("error").Type()) {
		return nil, false
	}
	var results []string
	for _, field := range list.List {
		for i := range max(len(field.Names), 1) {
			if len(results) == list.NumFields()-1 {
				break
			}
			if i < len(field.Names) {
				if name := field.Names[i]; name.Name != "_" && e.lookup(name.Name, pos) == e.info.Defs[name] {
					results = append(results, name.Name)
					continue
				}
			}
			zero, ok := e.zero(signature.Child(list).Child(field).Child(field.Type), pos)
			if !ok {
				return nil, false
			}
			results = append(results, zero)
		}
	}
	return results, true
}

// zero returns how to write the zero value of a type at pos.
func (e *editor) zero(typ inspector.Cursor, pos token.Pos) (string, bool) {
	t := e.info.TypeOf(typ.Node().(ast.Expr))
	if t == nil || t == types.Typ[types.Invalid] {
		return "", false
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return "*new(" + e.source(typ.Node()) + ")", e.movable(typ, pos) && e.predeclared(pos, "new")
	}
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return e.source(typ.Node()) + "{}", e.movable(typ, pos) && !is[*ast.ParenExpr](typ)
	}
	switch {
	case isBasic(t, types.IsBoolean):
		return "false", true
	case isBasic(t, types.IsNumeric):
		return "0", true
	case isBasic(t, types.IsString):
		return `""`, true
	}
	return "nil", true
}
