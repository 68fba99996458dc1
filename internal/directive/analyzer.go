package directive

import (
	"go/ast"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
)

// Analyzer reads the directives of a package once, for all the rules. It
// yields a [Result], and reports nothing.
var Analyzer = &analysis.Analyzer{
	Name:             "retrycomments",
	Doc:              "read //retrylint: directives",
	Requires:         []*analysis.Analyzer{inspect.Analyzer},
	Run:              run,
	ResultType:       reflect.TypeFor[Result](),
	RunDespiteErrors: true,
}

// A Result holds the directives of each file, in source order.
type Result map[*ast.File][]*Directive

func run(pass *analysis.Pass) (any, error) {
	result := make(Result)
	for c := range pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root().Children() {
		file := c.Node().(*ast.File)
		result[file] = read(file)
		attach(result[file], pass.Fset, c)
	}
	return result, nil
}
