package sketch

import (
	"go/ast"
	"go/token"
)

// A label is the target of gotos.
type label struct {
	placed   bool
	pc       int32
	forward  []int32
	lastGoto token.Pos
}

func (f *funcBuilder) label(name string) *label {
	if f.labels == nil {
		f.labels = map[string]*label{}
		f.findGotos()
	}
	if f.labels[name] == nil {
		f.labels[name] = new(label)
	}
	return f.labels[name]
}

// findGotos notes where each label is last named. A closure has labels of its own.
func (f *funcBuilder) findGotos() {
	ast.Inspect(f.body, func(n ast.Node) bool {
		if b, ok := n.(*ast.BranchStmt); ok && b.Tok == token.GOTO && b.Label != nil {
			f.label(b.Label.Name).lastGoto = b.Pos()
		}
		_, closure := n.(*ast.FuncLit)
		return !closure
	})
}
