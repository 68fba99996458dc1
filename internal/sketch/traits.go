package sketch

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
)

// A Source is a type-checked package.
type Source struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info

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

	// Of the project only.
	writes map[*types.Var]*writes
	held   map[types.Object][]*types.Func // the functions that unexported fields are given
}

// A decl is a function declaration, as a node of the package's call graph.
type decl struct {
	syntax  *ast.FuncDecl
	file    *ast.File
	traits  Traits
	callers []edge

	awaits, awaitedBy map[*decl]bool // the calls outside go statements
	recursive         bool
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
	if project {
		s.surveyWrites()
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
	if e.place.inLoop && t.Has(HTTP|Hooks) {
		t |= Repeats
	}
	if e.place.inGo {
		t &= Remote | Library
	}
	return t
}

func (d *decl) await(callee *decl) {
	if d.awaits == nil {
		d.awaits = map[*decl]bool{}
	}
	if callee.awaitedBy == nil {
		callee.awaitedBy = map[*decl]bool{}
	}
	d.awaits[callee], callee.awaitedBy[d] = true, true
}

// callsItself reports whether d calls itself through at most two functions.
func (d *decl) callsItself() bool {
	for first := range d.awaits {
		if first.awaits[d] || overlap(first.awaits, d.awaitedBy) {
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
		if !w.project && w.decl.onlyStarts() {
			return nil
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
	case *ast.BranchStmt:
		if n.Tok == token.GOTO {
			w.decl.callers = append(w.decl.callers, edge{caller: w.decl, place: context{inLoop: true}})
		}
	case *ast.BasicLit:
		if n.Kind == token.STRING && namesWrite(strings.Trim(n.Value, "\"`")) {
			w.add(Writes)
		}
	case *ast.Ident:
		if c, ok := w.Info.Uses[n].(*types.Const); ok && c.Val().Kind() == constant.String && namesWrite(constant.StringVal(c.Val())) {
			w.add(Writes)
		}
	}
}

func namesWrite(s string) bool { return s == "POST" || s == "PUT" || s == "PATCH" }

func (w *traitWalk) call(call *ast.CallExpr) {
	relays := false
	for _, arg := range call.Args {
		switch obj := w.used(arg).(type) {
		case *types.Func:
			w.reach(obj, arg, false)
		case *types.Var:
			relays = relays || w.isCallback(obj)
		}
	}
	switch obj := w.used(call.Fun).(type) {
	case *types.Func:
		w.reach(obj, call.Fun, relays)
	case *types.Builtin:
		if obj.Name() == "panic" {
			w.add(Exits)
		}
	case *types.Var:
		if sig, ok := obj.Type().Underlying().(*types.Signature); ok {
			w.add(Hooks | abstractTraits(sig, nil, ""))
			if held := w.held[obj]; len(held) == 1 {
				w.reach(held[0], call.Fun, false)
			}
			if w.place.inLoop && !w.place.inGo && w.isCallback(obj) && !failureReturns(w.decl.syntax.Body, call) {
				w.decl.traits |= Retries
			}
		}
	}
}

func (w *traitWalk) reach(fn *types.Func, e ast.Expr, relays bool) {
	to := edge{w.decl, w.place, relays}
	if callee := w.local(fn); callee != nil {
		callee.callers = append(callee.callers, to)
		if !w.place.inGo && w.project {
			w.decl.await(callee)
		}
		return
	}
	w.decl.traits |= to.passes(w.traitsOf(fn, e))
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

// traitsOf returns the traits of fn, as the expression e names it.
func (s *survey) traitsOf(fn *types.Func, e ast.Expr) Traits {
	if d := s.local(fn); d != nil {
		return d.traits
	}
	t, ok := s.traits[fn]
	if !ok {
		t = s.importedTraits(fn)
		s.traits[fn] = t
	}
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && isAbstract(fn) && !s.isStandard(fn) && !t.Has(Library) {
		t |= abstractTraits(fn.Signature(), s.Info.TypeOf(sel.X), fn.Name())
	}
	return t
}

func (s *survey) isStandard(fn *types.Func) bool {
	return fn.Pkg() == nil || fn.Pkg() != s.Types && known.Standard(fn.Pkg().Path())
}

func (s *survey) importedTraits(fn *types.Func) Traits {
	t := roleTraits[s.roleOf(fn)]
	if t.Has(Remote) && sendsRequest(fn.Signature()) {
		t |= HTTP
	}
	if t == 0 && known.Logs(fn.Name()) && fn.Signature().Results().Len() == 0 {
		return Logs
	}
	if s.isStandard(fn) {
		return t
	}
	path := fn.Pkg().Path()
	if fn.Pkg() != s.Types { // or all the imports would be searched for it
		if pkg := s.prog.imported(path); pkg != nil {
			if f := pkg.Func(s.nameOf(fn)); f != nil {
				t |= f.Traits
			}
		}
	}
	if models.Has(path) {
		t |= Library | Repeats
	}
	if known.Broker(path) && known.BrokerVerb(fn.Name()) {
		t |= Remote
	}
	if known.Prompts(path) {
		t |= Waits
	}
	if known.MakesID(path, fn.Name()) {
		t |= Random
	}
	return t
}

var roleTraits = map[known.Role]Traits{
	known.Sleep: Waits, known.After: Waits, known.NewTimer: Waits, known.Tick: Waits, known.NewTicker: Waits,
	known.RandomBelow: Random, known.RandomFraction: Random, known.RandomValue: Random,
	known.Done: Stoppable, known.ContextErr: Stoppable,
	known.NewRequest: HTTP, known.SetEntry: HTTP, known.GetEntry: HTTP,
	known.Send: Remote | HTTP, known.Get: Remote | HTTP, known.Head: Remote | HTTP, known.Post: Remote | HTTP | Writes,
	known.WriteStatus: Answers, known.SetReplyHeader: HTTP,
	known.Remote: Remote, known.Exit: Exits, known.Log: Logs,
}

// abstractTraits returns the traits that a function value or an interface's
// method is taken to have. The receiver's type is nil for a function value.
func abstractTraits(sig *types.Signature, recv types.Type, name string) Traits {
	var owner string
	if recv != nil {
		owner = typeName(recv)
	}
	switch {
	case known.Pauses(name), known.AsksSecret(name), takesContext(sig) && known.Paces(owner):
		return Waits
	case sendsRequest(sig):
		return Remote | HTTP
	case !returnsError(sig), known.Logs(name), known.Serializes(name), name == "Close":
		return 0
	case strings.HasSuffix(owner, "Client"), takesContext(sig),
		sig.Results().Len() == 2 && typeName(sig.Results().At(0).Type()) == "net.Conn" && name != "Accept":
		return Remote
	}
	return 0
}

func takesContext(sig *types.Signature) bool {
	return sig.Params().Len() > 0 && shapeOf(sig.Params().At(0).Type()) == ContextShape
}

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
