// Package models holds what is known of retry libraries.
//
// A model is a small Go package, in a folder below this one, that has a
// library's exported names and restates only how it retries. The analysis
// runs it in place of the library, and matches functions, types, methods,
// variables and fields by name. docs/libraries.md tells how to add one.
package models

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"
)

//go:embed */*.go
var sources embed.FS

// folderPrefix starts the import path by which one model names another.
const folderPrefix = "github.com/retrylint/retrylint/internal/known/models/"

// A Package is a model, parsed and type-checked. It is shared: do not modify it.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package // its path is the library's import path
	Info  *types.Info    // Types, Defs, Uses, Selections, Implicits and Instances
}

// Has reports whether some version of the package with this import path has a model.
func Has(importPath string) bool { return folders[importPath] != "" }

// Covers reports whether a package has a model for a version of its module. No
// version stands for the one that the model is tested against.
func Covers(importPath, version string) bool {
	rewritten, ok := rewrittenIn[importPath]
	return Has(importPath) && (!ok || releaseOf(version) < releaseOf(rewritten))
}

// releaseOf returns v1.2.3 as 1_002_003, which a model can compare, and 0 for no version.
func releaseOf(version string) int {
	var major, minor, patch int
	if _, err := fmt.Sscanf(version, "v%d.%d.%d", &major, &minor, &patch); err != nil {
		return 0
	}
	return major*1_000_000 + minor*1_000 + patch
}

// Load returns the model of a package at a version of its module, or nil if
// there is none. It is safe for concurrent use.
func Load(importPath, version string) *Package {
	if !Covers(importPath, version) {
		return nil
	}
	loaded.Lock()
	defer loaded.Unlock()
	pkg, err := load(importPath, version)
	if err != nil {
		// The sources are part of this binary, and a test loads them all.
		panic(fmt.Sprintf("model of %s: %v", importPath, err))
	}
	return pkg
}

// loaded holds the models and declarations checked so far, by import path and version.
var loaded = struct {
	sync.Mutex
	packages map[string]*Package
}{packages: make(map[string]*Package)}

// load is called with loaded locked.
func load(importPath, version string) (*Package, error) {
	key := importPath + "@" + version
	if pkg := loaded.packages[key]; pkg != nil {
		return pkg, nil
	}
	// A file set of its own keeps positions independent of the order of loading.
	fset := token.NewFileSet()
	files, err := parse(fset, importPath)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		setConstant(file, "importPath", token.STRING, strconv.Quote(importPath))
		if version != "" {
			setConstant(file, "release", token.INT, strconv.Itoa(releaseOf(version)))
		}
	}
	info := &types.Info{
		Types:      make(map[ast.Expr]types.TypeAndValue),
		Defs:       make(map[*ast.Ident]types.Object),
		Uses:       make(map[*ast.Ident]types.Object),
		Selections: make(map[*ast.SelectorExpr]*types.Selection),
		Implicits:  make(map[ast.Node]types.Object),
		Instances:  make(map[*ast.Ident]types.Instance),
	}
	config := types.Config{
		Importer:         importer{},
		IgnoreFuncBodies: standard[importPath] != "",
	}
	checked, err := config.Check(importPath, fset, files, info)
	if err != nil {
		return nil, err
	}
	pkg := &Package{Fset: fset, Files: files, Types: checked, Info: info}
	loaded.packages[key] = pkg
	return pkg, nil
}

func parse(fset *token.FileSet, importPath string) ([]*ast.File, error) {
	if src := standard[importPath]; src != "" {
		file, err := parser.ParseFile(fset, importPath, src, parser.SkipObjectResolution)
		return []*ast.File{file}, err
	}
	folder := folderOf(importPath)
	if folder == "" {
		return nil, fmt.Errorf("package %s is not declared in standard.go", importPath)
	}
	entries, err := fs.ReadDir(sources, folder)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		src, err := sources.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(fset, name, src, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// setConstant changes a constant of a model, if it has one of that name. By
// importPath and release a folder tells the versions of its library apart.
func setConstant(file *ast.File, name string, kind token.Token, value string) {
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok || decl.Tok != token.CONST {
			continue
		}
		for _, spec := range decl.Specs {
			if spec := spec.(*ast.ValueSpec); spec.Names[0].Name == name {
				spec.Values[0] = &ast.BasicLit{ValuePos: spec.Values[0].Pos(), Kind: kind, Value: value}
			}
		}
	}
}

// An importer resolves a model's imports without the go command, which
// some drivers lack.
type importer struct{}

func (importer) Import(importPath string) (*types.Package, error) {
	if folder, ok := strings.CutPrefix(importPath, folderPrefix); ok {
		if importPath = pathOf(folder); importPath == "" {
			return nil, fmt.Errorf("folder %s has no row in table.go", folder)
		}
	}
	pkg, err := load(importPath, "")
	if err != nil {
		return nil, err
	}
	return pkg.Types, nil
}
