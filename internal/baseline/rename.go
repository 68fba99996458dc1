package baseline

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/load"
)

// followRenames returns the entries with the present names of their functions. One
// has been renamed if its name is gone, and a function with no entries has its code.
func (src source) followRenames(entries []entry, claims []claim) []entry {
	listed := make(map[string]bool)
	for _, e := range entries {
		listed[e.Func] = true
	}
	entries = slices.Clone(entries)
	for _, c := range claims {
		if listed[c.Func] || c.Hash == "" {
			continue
		}
		listed[c.Func] = true
		i := slices.IndexFunc(entries, func(e entry) bool { return e.Hash == c.Hash && !src.declares(e.Func) })
		if i < 0 {
			continue
		}
		old := entries[i].Func
		for i := range entries {
			if entries[i].Func == old {
				entries[i].Func = c.Func
			}
		}
	}
	return entries
}

// declares reports whether any file of the package, in this build or not, has a
// function of this name. If that cannot be told, it may.
func (src source) declares(name string) bool {
	if src.dir.lintedFuncs[name] {
		return true
	}
	rest, err := src.dir.rest()
	return err != nil || rest[name] != nil
}

// hashAt identifies the function or variable around pos by its tokens, less its
// receiver and the mentions of its own name. It is empty outside any.
func hashAt(pkg *load.Package, pos token.Pos) string {
	decl, name := declarationAt(pkg.Files, pos)
	if decl == nil {
		return ""
	}
	own := make(map[token.Pos]bool)
	for n := range ast.Preorder(decl) {
		if id, ok := n.(*ast.Ident); ok && declaredAt(pkg.Info.Uses[id], name) {
			own[id.Pos()] = true
		}
	}

	tf := pkg.Fset.File(pos)
	source, ok := pkg.Source[tf.Name()]
	if !ok {
		return ""
	}
	text := source[tf.Offset(name.End()):tf.Offset(decl.End())]
	piece := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(piece, text, nil, 0)
	hash := sha256.New()
	for at, tok, lit := s.Scan(); tok != token.EOF; at, tok, lit = s.Scan() {
		if tok == token.SEMICOLON || own[name.End()+token.Pos(piece.Offset(at))] {
			lit = ""
		}
		fmt.Fprintf(hash, "%s %q\n", tok, lit)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}

// declaredAt compares positions, which an instance of a generic method shares with it.
func declaredAt(obj types.Object, name *ast.Ident) bool { return obj != nil && obj.Pos() == name.Pos() }

// declarationAt returns the top-level function or variable that holds pos, and its name.
func declarationAt(files []*ast.File, pos token.Pos) (ast.Node, *ast.Ident) {
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				start := decl.Pos()
				if decl.Doc != nil {
					start = decl.Doc.Pos()
				}
				if start <= pos && pos < decl.End() {
					return decl, decl.Name
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && spec.Pos() <= pos && pos < spec.End() {
						return spec, spec.Names[0]
					}
				}
			}
		}
	}
	return nil, nil
}
