package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A target is a statement that break or continue can name.
type target struct {
	label             string
	loop              bool
	breaks, continues []int32
}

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

func (f *funcBuilder) assignStmt(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		f.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, f.expr(s.Rhs[0]), s.TokPos)
		return
	}
	f.assignAll(s.Lhs, s.Rhs, s.Pos())
}

func (f *funcBuilder) assignAll(lhs, rhs []ast.Expr, pos token.Pos) {
	in := Instr{Kind: Assign, Src: f.values(rhs, len(lhs))}
	updates := len(lhs) == 1 && len(rhs) == 1 && f.shape(in.Src[0].Type).Numeric() && f.mentions(rhs[0], f.used(lhs[0]))
	if !updates && len(rhs) == 1 && f.redirectCall(in.Src, lhs) {
		return
	}
	for i, e := range lhs {
		dst := f.place(e)
		in.Dst = append(in.Dst, dst)
		if lit := in.Src[i]; lit.Op == Closure && dst.Op == Local {
			f.fn.Closures[lit.N].Recursive = callsVariable(f.fn.Closures[lit.N], dst)
		}
	}
	if updates {
		in.Mark = Update
		f.noteUpdate(in.Dst[0])
	}
	f.emit(in, pos)
}

// redirectCall makes the call that has just yielded results put them straight
// into variables, in place of its temporaries, and reports whether it could.
func (f *funcBuilder) redirectCall(results []*Expr, lhs []ast.Expr) bool {
	isIndirect := func(e ast.Expr) bool { _, ok := e.(*ast.Ident); return !ok }
	last := f.pc() - 1
	if last < 0 || f.fn.Code[last].Kind != Call || !slices.Equal(f.fn.Code[last].Dst, results) || slices.ContainsFunc(lhs, isIndirect) {
		return false
	}
	call := f.fn.Code[last]
	f.fn.Code, f.fn.Vars = f.fn.Code[:last], f.fn.Vars[:results[0].N] // so that new variables date from the call
	for i, e := range lhs {
		dst := f.place(e)
		if dst.Op == Unknown {
			dst.Type = call.Dst[i].Type
		}
		call.Dst[i] = dst
	}
	f.fn.Code = append(f.fn.Code, call)
	return true
}

// callsVariable reports whether a closure calls a variable of its parent.
func callsVariable(closure *Func, v *Expr) bool {
	return slices.ContainsFunc(closure.Code, func(in Instr) bool {
		return in.Calls() && in.X != nil && in.X.Op == Local && in.X.N == v.N && in.X.Up == v.Up+1
	})
}

func (f *funcBuilder) mentions(e ast.Expr, obj types.Object) bool {
	if obj == nil {
		return false
	}
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && f.Info.Uses[id] == obj {
			return true
		}
	}
	return false
}

func (f *funcBuilder) update(lhs ast.Expr, op token.Token, operand *Expr, pos token.Pos) {
	dst := f.place(lhs)
	f.noteUpdate(dst)
	value := &Expr{Op: Binary, Token: uint8(op), X: dst, Y: operand, Type: dst.Type, At: f.position(pos)}
	f.emit(Instr{Kind: Assign, Mark: Update, Dst: []*Expr{dst}, Src: []*Expr{value}}, pos)
}

func (f *funcBuilder) noteUpdate(dst *Expr) {
	if dst.Op == Local {
		f.varOf(dst).Updated = true
	}
}

// place lowers the left side of an assignment.
func (f *funcBuilder) place(e ast.Expr) *Expr {
	if id, ok := e.(*ast.Ident); e == nil || ok && id.Name == "_" {
		return &Expr{Op: Unknown}
	} else if ok {
		if v, ok := f.Info.Defs[id].(*types.Var); ok {
			return f.declare(v)
		}
	}
	dst := f.expr(e)
	if dst.Op == Local {
		for inner, up := f, dst.Up; up > 0; inner, up = inner.outer, up-1 {
			inner.fn.Assigns = append(inner.fn.Assigns, &Expr{Op: Local, N: dst.N, Up: up, Type: dst.Type})
		}
	}
	return dst
}

func (f *funcBuilder) declStmt(s *ast.DeclStmt) {
	d, ok := s.Decl.(*ast.GenDecl)
	if !ok || d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
			if len(spec.Values) == 0 {
				dst := f.place(name)
				f.assign(dst, &Expr{Op: Zero, Type: dst.Type}, name.Pos())
			}
		}
		if len(spec.Values) > 0 {
			f.assignAll(names, spec.Values, spec.Pos())
		}
	}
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
