package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// lookup returns what a name means at pos, or nil.
func (e *editor) lookup(name string, pos token.Pos) types.Object {
	_, obj := e.info.Scopes[e.file].Innermost(pos).LookupParent(name, pos)
	return obj
}

// predeclared reports whether these names have their usual meaning at pos.
func (e *editor) predeclared(pos token.Pos, names ...string) bool {
	return all(names, func(name string) bool { return e.lookup(name, pos) == types.Universe.Lookup(name) })
}

// movable reports whether each name in the code would mean the same at pos.
func (e *editor) movable(code inspector.Cursor, pos token.Pos) bool {
	for c := range code.Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		obj := e.info.Uses[id]
		// Fields and methods are in no scope, and what the code declares moves with it.
		if obj == nil || obj.Parent() == nil || c.ParentEdgeKind() == edge.SelectorExpr_Sel || holds(code.Node(), obj.Pos()) {
			continue
		}
		if e.lookup(id.Name, pos) != obj {
			return false
		}
	}
	return true
}

// qualified returns how to write a member of an imported package at pos.
func (e *editor) qualified(path, member string, pos token.Pos) (string, bool) {
	for _, spec := range e.file.Imports {
		pkg := e.info.PkgNameOf(spec)
		if pkg == nil || pkg.Imported().Path() != path {
			continue
		}
		if pkg.Name() == "." {
			if obj := e.lookup(member, pos); obj != nil && obj.Pkg() == pkg.Imported() {
				return member, true
			}
		} else if e.lookup(pkg.Name(), pos) == pkg {
			return pkg.Name() + "." + member, true
		}
	}
	return "", false
}

// addImport imports a standard package, under its own name or else the alias,
// and returns the name. The edit depends on the file alone, not on where the
// name is needed, so fixes that add the same import merge.
func (e *editor) addImport(path, name, alias string) string {
	spec := strconv.Quote(path)
	if e.declares(name) {
		name = alias
		for n := 2; e.declares(name); n++ {
			name = alias + strconv.Itoa(n)
		}
		spec = name + " " + spec
	}

	var last ast.Node = e.file.Name
	for _, decl := range e.file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			break
		}
		last = decl
		if decl.Lparen.IsValid() && e.insertSpec(decl, path, spec) {
			return name
		}
	}
	e.insertAfter(last, "import "+spec)
	return name
}

// insertSpec adds a spec in its sorted place among the standard packages of
// an import group, and reports whether the group has any.
func (e *editor) insertSpec(group *ast.GenDecl, path, spec string) bool {
	var previous ast.Spec
	for _, s := range group.Specs {
		other, _ := strconv.Unquote(s.(*ast.ImportSpec).Path.Value)
		root, _, _ := strings.Cut(other, "/")
		if other == "C" || strings.Contains(root, ".") {
			continue
		}
		if other > path {
			if previous != nil {
				break
			}
			e.insertBefore(s, spec)
			return true
		}
		previous = s
	}
	if previous != nil {
		e.insertAfter(previous, spec)
	}
	return previous != nil
}

// declares reports whether the package, or any scope of the file, has the name.
func (e *editor) declares(name string) bool {
	var within func(*types.Scope) bool
	within = func(s *types.Scope) bool {
		return s.Lookup(name) != nil || slices.ContainsFunc(slices.Collect(s.Children()), within)
	}
	return e.pass.Pkg.Scope().Lookup(name) != nil || within(e.info.Scopes[e.file])
}

// mentions reports whether the code uses the name for anything but obj.
func (e *editor) mentions(code inspector.Cursor, name string, obj types.Object) bool {
	for c := range code.Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		if id.Name == name && c.ParentEdgeKind() != edge.SelectorExpr_Sel && (obj == nil || e.info.ObjectOf(id) != obj) {
			return true
		}
	}
	return false
}

// newName returns a name that the declaration around c does not use. Fixes in
// one declaration cannot see each other's names, so each says how many may
// come before it.
func (e *editor) newName(c inspector.Cursor, base string, earlier int) string {
	for n := 1; ; n++ {
		name := base
		if n > 1 {
			name += strconv.Itoa(n)
		}
		if e.mentions(declaration(c), name, nil) {
			continue
		}
		if earlier == 0 {
			return name
		}
		earlier--
	}
}

// canDeclareBefore reports whether a variable can be declared just before a
// statement, which it cannot if a goto would jump over it.
func (e *editor) canDeclareBefore(stmt inspector.Cursor) bool {
	if !inList(stmt) {
		return false
	}
	pos, block := stmt.Node().Pos(), stmt.Parent()
	for c := range block.Preorder((*ast.BranchStmt)(nil)) {
		jump := c.Node().(*ast.BranchStmt)
		if jump.Tok != token.GOTO || jump.Pos() >= pos {
			continue
		}
		if label := e.info.Uses[jump.Label]; label == nil || pos <= label.Pos() && label.Pos() < block.Node().End() {
			return false
		}
	}
	return true
}
