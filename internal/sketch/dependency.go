package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
)

// This file reads off the syntax of another module what the project's own code
// shows by being run.

// MayHaveCode reports whether a package of another module is small enough to be
// lowered. If not, Summarize needs only the Uses and Types of its type information.
func MayHaveCode(files []*ast.File) bool {
	const mostFuncs = 120
	funcs := 0
	for _, file := range files {
		for _, d := range file.Decls {
			if _, ok := d.(*ast.FuncDecl); ok {
				funcs++
			}
		}
	}
	return funcs <= mostFuncs
}

// Summarize returns what importers need of a package that is not the project's:
// its code if it is there to retry or to back off, and otherwise the traits of its
// exported functions.
func Summarize(src Source, prog *Program) *Package {
	s := newSurvey(src, prog, false)
	if !s.isModelled(src.Types) && known.SDKOf(src.Types.Path()) == nil && MayHaveCode(src.Files) && s.isAboutRetries() {
		pkg := Lower(src, prog).Package
		pkg.Version = src.Version
		return pkg
	}

	pkg := &Package{Path: src.Types.Path(), Version: src.Version}
	add := func(name string, traits Traits) {
		pkg.Funcs = append(pkg.Funcs, &Func{Name: pkg.Path + "." + name, Traits: traits, pkg: pkg})
	}
	methods := map[string]Traits{}
	for _, d := range s.decls {
		traits := d.traits & (Remote | Waits | Random | Retries)
		if traits != 0 && d.syntax.Name.IsExported() {
			add(DeclName(d.syntax), traits)
		}
		if d.syntax.Recv != nil {
			methods[d.syntax.Name.Name] |= traits | Implemented
		}
	}
	for _, name := range src.Types.Scope().Names() {
		if obj, ok := src.Types.Scope().Lookup(name).(*types.TypeName); ok && obj.Exported() && types.IsInterface(obj.Type()) {
			for m := range obj.Type().Underlying().(*types.Interface).ExplicitMethods() {
				if traits := methods[m.Name()]; traits != 0 {
					add(name+"."+m.Name(), traits)
				}
			}
		}
	}
	pkg.sort()
	return pkg
}

// isAboutRetries reports whether the package retries a callback or a request, or
// else stays local and has a type that computes waits or makes them.
func (s *survey) isAboutRetries() bool {
	var remote, paces bool
	for _, d := range s.decls {
		if d.traits.Has(Retries) || d.traits.Has(Waits) && d.traits.Has(HTTP) && d.traits.Has(Repeats) {
			return true
		}
		remote = remote || d.traits.Has(Remote)
		if fn, ok := s.Info.Defs[d.syntax.Name].(*types.Func); ok && fn.Exported() && fn.Signature().Recv() != nil {
			results := fn.Signature().Results()
			yieldsWait := results.Len() > 0 && shapeOf(results.At(0).Type()) == DurationShape
			paces = paces || d.traits.Has(Random) && (yieldsWait || d.traits.Has(Waits)) || yieldsWait && multiplies(d.syntax.Body)
		}
	}
	return paces && !remote
}

// multiplies reports whether code has the arithmetic of a growing wait.
func multiplies(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.SHL || n.Op == token.MUL {
				return true
			}
		case *ast.AssignStmt:
			if n.Tok == token.SHL_ASSIGN || n.Tok == token.MUL_ASSIGN {
				return true
			}
		}
	}
	return false
}

// awaitsContext reports whether a statement is <-ctx.Done(), which sleeps if
// that context has a timeout.
func (s *survey) awaitsContext(stmt ast.Stmt) bool {
	if stmt, ok := stmt.(*ast.ExprStmt); ok {
		if receive, ok := stmt.X.(*ast.UnaryExpr); ok {
			if call, ok := receive.X.(*ast.CallExpr); ok {
				fn, ok := s.used(call.Fun).(*types.Func)
				return ok && s.roleOf(fn) == known.Done
			}
		}
	}
	return false
}

// awaitsGoroutines reports whether code has a way to wait for those that it starts.
func (s *survey) awaitsGoroutines(body *ast.BlockStmt) (awaits bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			return false
		case *ast.UnaryExpr:
			awaits = awaits || n.Op == token.ARROW
		case *ast.CallExpr:
			fn, ok := s.used(n.Fun).(*types.Func)
			awaits = awaits || ok && s.roleOf(fn) == known.Block
		}
		return !awaits
	})
	return awaits
}

// isCallback reports whether v is a parameter that holds a fallible operation.
func (w *traitWalk) isCallback(v *types.Var) bool {
	if params := w.decl.syntax.Type.Params; w.project || v.Pos() < params.Opening || v.Pos() > params.Closing {
		return false
	}
	sig, ok := v.Type().Underlying().(*types.Signature)
	if !ok || !returnsError(sig) {
		return false
	}
	for p := range sig.Params().Variables() {
		// A retrier may hand itself to its callback. Anything else is an item.
		named := namedOf(p.Type())
		isRetrier := named != nil && named.Obj().Pkg() == w.Types && w.decl.mentionsType(named.Obj().Name())
		if shape := shapeOf(p.Type()); shape != ContextShape && shape != IntShape && shape != UintShape && !isRetrier {
			return false
		}
	}
	return true
}

// mentionsType reports whether d is a method of the named type, or takes one.
func (d *decl) mentionsType(name string) bool {
	isOfType := func(f *ast.Field) bool { return strings.TrimPrefix(types.ExprString(f.Type), "*") == name }
	return slices.ContainsFunc(d.syntax.Type.Params.List, isOfType) || d.syntax.Recv != nil && slices.ContainsFunc(d.syntax.Recv.List, isOfType)
}

// failureReturns reports whether a call in body is followed by "if err != nil"
// and a return, so that a loop around it takes a new item and does not retry.
func failureReturns(body *ast.BlockStmt, call *ast.CallExpr) bool {
	makesCall := func(stmt ast.Stmt) bool {
		assign, ok := stmt.(*ast.AssignStmt)
		return ok && assign.Rhs[0] == call
	}
	for n := range ast.Preorder(body) {
		if block, ok := n.(*ast.BlockStmt); ok {
			for i, stmt := range block.List {
				if test, ok := stmt.(*ast.IfStmt); ok && (makesCall(test.Init) || i > 0 && makesCall(block.List[i-1])) {
					return returnsIfSet(test)
				}
			}
		}
	}
	return false
}

func returnsIfSet(test *ast.IfStmt) bool {
	cond, ok := test.Cond.(*ast.BinaryExpr)
	if !ok || cond.Op != token.NEQ || len(test.Body.List) != 1 {
		return false
	}
	_, returns := test.Body.List[0].(*ast.ReturnStmt)
	return returns
}
