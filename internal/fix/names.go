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

// predeclared reports whether a name has its usual meaning at pos, in every build.
func (e *editor) predeclared(name string, pos token.Pos) bool {
	return e.lookup(name, pos) == types.Universe.Lookup(name) && !e.declaredElsewhere(name)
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

func (e *editor) imports(path string) bool {
	return slices.ContainsFunc(e.file.Imports, func(s *ast.ImportSpec) bool { return s.Path.Value == strconv.Quote(path) })
}

// imported is like qualified, but imports a standard package if the file does
// not, under its own name or else the alias. The edit depends on the file alone,
// not on where the name is needed, so fixes that add the same import merge.
func (e *editor) imported(path, name, alias, member string, pos token.Pos) (string, bool) {
	switch {
	case e.imports(path):
		return e.qualified(path, member, pos)
	case !e.declares(name):
		e.addImport(path, strconv.Quote(path))
		return name + "." + member, true
	case !e.declares(alias):
		e.addImport(path, alias+" "+strconv.Quote(path))
		return alias + "." + member, true
	}
	return "", false
}

func (e *editor) addImport(path, spec string) {
	var last ast.Node = e.file.Name
	for _, decl := range e.file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.IMPORT {
			break
		}
		last = decl
		if decl.Lparen.IsValid() && e.insertSpec(decl, path, spec) {
			return
		}
	}
	e.insertAfter(last, "import "+spec)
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

// declares reports whether the package in any build, or any scope of the file,
// has the name.
func (e *editor) declares(name string) bool {
	var within func(*types.Scope) bool
	within = func(s *types.Scope) bool {
		return s.Lookup(name) != nil || slices.ContainsFunc(slices.Collect(s.Children()), within)
	}
	return e.pass.Pkg.Scope().Lookup(name) != nil || within(e.info.Scopes[e.file]) || e.declaredElsewhere(name)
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

// newName chooses a name for a variable to be declared just before stmt. It is
// one that the declaration does not use. Fixes cannot see each other's names, so
// one is passed over for each earlier statement of the block that is a rival.
func (e *editor) newName(stmt inspector.Cursor, rival func(inspector.Cursor) bool, names ...string) (string, bool) {
	// A goto must not jump over a declaration.
	if !inList(stmt) || slices.ContainsFunc(following(stmt), is[*ast.LabeledStmt]) {
		return "", false
	}
	names = slices.DeleteFunc(names, func(name string) bool { return e.mentions(declaration(stmt), name, nil) })
	for c, ok := stmt.PrevSibling(); ok && len(names) > 0; c, ok = c.PrevSibling() {
		if inList(c) && rival(c) {
			names = names[1:]
		}
	}
	if len(names) == 0 {
		return "", false
	}
	return names[0], true
}
