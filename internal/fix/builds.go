package fix

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// A fix has to hold in every build of the package, and a pass shows just one.

// readUnloaded reads the Go files of the package's directory that the pass
// lacks: tests, and files for other systems or tags. No driver lists them all.
func (e *editor) readUnloaded() ([][]byte, error) {
	dir := filepath.Dir(e.token.Name())
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	loaded := make(map[string]bool)
	for _, file := range e.pass.Files {
		loaded[filepath.Base(e.pass.Fset.File(file.FileStart).Name())] = true
	}
	var sources [][]byte
	for _, entry := range entries {
		name := entry.Name()
		if loaded[name] || entry.IsDir() || filepath.Ext(name) != ".go" || strings.ContainsAny(name[:1], "._") {
			continue
		}
		src, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		sources = append(sources, src)
	}
	return sources, nil
}

// declaredElsewhere reports whether another build of the package may declare
// the name at package level.
func (e *editor) declaredElsewhere(name string) bool {
	sources, err := e.unloaded()
	return err != nil || slices.ContainsFunc(sources, func(src []byte) bool {
		if !bytes.Contains(src, []byte(name)) {
			return false
		}
		// What does not parse is in no build.
		file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
		return err == nil && file.Name.Name == e.file.Name.Name && declaresAtTop(file, name)
	})
}

func declaresAtTop(file *ast.File, name string) (found bool) {
	named := func(id *ast.Ident) bool { return id.Name == name }
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			found = found || n.Recv == nil && named(n.Name)
		case *ast.TypeSpec:
			found = found || named(n.Name)
		case *ast.ValueSpec:
			found = found || slices.ContainsFunc(n.Names, named)
		}
		return false
	})
	return found
}

// sameInEveryBuild reports whether no other build of the package gives a
// constant of the code another value or type.
func (e *editor) sameInEveryBuild(code inspector.Cursor) bool {
	return every(code, func(c inspector.Cursor) bool {
		id, _ := c.Node().(*ast.Ident)
		k, ok := e.info.Uses[id].(*types.Const)
		return !ok || k.Parent() != e.pass.Pkg.Scope() || !e.declaredElsewhere(k.Name())
	})
}
