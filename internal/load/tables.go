package load

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/retrylint/retrylint/internal/sketch"
)

// emptyTables removes the elements of the arrays, slices and maps that a file
// assigns to its package's variables, and leaves their types as they are.
// Nobody looks into the large tables of a dependency, and those for Unicode,
// compression and protocol buffers take long to type-check.
func emptyTables(file *ast.File) {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			ast.Inspect(decl, emptyTable)
		}
	}
}

func emptyTable(n ast.Node) (descend bool) {
	switch n := n.(type) {
	case *ast.FuncLit:
		return false // its variables would go unused
	case *ast.CompositeLit:
		if sketch.IsSmallTable(n) {
			return false
		}
		switch t := n.Type.(type) {
		case *ast.MapType:
			n.Elts = nil
		case *ast.ArrayType:
			if _, counted := t.Len.(*ast.Ellipsis); counted {
				length, ok := arrayLength(n.Elts)
				if !ok {
					return true
				}
				t.Len = &ast.BasicLit{ValuePos: t.Len.Pos(), Kind: token.INT, Value: strconv.FormatInt(length, 10)}
			}
			n.Elts = nil
		}
	}
	return true
}

// arrayLength returns the length of [...]T{elements}, if any keys are plain numbers.
func arrayLength(elements []ast.Expr) (length int64, ok bool) {
	var index int64
	for _, element := range elements {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			key, ok := pair.Key.(*ast.BasicLit)
			if !ok {
				return 0, false
			}
			var err error
			if index, err = strconv.ParseInt(key.Value, 0, 64); err != nil {
				return 0, false
			}
		}
		index++
		length = max(length, index)
	}
	return length, true
}
