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

// ContextSleep makes each time.Sleep of the site end with the context (ctxsleep).
func ContextSleep(pass *analysis.Pass, site *retry.Site) []analysis.SuggestedFix {
	var sleeps []retry.Place
	for _, path := range site.Paths {
		for _, w := range slices.Concat(ownWaits(path), path.Schedule.Final) {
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
	if !ok || !holds(fn.Node(), site.Pos) || e.cleansUpByHand(fn, call) {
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
		if v := e.local(id); v != nil && id.Pos() >= site.Pos && id.Pos() < site.End && e.info.Uses[id] != nil {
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
	// The site's own choice settles it. A local that it does not use may have
	// been cancelled long ago.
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

// cleansUpByHand reports whether a new return at the sleep could skip an
// unlock, a close or the like that the function does not defer.
func (e *editor) cleansUpByHand(fn, sleep inspector.Cursor) bool {
	pos := sleep.Node().Pos()
	for c := range fn.Preorder((*ast.CallExpr)(nil)) {
		if in, _ := function(c); in != fn || c.ParentEdgeKind() == edge.DeferStmt_Call {
			continue
		}
		call := c.Node().(*ast.CallExpr)
		name, owner := "", call.Fun
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			name, owner = method.Sel.Name, method.X
		}
		switch {
		case name == "Unlock", name == "RUnlock":
			return true
		case name == "Close", name == "Rollback", name == "Release", name == "Stop", name == "End",
			e.callee(call) == "(*sync.WaitGroup).Done", isNamed(e.info.TypeOf(call.Fun), "context", "CancelFunc"):
			if call.Pos() > pos && e.existsAt(owner, pos) {
				return true
			}
		}
	}
	return false
}

// existsAt reports whether the variable at the root of x.y.z is declared by pos.
func (e *editor) existsAt(x ast.Expr, pos token.Pos) bool {
	if field, ok := x.(*ast.SelectorExpr); ok {
		return e.existsAt(field.X, pos)
	}
	v := e.local(x)
	return v == nil || v.Pos() < pos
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
