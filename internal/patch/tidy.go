package patch

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
)

// tidy formats an edited file, and removes the imports whose last use the
// edits took away. It keeps the line endings and the byte order mark of the
// old file, which gofmt would drop.
func tidy(old, edited []byte) ([]byte, error) {
	fset := token.NewFileSet()
	before, err := parser.ParseFile(fset, "", old, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	after, err := parser.ParseFile(fset, "", edited, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	usedBefore, usedAfter := qualifiers(before), qualifiers(after)
	for _, spec := range slices.Clone(after.Imports) {
		importPath, _ := strconv.Unquote(spec.Path.Value) // it has parsed
		alias, name := "", load.AssumedName(importPath)
		if spec.Name != nil {
			alias, name = spec.Name.Name, spec.Name.Name
		}
		if usedBefore[name] && !usedAfter[name] {
			astutil.DeleteNamedImport(fset, after, alias, importPath)
		}
	}

	var buf bytes.Buffer
	if bytes.HasPrefix(old, []byte(finding.BOM)) {
		buf.WriteString(finding.BOM)
	}
	if err := format.Node(&buf, fset, after); err != nil {
		return nil, err
	}
	if firstLine, _, _ := bytes.Cut(old, []byte("\n")); bytes.HasSuffix(firstLine, []byte("\r")) {
		return bytes.ReplaceAll(buf.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return buf.Bytes(), nil
}

// qualifiers returns each x of which the file says x.Name.
func qualifiers(file *ast.File) map[string]bool {
	names := make(map[string]bool)
	for n := range ast.Preorder(file) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			if x, ok := sel.X.(*ast.Ident); ok {
				names[x.Name] = true
			}
		}
	}
	return names
}
