package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
)

// stmts lowers a list of statements. A label that a later goto names heads a
// loop, which lasts to the last such goto, or longer if loops would not nest.
func (f *funcBuilder) stmts(list []ast.Stmt) {
	var open []*label
	for i, s := range list {
		name := ""
		for labeled, ok := s.(*ast.LabeledStmt); ok; labeled, ok = s.(*ast.LabeledStmt) {
			name, s = labeled.Label.Name, labeled.Stmt
			l := f.label(name)
			f.land(l.forward...)
			l.placed, l.pc = true, f.pc()
			if l.lastGoto > labeled.Pos() {
				f.emit(Instr{Kind: Loop, Mark: Label, extent: f.fn.extent}, labeled.Pos())
				open = append(open, l)
			}
		}
		f.stmt(s, name)
		for n := len(open); n > 0 && (open[n-1].lastGoto < s.End() || i == len(list)-1); n-- {
			f.land(open[n-1].pc)
			open = open[:n-1]
		}
	}
}

func (f *funcBuilder) stmt(s ast.Stmt, label string) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.stmts(s.List)
	case *ast.ExprStmt:
		f.tuple(s.X, 0)
	case *ast.AssignStmt:
		f.assignStmt(s)
	case *ast.IncDecStmt:
		op := token.ADD
		if s.Tok == token.DEC {
			op = token.SUB
		}
		f.update(s.X, op, &Expr{Op: Int, N: 1, Type: f.typeOf(s.X)}, s.TokPos)
	case *ast.DeclStmt:
		f.declStmt(s)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.BranchStmt:
		f.branchStmt(s)
	case *ast.IfStmt:
		f.ifStmt(s)
	case *ast.ForStmt:
		f.forStmt(s, label)
	case *ast.RangeStmt:
		f.rangeStmt(s, label)
	case *ast.SwitchStmt:
		f.switchStmt(s, label)
	case *ast.TypeSwitchStmt:
		f.typeSwitchStmt(s, label)
	case *ast.SelectStmt:
		f.selectStmt(s, label)
	case *ast.SendStmt:
		f.emit(Instr{Kind: Send, X: f.expr(s.Chan), Src: []*Expr{f.value(s.Value)}}, s.Pos())
	case *ast.GoStmt:
		f.callLater(Go, s.Call)
	case *ast.DeferStmt:
		f.callLater(Defer, s.Call)
	case *ast.BadStmt:
		panic(errIllTyped{})
	}
}

// callLater lowers the call of a go or defer statement.
func (f *funcBuilder) callLater(kind Kind, call *ast.CallExpr) {
	if _, builtin := f.used(call.Fun).(*types.Builtin); builtin {
		return
	}
	before := f.pc()
	f.call(call, false)
	switch last := f.pc() - 1; {
	case last < before:
	case f.fn.Code[last].Kind == Exit:
		f.fn.Code = f.fn.Code[:last] // what follows still runs
	case f.fn.Code[last].extent.End == call.End():
		f.fn.Code[last].Kind = kind
	}
}

// defers reports whether a function has a defer statement of its own.
func defers(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		_, isDefer := n.(*ast.DeferStmt)
		_, isExpr := n.(ast.Expr)
		found = found || isDefer
		return !found && !isExpr
	})
	return found
}

func (f *funcBuilder) returnStmt(s *ast.ReturnStmt) {
	results := f.fn.Results
	if n := len(s.Results); n > 0 {
		if t, ok := f.goType(s.Results[0]).(*types.Tuple); ok {
			n = t.Len()
		}
		results = f.values(s.Results, n)
	}
	f.emit(Instr{Kind: Return, Src: results}, s.Pos())
}
