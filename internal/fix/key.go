package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/site"
)

// HoistKey moves the making of a fresh key before the site (nonidempotent).
func HoistKey(pass *analysis.Pass, s *retry.Site, key retry.Field) []analysis.SuggestedFix {
	// Where success goes round too, the next request needs a key of its own.
	if s.Kind != retry.Retry || !key.Fresh {
		return nil
	}
	for _, f := range freshFields(s) {
		// Either the key is drawn in a second place, or the value also serves
		// as something that may have to change, such as a nonce.
		if strings.EqualFold(f.Name, key.Name) != (f.Made.At == key.Made.At) {
			return nil
		}
	}
	return suggest(pass, s.Pos, "Make the key once, before the first attempt", func(e *editor) bool {
		draw, ok := e.at(key.Made.At)
		if !ok || !is[*ast.CallExpr](draw) {
			return false
		}
		r, ok := e.roundOf(s, draw)
		if !ok || !e.canDeclareBefore(r.stmt) {
			return false
		}
		making, ok := e.making(draw)
		sends := func(p *retry.Path) bool { return holds(making.Node(), p.Op.Place.At) }
		return ok && !slices.ContainsFunc(s.Paths, sends) && e.sameEachRound(r, making) && e.hoist(s, r, making)
	})
}

func freshFields(s *retry.Site) []retry.Field {
	var fresh []retry.Field
	for _, path := range s.Paths {
		for _, request := range path.Op.Requests {
			for _, f := range request.Fields {
				if f.Fresh {
					fresh = append(fresh, f)
				}
			}
		}
	}
	return fresh
}

// A round is the code that a site repeats.
type round struct {
	stmt inspector.Cursor // the statement with which the site begins
	end  token.Pos
	body inspector.Cursor // the block whose statements run in every attempt
}

// roundOf returns the round of a site, provided that it runs c once at most.
func (e *editor) roundOf(s *retry.Site, c inspector.Cursor) (round, bool) {
	repeater, ok := enclosing(c, (*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.FuncLit)(nil), (*ast.FuncDecl)(nil))
	if !ok {
		return round{}, false
	}
	body, _ := repeater.LastChild()
	if !body.Contains(c) {
		return round{}, false
	}
	switch s.Form {
	case retry.ForLoop, retry.Iterator:
		return round{statement(repeater), s.End, body}, repeater.Node().End() == s.End && !is[*ast.FuncLit](repeater)
	case retry.Callback:
		call := repeater.Parent()
		stmt := statement(call)
		ok := is[*ast.CallExpr](call) && call.Node().End() == s.End && !is[*ast.ForStmt](stmt) && !is[*ast.RangeStmt](stmt)
		return round{stmt, s.End, body}, ok
	case retry.Goto:
		if repeater.Node().End() == s.End {
			return e.gotoRound(s, c)
		}
	}
	return round{}, false
}

// gotoRound returns the round that begins at the one label to which the site
// jumps back.
func (e *editor) gotoRound(s *retry.Site, c inspector.Cursor) (round, bool) {
	var label types.Object
	var end token.Pos
	for jump := range declaration(c).Preorder((*ast.BranchStmt)(nil)) {
		jump := jump.Node().(*ast.BranchStmt)
		target := e.info.Uses[jump.Label]
		if jump.Tok != token.GOTO || target == nil || target.Pos() < s.Pos || target.Pos() > jump.Pos() {
			continue
		}
		if label != nil && label != target {
			return round{}, false
		}
		label, end = target, jump.End()
	}
	if label == nil || c.Node().Pos() < label.Pos() {
		return round{}, false
	}
	name, _ := e.at(label.Pos())
	stmt := statement(name)
	return round{stmt, end, stmt.Parent()}, true
}

// making returns the expression that makes a key of a drawn value: in
// "order-" + uuid.New().String(), all of it.
func (e *editor) making(draw inspector.Cursor) (key inspector.Cursor, ok bool) {
	for c := draw; ; c = c.Parent() {
		if x := c.Node().(ast.Expr); isKey(e.info.TypeOf(x)) {
			key, ok = c, true
		}
		if !e.shapes(c) {
			return key, ok
		}
	}
}

// isKey reports whether t is text, a number or an array such as a UUID: a
// value that holds no state and cannot be used up.
func isKey(t types.Type) bool {
	if t == nil {
		return false
	}
	_, array := t.Underlying().(*types.Array)
	return array || isBasic(t, types.IsString|types.IsInteger)
}

// shapes reports whether the parent of c only turns it into another value.
func (e *editor) shapes(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X, edge.SelectorExpr_X, edge.CallExpr_Fun, edge.SliceExpr_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		return true
	case edge.CallExpr_Args:
		call := c.Parent().Node().(*ast.CallExpr)
		if _, ok := e.converted(call); ok {
			return true
		}
		// Two results, as in uuid.Must(uuid.NewRandom()), cannot stand alone.
		if _, ok := e.info.TypeOf(c.Node().(ast.Expr)).(*types.Tuple); ok {
			return true
		}
		if fn := typeutil.StaticCallee(e.info, call); fn != nil && fn.Pkg() != nil {
			path := fn.Pkg().Path()
			return isBasic(e.info.TypeOf(call), types.IsString) &&
				(path == "fmt" || path == "strconv" || path == "strings" || strings.HasPrefix(path, "encoding/"))
		}
	}
	return false
}

// sameEachRound reports whether making the key before the site gives what the
// first attempt would have made.
func (e *editor) sameEachRound(r round, making inspector.Cursor) bool {
	pos := r.stmt.Node().Pos()
	if !e.movable(making, pos) || !e.unchanged(making, pos, r.end) {
		return false
	}
	stmt := statement(making)
	always := stmt.Parent() == r.body
	for c := range making.Preorder() {
		switch n := c.Node().(type) {
		case *ast.FuncLit, *ast.UnaryExpr:
			return false
		case *ast.Ident:
			// A condition may be what keeps this variable from being nil.
			if v, ok := e.info.Uses[n].(*types.Var); ok && !always && !isKey(v.Type()) {
				return false
			}
		}
	}
	// A key that is renewed only on some condition is renewed on purpose.
	if assign, ok := making.Parent().Node().(*ast.AssignStmt); ok && assign.Tok != token.DEFINE && !always {
		return false
	}
	return e.staysSame(r, making, nil)
}

// staysSame reports whether the variables that receive the key are not mixed,
// further on, with something that changes from round to round.
func (e *editor) staysSame(r round, key inspector.Cursor, holders []*types.Var) bool {
	holder := e.receiver(key)
	if holder == nil || slices.Contains(holders, holder) {
		return true
	}
	holders = append(holders, holder)
	pos := r.stmt.Node().Pos()
	for _, w := range e.writes(r.body, holder) {
		if w.node != key.Parent().Node() && w.node.Pos() >= pos {
			return false
		}
	}
	for _, id := range e.occurrences(r.body, holder) {
		mixed, ok := e.making(id)
		if !ok {
			continue
		}
		for c := range mixed.Preorder((*ast.Ident)(nil)) {
			v, ok := e.info.Uses[c.Node().(*ast.Ident)].(*types.Var)
			if ok && !slices.Contains(holders, v) && !(e.movable(c, pos) && e.unchanged(c, pos, r.end)) {
				return false
			}
		}
		if !e.staysSame(r, mixed, holders) {
			return false
		}
	}
	return true
}

// receiver returns the local variable to which c is assigned, or nil.
func (e *editor) receiver(c inspector.Cursor) *types.Var {
	switch kind, i := c.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		return e.local(c.Parent().Node().(*ast.AssignStmt).Lhs[i])
	case edge.ValueSpec_Values:
		return e.local(c.Parent().Node().(*ast.ValueSpec).Names[i])
	}
	return nil
}

// hoist moves key := ... as it stands, if its name is free further out, and
// otherwise gives the expression a variable.
func (e *editor) hoist(s *retry.Site, r round, making inspector.Cursor) bool {
	assign, ok := making.Parent().Node().(*ast.AssignStmt)
	if key := e.receiver(making); ok && key != nil && assign.Tok == token.DEFINE && len(assign.Lhs) == 1 &&
		inList(making.Parent()) && !e.mentions(declaration(making), key.Name(), key) {
		if lines, ok := e.cut(assign); ok {
			e.insertBefore(r.stmt.Node(), lines...)
			return true
		}
	}

	earlier := 0
	for _, other := range e.pass.ResultOf[site.Analyzer].(*site.Result).Sites {
		if other.Pos < s.Pos && holds(declaration(making).Node(), other.Pos) && len(freshFields(other)) > 0 {
			earlier++
		}
	}
	name := e.newName(making, "idempotencyKey", earlier)
	e.insertBefore(r.stmt.Node(), name+" := "+e.source(making.Node()))
	e.edit(making.Node().Pos(), making.Node().End(), name)
	return true
}
