//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
)

// A target is a function to edit.
type target struct {
	pkg       listedPackage
	file      string
	source    []byte
	line      int
	bodyStart int // the offset after its opening brace
}

// edited returns the file with one more statement, which also moves the lines below it.
func (t target) edited(serial int) []byte {
	return slices.Concat(t.source[:t.bodyStart], fmt.Appendf(nil, "\nprintln(%d);", serial), t.source[t.bodyStart:])
}

type listedPackage struct {
	ImportPath, Name, Dir string
	GoFiles, Deps         []string

	importers int // direct or not, in the module
}

// chooseTargets finds a function in a leaf and in a hub, which may be named.
func (b *bench) chooseTargets(ctx context.Context, leafPath, hubPath string) (leaf, hub target, _ error) {
	cmd := b.prepare(ctx, []string{"go", "list", "-json=ImportPath,Name,Dir,GoFiles,Deps", "./..."})
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return leaf, hub, fmt.Errorf("go list: %w", err)
	}
	var targets []target
	importers := make(map[string]int)
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var pkg listedPackage
		if err := dec.Decode(&pkg); err != nil {
			return leaf, hub, err
		}
		for _, dep := range pkg.Deps {
			importers[dep]++
		}
		if t, ok := targetIn(pkg); ok {
			targets = append(targets, t)
		}
	}
	for i := range targets {
		targets[i].pkg.importers = importers[targets[i].pkg.ImportPath]
	}
	leaf, leafErr := choose(targets, leafPath, -1)
	hub, hubErr := choose(targets, hubPath, +1)
	return leaf, hub, errors.Join(leafErr, hubErr)
}

// choose returns the target in the named package, or else in the largest file of those
// with the most importers, or if the sign is negative the fewest.
func choose(targets []target, importPath string, sign int) (target, error) {
	targets = slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return importPath != "" && t.pkg.ImportPath != importPath })
	if len(targets) == 0 {
		return target{}, fmt.Errorf("%s has no function to edit", cmp.Or(importPath, "the module"))
	}
	return slices.MaxFunc(targets, func(a, b target) int {
		return cmp.Or(sign*cmp.Compare(a.pkg.importers, b.pkg.importers), cmp.Compare(len(a.source), len(b.source)))
	}), nil
}

// targetIn returns the first function of the largest file that has one.
func targetIn(pkg listedPackage) (best target, ok bool) {
	for _, name := range pkg.GoFiles {
		path, fset := filepath.Join(pkg.Dir, name), token.NewFileSet()
		source, err := os.ReadFile(path)
		if err != nil || len(source) <= len(best.source) {
			continue
		}
		file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
		if err != nil {
			continue // go build will report it
		}
		for _, decl := range file.Decls {
			if fn, isFunc := decl.(*ast.FuncDecl); isFunc && fn.Body != nil {
				brace := fset.PositionFor(fn.Body.Lbrace, false)
				best, ok = target{pkg, path, source, brace.Line, brace.Offset + 1}, true
				break
			}
		}
	}
	return best, ok
}
