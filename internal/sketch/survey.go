package sketch

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
)

// A Source is a type-checked package.
type Source struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info

	// Foreign means that it belongs to another module, which is at Version.
	Foreign bool
	Version string

	// Errors are the type errors. A function that has one is not lowered.
	Errors []types.Error
}

func (p *Package) sort() {
	slices.SortStableFunc(p.Funcs, func(a, b *Func) int { return strings.Compare(a.Name, b.Name) })
}

// A survey works out the traits of a package's functions from their syntax.
type survey struct {
	Source
	prog    *Program
	project bool

	decls  []*decl
	declAt map[token.Pos]*decl // by the position of its name
	names  map[*types.Func]string
	traits map[*types.Func]Traits // of imported functions

	cryptoReader types.Object // crypto/rand.Reader, if the package can name it
}

// A decl is a function declaration, as a node of the package's call graph.
type decl struct {
	syntax  *ast.FuncDecl
	file    *ast.File
	traits  Traits
	callers []edge

	calls, calledBy map[*decl]bool // whom it calls, and who calls it
	recursive       bool
}

// An edge leads from a callee to a caller.
type edge struct {
	caller *decl
	place  context
	relays bool // the caller passes on a callback of its own
}

// A context is where in a function a call stands.
type context struct{ inLoop, inGo bool }

func newSurvey(src Source, prog *Program, project bool) *survey {
	size := 0
	for _, file := range src.Files {
		size += len(file.Decls)
	}
	s := &survey{Source: src, prog: prog, project: project,
		declAt: make(map[token.Pos]*decl, size), names: map[*types.Func]string{}, traits: map[*types.Func]Traits{}}
	for _, pkg := range src.Types.Imports() {
		if pkg.Path() == "crypto/rand" {
			s.cryptoReader = pkg.Scope().Lookup("Reader")
		}
	}
	for _, file := range src.Files {
		for _, d := range file.Decls {
			if fn, ok := d.(*ast.FuncDecl); ok && fn.Body != nil {
				node := &decl{syntax: fn, file: file}
				s.decls = append(s.decls, node)
				s.declAt[fn.Name.Pos()] = node
			}
		}
	}
	for _, d := range s.decls {
		ast.Walk(&traitWalk{survey: s, decl: d}, d.syntax.Body)
	}
	if project {
		for _, d := range s.decls {
			if d.recursive = d.callsItself(); d.recursive {
				d.callers = append(d.callers, edge{caller: d, place: context{inLoop: true}})
			}
		}
	}
	for work := slices.Clone(s.decls); len(work) > 0; {
		callee := work[len(work)-1]
		work = work[:len(work)-1]
		for _, e := range callee.callers {
			if gained := e.passes(callee.traits); gained&^e.caller.traits != 0 {
				e.caller.traits |= gained
				work = append(work, e.caller)
			}
		}
	}
	return s
}

// passes returns the traits that the caller has for calling such a callee.
func (e edge) passes(t Traits) Traits {
	if !e.relays {
		t &^= Retries
	}
	if e.place.inLoop && t.Has(HTTP|Hooks|Delegates) {
		t |= Repeats
	}
	if e.place.inGo {
		t &= Remote | Library
	}
	return t &^ Implemented
}

func (d *decl) noteCall(callee *decl) {
	if d.calls == nil {
		d.calls = map[*decl]bool{}
	}
	if callee.calledBy == nil {
		callee.calledBy = map[*decl]bool{}
	}
	d.calls[callee], callee.calledBy[d] = true, true
}

// callsItself reports whether d calls itself through at most two functions.
func (d *decl) callsItself() bool {
	for first := range d.calls {
		if first.calls[d] || overlap(first.calls, d.calledBy) {
			return true
		}
	}
	return false
}

// overlap goes through the smaller set, or each caller of a dispatcher would
// pay for all that it dispatches to.
func overlap(a, b map[*decl]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for d := range a {
		if b[d] {
			return true
		}
	}
	return false
}

// A traitWalk visits the body of one declaration.
type traitWalk struct {
	*survey
	decl  *decl
	place context
}

func (w *traitWalk) within(place context) *traitWalk { return &traitWalk{w.survey, w.decl, place} }

func (w *traitWalk) add(t Traits) { w.decl.traits |= edge{place: w.place}.passes(t) }

func (w *traitWalk) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case nil:
		return nil
	case *ast.Ident, *ast.BasicLit:
		if w.project {
			w.visitInProject(n)
		}
		return nil
	case *ast.CallExpr:
		w.call(n)
	case *ast.GoStmt:
		if !w.project && !w.awaitsGoroutines(w.decl.syntax.Body) {
			return nil // their failures are not its own
		}
		return w.within(context{inGo: true})
	case *ast.ForStmt, *ast.LabeledStmt:
		return w.within(context{inLoop: true, inGo: w.place.inGo})
	case *ast.RangeStmt:
		if !overItems(w.Info, n) {
			return w.within(context{inLoop: true, inGo: w.place.inGo})
		}
	case *ast.BlockStmt:
		if !w.project && slices.ContainsFunc(n.List, w.awaitsContext) {
			w.add(Waits)
		}
	case *ast.SelectorExpr:
		if w.cryptoReader != nil && n.Sel.Name == "Reader" && w.Info.Uses[n.Sel] == w.cryptoReader {
			w.add(Random)
		}
		if _, plain := n.X.(*ast.Ident); plain && !w.project {
			return nil
		}
	case *ast.ArrayType, *ast.MapType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return nil
	}
	if w.project {
		w.visitInProject(n)
	}
	return w
}

func (w *traitWalk) visitInProject(n ast.Node) {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			w.add(Waits)
		}
	case *ast.AssignStmt:
		if slices.ContainsFunc(n.Lhs, w.outlasts) {
			w.add(Mutates)
		}
	case *ast.IncDecStmt:
		if w.outlasts(n.X) {
			w.add(Mutates)
		}
	case *ast.SendStmt:
		w.add(Mutates)
	case *ast.BranchStmt:
		if n.Tok == token.GOTO {
			w.decl.callers = append(w.decl.callers, edge{caller: w.decl, place: context{inLoop: true}})
		}
	case *ast.BasicLit:
		if n.Kind == token.STRING && known.Creates(strings.Trim(n.Value, "\"`")) {
			w.add(Posts)
		}
	case *ast.Ident:
		if c, ok := w.Info.Uses[n].(*types.Const); ok && c.Val().Kind() == constant.String && known.Creates(constant.StringVal(c.Val())) {
			w.add(Posts)
		}
	}
}

// outlasts reports whether a place that is assigned to may outlast the call.
func (s *survey) outlasts(place ast.Expr) bool {
	id, ok := place.(*ast.Ident)
	if !ok {
		return true
	}
	obj := s.Info.Uses[id]
	return obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

func (w *traitWalk) call(call *ast.CallExpr) {
	relays := false
	for _, arg := range call.Args {
		switch obj := w.used(arg).(type) {
		case *types.Func:
			w.reach(obj, false)
		case *types.Var:
			relays = relays || w.isCallback(obj)
		}
	}
	switch obj := w.used(call.Fun).(type) {
	case *types.Func:
		w.reach(obj, relays)
	case *types.Builtin:
		w.add(builtinTraits[obj.Name()])
	case *types.Var:
		if sig, ok := obj.Type().Underlying().(*types.Signature); ok {
			w.add(Hooks | abstractTraits(sig))
			if w.place.inLoop && !w.place.inGo && w.isCallback(obj) && !failureReturns(w.decl.syntax.Body, call) {
				w.decl.traits |= Retries
			}
		}
	}
}

func (w *traitWalk) reach(fn *types.Func, relays bool) {
	to := edge{w.decl, w.place, relays}
	if callee := w.local(fn); callee != nil {
		callee.callers = append(callee.callers, to)
		if w.project {
			w.decl.noteCall(callee)
		}
		return
	}
	w.decl.traits |= to.passes(w.traitsOf(fn))
}

// used returns the object that a function expression names, if any.
func (s *survey) used(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.Info.Uses[e]
	case *ast.SelectorExpr:
		return s.Info.Uses[e.Sel]
	case *ast.IndexExpr:
		if fn, ok := s.used(e.X).(*types.Func); ok {
			return fn
		}
	case *ast.IndexListExpr:
		return s.used(e.X)
	}
	return nil
}

func (s *survey) local(fn *types.Func) *decl {
	if fn.Pkg() != s.Types {
		return nil
	}
	return s.declAt[fn.Pos()]
}

func (s *survey) nameOf(fn *types.Func) string {
	name, ok := s.names[fn]
	if !ok {
		if recv := fn.Signature().Recv(); recv != nil {
			name = typeName(recv.Type())
		} else if fn.Pkg() != nil {
			name = fn.Pkg().Path()
		}
		name += "." + fn.Name()
		s.names[fn] = name
	}
	return name
}

func (s *survey) roleOf(fn *types.Func) known.Role { return known.RoleOf(s.nameOf(fn)) }

// DeclName returns "Func" or "Type.Method".
func DeclName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	var recv string
	ast.Inspect(fn.Recv.List[0].Type, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && recv == "" {
			recv = id.Name
		}
		return recv == ""
	})
	return recv + "." + fn.Name.Name
}

func (s Source) isTest(pos token.Pos) bool {
	file := s.Fset.File(pos)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}
