package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file lowers the statements that branch or repeat.

// A target is a statement that break or continue can name.
type target struct {
	label             string
	loop              bool
	breaks, continues []int32
}

func (f *funcBuilder) branchStmt(s *ast.BranchStmt) {
	if s.Tok == token.FALLTHROUGH {
		return // clauses takes care of it
	}
	pc := f.emit(Instr{Kind: Jump}, s.Pos())
	if s.Tok == token.GOTO {
		if s.Label == nil {
			panic(errIllTyped{})
		}
		if l := f.label(s.Label.Name); !l.placed {
			l.forward = append(l.forward, pc)
		} else {
			f.fn.Code[pc].Target, f.fn.Code[pc].Mark = l.pc, Turn
		}
		return
	}
	for _, t := range slices.Backward(f.targets) {
		switch {
		case s.Label != nil && s.Label.Name != t.label:
		case s.Tok == token.BREAK:
			t.breaks = append(t.breaks, pc)
			return
		case t.loop:
			t.continues = append(t.continues, pc)
			f.fn.Code[pc].Mark = Turn
			return
		}
	}
	panic(errIllTyped{})
}

func (f *funcBuilder) ifStmt(s *ast.IfStmt) {
	f.stmt(s.Init, "")
	otherwise := f.unless(s.Cond)
	f.stmts(s.Body.List)
	if s.Else != nil {
		over := f.emit(Instr{Kind: Jump}, s.Body.Rbrace)
		f.land(otherwise...)
		f.stmt(s.Else, "")
		otherwise = []int32{over}
	}
	f.land(otherwise...)
}

// unless lowers a condition. The code falls through if it holds, and
// otherwise takes one of the returned jumps.
func (f *funcBuilder) unless(cond ast.Expr) []int32 { return f.jumpIf(false, cond) }

func (f *funcBuilder) jumpIf(truth bool, cond ast.Expr) []int32 {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return f.jumpIf(!truth, e.X)
		}
	case *ast.BinaryExpr:
		switch {
		case e.Op != token.LAND && e.Op != token.LOR:
		case truth == (e.Op == token.LOR):
			return append(f.jumpIf(truth, e.X), f.jumpIf(truth, e.Y)...)
		default:
			settled := f.jumpIf(!truth, e.X)
			jumps := f.jumpIf(truth, e.Y)
			f.land(settled...)
			return jumps
		}
	}
	return []int32{f.test(truth, f.expr(cond), cond.Pos())}
}

// test emits a jump that is taken if x has the given truth.
func (f *funcBuilder) test(truth bool, x *Expr, pos token.Pos) int32 {
	if truth {
		x = &Expr{Op: Unary, Token: uint8(token.NOT), X: x, Type: x.Type}
	}
	return f.emit(Instr{Kind: Unless, X: x}, pos)
}

// breakable lowers a statement that break can leave.
func (f *funcBuilder) breakable(t *target, lower func()) {
	f.targets = append(f.targets, t)
	lower()
	f.targets = f.targets[:len(f.targets)-1]
	f.land(t.breaks...)
}

// loop lowers a loop of any header. The function next starts a round, and
// returns the jumps that end the loop; post ends a round.
func (f *funcBuilder) loop(s ast.Stmt, label string, head Instr, next func() []int32, body *ast.BlockStmt, post func()) {
	t := &target{label: label, loop: true}
	f.breakable(t, func() {
		head.Kind, head.extent = Loop, Extent{s.Pos(), s.End()}
		pc := f.emit(head, s.Pos())
		done := next()
		f.stmts(body.List)
		f.land(t.continues...)
		post()
		f.emit(Instr{Kind: Jump, Target: pc}, body.Rbrace)
		f.land(append(done, pc)...)
	})
}

func (f *funcBuilder) forStmt(s *ast.ForStmt, label string) {
	f.stmt(s.Init, "")
	f.loop(s, label, Instr{}, func() []int32 {
		if s.Cond == nil {
			return nil
		}
		return f.unless(s.Cond)
	}, s.Body, func() { f.stmt(s.Post, "") })
}

func (f *funcBuilder) rangeStmt(s *ast.RangeStmt, label string) {
	var head Instr
	if overItems(f.Info, s) {
		head.Mark = OverItems
	}
	over := f.hold(f.expr(s.X), s.X.Pos())
	boolean, integer := f.typeID(types.Typ[types.Bool]), f.typeID(types.Typ[types.Int])
	switch shape := f.shape(over.Type); shape {
	case FuncShape:
		head.X, head.Dst = over, []*Expr{f.place(s.Key), f.place(s.Value)}
		f.loop(s, label, head, func() []int32 { return nil }, s.Body, func() {})
	case ChanShape:
		f.loop(s, label, head, func() []int32 {
			open := f.temp(boolean)
			f.receive(over, []*Expr{f.place(s.Key), open}, s.X.Pos())
			return []int32{f.test(false, open, s.Pos())}
		}, s.Body, func() {})
	default:
		i := f.hold(&Expr{Op: Int, Type: integer}, s.Pos())
		limit, key := over, i
		if !shape.Numeric() {
			limit = &Expr{Op: Len, X: over, Type: integer}
		}
		if shape == MapShape {
			key = &Expr{Op: KeyAt, X: over, Y: i}
		}
		f.loop(s, label, head, func() []int32 {
			done := f.test(false, &Expr{Op: Binary, Token: uint8(token.LSS), X: i, Y: limit, Type: boolean}, s.Pos())
			elem := &Expr{Op: Index, X: over, Y: key, Type: f.pkg.Types[over.Type].Elem}
			in := Instr{Kind: Assign, Dst: []*Expr{f.place(s.Key)}, Src: []*Expr{key}}
			if s.Value != nil {
				in.Dst, in.Src = append(in.Dst, f.place(s.Value)), append(in.Src, elem)
			}
			f.emit(in, s.Pos())
			return []int32{done}
		}, s.Body, func() {
			f.assign(i, &Expr{Op: Binary, Token: uint8(token.ADD), X: i, Y: &Expr{Op: Int, N: 1, Type: integer}, Type: integer}, s.Pos())
		})
	}
}

func (f *funcBuilder) switchStmt(s *ast.SwitchStmt, label string) {
	f.stmt(s.Init, "")
	var tag *Expr
	if s.Tag != nil {
		tag = f.hold(f.expr(s.Tag), s.Tag.Pos())
	}
	f.clauses(s.Body, label, func(e ast.Expr) []int32 {
		if tag == nil {
			return f.jumpIf(true, e)
		}
		equal := &Expr{Op: Binary, Token: uint8(token.EQL), X: tag, Y: f.expr(e), At: f.position(e.Pos())}
		return []int32{f.test(true, equal, e.Pos())}
	}, func(*ast.CaseClause) {})
}

func (f *funcBuilder) typeSwitchStmt(s *ast.TypeSwitchStmt, label string) {
	f.stmt(s.Init, "")
	var guard ast.Expr
	switch a := s.Assign.(type) {
	case *ast.AssignStmt:
		guard = a.Rhs[0]
	case *ast.ExprStmt:
		guard = a.X
	}
	assert, ok := ast.Unparen(guard).(*ast.TypeAssertExpr)
	if !ok {
		panic(errIllTyped{})
	}
	x := f.hold(f.expr(assert.X), s.Pos())
	f.clauses(s.Body, label, func(e ast.Expr) []int32 {
		matches := &Expr{Op: IsType, X: x, Type: f.typeOf(e)}
		if f.Info.Types[e].IsNil() {
			matches = &Expr{Op: Binary, Token: uint8(token.EQL), X: x, Y: &Expr{Op: Nil}}
		}
		return []int32{f.test(true, matches, e.Pos())}
	}, func(clause *ast.CaseClause) {
		if v, ok := f.Info.Implicits[clause].(*types.Var); ok {
			dst := f.declare(v)
			f.assign(dst, &Expr{Op: Assert, X: x, Type: dst.Type}, clause.Pos())
		}
	})
}

// clauses lowers the body of a switch: all the tests, then all the clauses.
func (f *funcBuilder) clauses(body *ast.BlockStmt, label string, matches func(ast.Expr) []int32, enter func(*ast.CaseClause)) {
	t := &target{label: label}
	f.breakable(t, func() {
		entries := make([][]int32, len(body.List))
		unmatched := &t.breaks
		for i, s := range body.List {
			for _, e := range s.(*ast.CaseClause).List {
				entries[i] = append(entries[i], matches(e)...)
			}
			if s.(*ast.CaseClause).List == nil {
				unmatched = &entries[i]
			}
		}
		*unmatched = append(*unmatched, f.emit(Instr{Kind: Jump}, body.Pos()))
		for i, s := range body.List {
			clause := s.(*ast.CaseClause)
			f.land(entries[i]...)
			enter(clause)
			f.stmts(clause.Body)
			if !fallsThrough(clause) {
				t.breaks = append(t.breaks, f.emit(Instr{Kind: Jump}, clause.End()))
			}
		}
	})
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (f *funcBuilder) selectStmt(s *ast.SelectStmt, label string) {
	var cases []Case
	for _, clause := range s.Body.List {
		if comm := clause.(*ast.CommClause).Comm; comm != nil {
			cases = append(cases, f.commCase(comm))
		}
	}
	t := &target{label: label}
	f.breakable(t, func() {
		pc := f.emit(Instr{Kind: Select, Cases: cases}, s.Pos())
		for _, clause := range s.Body.List {
			clause := clause.(*ast.CommClause)
			if clause.Comm == nil {
				f.land(pc)
			} else {
				cases[0].Target = f.pc()
				cases = cases[1:]
			}
			f.stmts(clause.Body)
			t.breaks = append(t.breaks, f.emit(Instr{Kind: Jump}, clause.End()))
		}
	})
}

func (f *funcBuilder) commCase(comm ast.Stmt) Case {
	var lhs []ast.Expr
	var rhs ast.Expr
	switch comm := comm.(type) {
	case *ast.SendStmt:
		return Case{Chan: f.expr(comm.Chan), Sent: f.value(comm.Value), At: f.position(comm.Pos())}
	case *ast.ExprStmt:
		rhs = comm.X
	case *ast.AssignStmt:
		lhs, rhs = comm.Lhs, comm.Rhs[0]
	}
	receive, ok := ast.Unparen(rhs).(*ast.UnaryExpr)
	if !ok {
		panic(errIllTyped{})
	}
	c := Case{Chan: f.expr(receive.X), At: f.position(receive.Pos())}
	for _, e := range lhs {
		c.Dst = append(c.Dst, f.place(e))
	}
	return c
}

func (f *funcBuilder) receive(ch *Expr, dst []*Expr, pos token.Pos) {
	f.emit(Instr{Kind: Select, Cases: []Case{{Chan: ch, Dst: dst, Target: f.pc() + 1, At: f.position(pos)}}}, pos)
}
