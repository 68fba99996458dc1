package finding

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sort"
)

// A Declaration is a top-level function or variable.
type Declaration struct {
	Name     string    // as in [Finding.Func]
	Pos, End token.Pos // with a function's doc comment, where directives stand
}

// Declarations are sorted by position.
type Declarations []Declaration

// DeclarationsOf returns the declarations of some files.
func DeclarationsOf(files ...*ast.File) (all Declarations) {
	for _, file := range files {
		all = append(all, declaredIn(file)...)
	}
	slices.SortFunc(all, func(a, b Declaration) int { return cmp.Compare(a.Pos, b.Pos) })
	return all
}

// At names the declaration that holds pos, if there is one.
func (all Declarations) At(pos token.Pos) string {
	i := sort.Search(len(all), func(i int) bool { return all[i].Pos > pos }) - 1
	if i < 0 || all[i].End <= pos {
		return ""
	}
	return all[i].Name
}

func declaredIn(file *ast.File) (all []Declaration) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			pos := decl.Pos()
			if decl.Doc != nil {
				pos = decl.Doc.Pos()
			}
			all = append(all, Declaration{funcName(decl), pos, decl.End()})
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					all = append(all, Declaration{spec.Names[0].Name, spec.Pos(), spec.End()})
				}
			}
		}
	}
	return all
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return decl.Name.Name
	}
	// The first identifier in (*T[K, V]) is T.
	for n := range ast.Preorder(decl.Recv.List[0].Type) {
		if receiver, ok := n.(*ast.Ident); ok {
			return receiver.Name + "." + decl.Name.Name
		}
	}
	return decl.Name.Name
}
