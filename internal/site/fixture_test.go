package site_test

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/load"
)

// This file cuts the shapes into pieces that can be rewritten.

const shapesDir = "../../testdata/shapes"

// A fixture is one file of the shapes.
type fixture struct {
	pkg, name string
	imports   string // all that stands between the package clause and the declarations
	decls     []declaration
}

// A declaration is some whole lines of a fixture.
type declaration struct {
	id         string // "package/file.go:line" before any rewriting
	text       string
	statements []int // offsets in text
	uses       []use
}

// A use is an identifier that stands for something which the project declares.
type use struct {
	offset int
	name   name
}

// A name is a spelling in a namespace: a package's scopes, or the fields and methods of all.
type name struct{ space, spelling string }

const members = "."

// readFixtures returns the files of the shapes, and the names that are not the author's to choose.
func readFixtures(t *testing.T) (fixtures []fixture, fixed map[name]bool) {
	fixed = map[name]bool{}
	summary, err := load.Analyze(load.Config{Dir: shapesDir}, []string{"./..."}, func(pkg *load.Package) {
		for _, n := range fixedNames(pkg) {
			fixed[n] = true
		}
		for _, file := range pkg.Files {
			fixtures = append(fixtures, cut(pkg, file))
		}
	})
	if err != nil || len(summary.Errors) > 0 {
		t.Fatal(err, summary)
	}
	slices.SortFunc(fixtures, func(a, b fixture) int { return cmp.Compare(a.path(), b.path()) })
	return fixtures, fixed
}

func (f fixture) path() string { return f.pkg + "/" + f.name }

func cut(pkg *load.Package, file *ast.File) fixture {
	lines := pkg.Fset.File(file.Pos())
	src := pkg.Source[lines.Name()]
	lineAfter := func(n ast.Node) int {
		end := lines.Offset(n.End())
		return end + bytes.IndexByte(src[end:], '\n') + 1
	}
	f := fixture{pkg: file.Name.Name, name: filepath.Base(lines.Name())}
	start := lineAfter(file.Name)
	for _, decl := range file.Decls {
		text := string(src[start:lineAfter(decl)])
		if isImport(decl) {
			f.imports += text
		} else {
			d := declaration{id: fmt.Sprint(f.path(), ":", lines.Line(decl.Pos())), text: text}
			d.index(pkg, decl, lines.Pos(start))
			f.decls = append(f.decls, d)
		}
		start += len(text)
	}
	return f
}

func isImport(decl ast.Decl) bool {
	gen, ok := decl.(*ast.GenDecl)
	return ok && gen.Tok == token.IMPORT
}

// index finds the statements and the names in a declaration whose text begins at start.
func (d *declaration) index(pkg *load.Package, decl ast.Decl, start token.Pos) {
	for n := range ast.Preorder(decl) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		case *ast.Ident:
			if name, ok := nameOf(pkg, n); ok {
				d.uses = append(d.uses, use{int(n.Pos() - start), name})
			}
		}
		for _, stmt := range list {
			switch stmt.(type) {
			case *ast.CaseClause, *ast.CommClause:
			default:
				d.statements = append(d.statements, int(stmt.Pos()-start))
			}
		}
	}
	slices.Sort(d.statements)
}

// nameOf returns the name of an identifier, if the project declares it.
func nameOf(pkg *load.Package, id *ast.Ident) (name, bool) {
	obj := pkg.Info.ObjectOf(id)
	if obj == nil { // the variable of a type switch
		return name{pkg.Types.Name(), id.Name}, true
	}
	if obj.Pkg() == nil || !strings.HasPrefix(obj.Pkg().Path(), "shapes/") {
		return name{}, false
	}
	if v, ok := obj.(*types.Var); ok && v.Embedded() {
		obj = namedOf(v.Type()).Obj()
		return name{pkg.Types.Name(), id.Name}, obj.Pkg() == pkg.Types
	}
	if isMember(obj) {
		return name{members, id.Name}, true
	}
	return name{obj.Pkg().Name(), id.Name}, true
}

func namedOf(t types.Type) *types.Named {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t).(*types.Named)
}

func isMember(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Var:
		return obj.IsField()
	case *types.Func:
		return obj.Signature().Recv() != nil
	}
	return false
}

// fixedNames returns the names of a package that Go, a wire format or the rules give a meaning.
func fixedNames(pkg *load.Package) (fixed []name) {
	space := pkg.Types.Name()
	for _, spelling := range append(types.Universe.Names(), "_", "main", "init") {
		fixed = append(fixed, name{space, spelling})
	}
	for _, spelling := range []string{"_", "Error", "Unwrap", "Is", "As"} {
		fixed = append(fixed, name{members, spelling})
	}
	var concrete []types.Type
	var own, imported []*types.Interface
	for id, obj := range pkg.Info.Defs {
		switch obj := obj.(type) {
		case *types.Var:
			if obj.IsField() && obj.Exported() { // encoders send its name
				fixed = append(fixed, name{members, id.Name})
			}
		case *types.TypeName:
			if known.TestDouble(id.Name) {
				fixed = append(fixed, name{space, id.Name})
			} else if !types.IsInterface(obj.Type()) {
				concrete = append(concrete, types.NewPointer(obj.Type()))
			}
		}
	}
	for e, tv := range pkg.Info.Types {
		if _, ok := e.(*ast.InterfaceType); ok {
			own = append(own, tv.Type.Underlying().(*types.Interface))
		}
	}
	for _, imp := range pkg.Types.Imports() {
		fixed = append(fixed, name{space, imp.Name()})
		for _, spelling := range imp.Scope().Names() {
			if iface, ok := imp.Scope().Lookup(spelling).Type().Underlying().(*types.Interface); ok {
				imported = append(imported, iface)
			}
		}
	}

	// Another package may call the methods that it knows, and those that nothing implements are out of sight.
	isImplemented := func(iface *types.Interface) bool {
		return slices.ContainsFunc(concrete, func(t types.Type) bool { return types.Implements(t, iface) })
	}
	imported = slices.DeleteFunc(imported, func(iface *types.Interface) bool { return !isImplemented(iface) })
	for _, iface := range slices.Concat(imported, slices.DeleteFunc(own, isImplemented)) {
		for m := range iface.Methods() {
			fixed = append(fixed, name{members, m.Name()})
		}
	}
	return fixed
}
