package sketch

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/known/models"
)

// writes are all that a package does to one field or package variable.
type writes struct {
	values  []ast.Expr // nil where the value is one of several results
	makers  []*ast.FuncDecl
	inits   int  // composite literals that set it
	omitted bool // some composite literal leaves it zero
	counted bool // ++, += and the like
	exposed bool // its address is taken
	later   bool // it is assigned to
}

// surveyWrites finds the writes to the package's fields and variables. Tests
// are no evidence, or the answer would depend on whether a driver loads them.
func (s *survey) surveyWrites() {
	s.writes, s.held = map[*types.Var]*writes{}, map[types.Object][]*types.Func{}
	for _, file := range s.Files {
		if s.isTest(file.Pos()) {
			continue
		}
		for _, d := range file.Decls {
			maker, _ := d.(*ast.FuncDecl)
			ast.Inspect(d, func(n ast.Node) bool {
				s.noteWrites(n, maker)
				return true
			})
		}
	}
}

func (s Source) isTest(pos token.Pos) bool {
	file := s.Fset.File(pos)
	return file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

func (s *survey) noteWrites(n ast.Node, maker *ast.FuncDecl) {
	switch n := n.(type) {
	case *ast.KeyValueExpr:
		s.noteHeld(n.Key, n.Value, maker)
	case *ast.AssignStmt:
		s.noteHeld(n.Lhs[0], n.Rhs[0], maker)
		for i, lhs := range n.Lhs {
			if n.Tok == token.DEFINE {
				break
			}
			w := s.writesTo(s.used(lhs))
			switch {
			case w == nil:
				continue
			case n.Tok != token.ASSIGN:
				w.counted = true
			case len(n.Rhs) == len(n.Lhs):
				w.set(n.Rhs[i], maker)
			default:
				w.set(nil, maker)
			}
			w.later = true
		}
	case *ast.IncDecStmt:
		if w := s.writesTo(s.used(n.X)); w != nil {
			w.counted, w.later = true, true
		}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			if w := s.writesTo(s.used(n.X)); w != nil {
				w.exposed = true
			}
		}
	case *ast.CompositeLit:
		st := structOf(s.Info.TypeOf(n))
		if st == nil || st.NumFields() == 0 || st.Field(0).Pkg() != s.Types {
			return
		}
		given := map[*types.Var]ast.Expr{}
		for i, elt := range n.Elts {
			field, value := s.fieldValue(st, i, elt)
			given[field] = value
		}
		for field := range st.Fields() {
			if w, value := s.writesTo(field), given[field]; w != nil && value != nil {
				w.set(value, maker)
				w.inits++
			} else if w != nil {
				w.omitted = true
			}
		}
	}
}

func (s *survey) noteHeld(holder, value ast.Expr, maker *ast.FuncDecl) {
	if fn, ok := s.used(value).(*types.Func); ok && maker != nil {
		if field := s.used(holder); field != nil && !field.Exported() && !slices.Contains(s.held[field], fn) {
			s.held[field] = append(s.held[field], fn)
		}
	}
}

func (w *writes) set(value ast.Expr, maker *ast.FuncDecl) {
	w.values = append(w.values, value)
	w.makers = append(w.makers, maker)
}

func (s *survey) writesTo(obj types.Object) *writes {
	v, ok := obj.(*types.Var)
	if !ok || v.Pkg() != s.Types || !v.IsField() && v.Parent() != s.Types.Scope() {
		return nil
	}
	v = v.Origin()
	if s.writes[v] == nil {
		s.writes[v] = new(writes)
	}
	return s.writes[v]
}

func structOf(t types.Type) *types.Struct {
	if t == nil {
		return nil
	}
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	s, _ := t.Underlying().(*types.Struct)
	return s
}

// fieldValue returns the field that element i of a struct literal sets.
func (s *survey) fieldValue(st *types.Struct, i int, elt ast.Expr) (*types.Var, ast.Expr) {
	if kv, ok := elt.(*ast.KeyValueExpr); ok {
		field, _ := s.used(kv.Key).(*types.Var)
		return field, kv.Value
	}
	if i >= st.NumFields() {
		return nil, elt
	}
	return st.Field(i), elt
}

// fieldID returns the index of a field in the package's table.
func (b *builder) fieldID(v *types.Var) int64 {
	v = v.Origin()
	id, ok := b.fieldIDs[v]
	if !ok {
		id = int64(len(b.pkg.Fields))
		b.fieldIDs[v] = id
		b.pkg.Fields = append(b.pkg.Fields, Field{})
		field := b.describeField(v)
		b.pkg.Fields[id] = field
	}
	return id
}

func (b *builder) describeField(v *types.Var) Field {
	field := Field{Name: v.Name(), Exported: v.Exported()}
	w := b.writesTo(v)
	if w == nil || b.isTest(v.Pos()) {
		return field
	}
	field.Mutable = w.later || w.exposed
	shape := shapeOf(v.Type())
	if v.Exported() || w.exposed || shape == StructShape || shape == TimeShape || shape == SliceShape || hasPointerMethods(v.Type()) {
		return field
	}

	lower := b.newFunc(nil, "", v.Pos())
	zero := &Expr{Op: Zero, Type: b.typeID(v.Type())}
	allConstant := !slices.ContainsFunc(w.values, func(e ast.Expr) bool { return b.Info.Types[e].Value == nil })
	switch {
	case w.counted:
		if allConstant && shape.Numeric() {
			field.Tally, field.Value = true, zero
			if w.inits > 0 && w.inits == len(w.values) {
				field.Value = lower.expr(w.values[0])
			}
		}
	case len(w.values) == 0:
		// Such a hook is there for tests to set, but it is nil all the same.
		if shape == FuncShape || shape == BoolShape || shape.Numeric() {
			field.Value = zero
		}
	case allConstant:
		if w.inits > 0 && !w.omitted && alike(w.values, func(e ast.Expr) string { return b.Info.Types[e].Value.ExactString() }) {
			field.Value, field.Mutable = lower.expr(w.values[0]), false
		}
	case shape == FuncShape:
		if fn, ok := b.used(w.values[0]).(*types.Func); ok && fn.Signature().Recv() == nil && alike(w.values, b.used) {
			field.Value = lower.expr(w.values[0])
		}
	case shape.Abstract() && w.values[0] != nil && alike(w.values, func(e ast.Expr) string { return typeName(b.Info.TypeOf(e)) }):
		if t := b.Info.TypeOf(w.values[0]); t != nil && !types.IsInterface(t) {
			field.Holds = b.typeID(t)
		}
	}
	if len(w.makers) == 1 && w.makers[0] != nil && shape.Nilable() {
		maker := b.declAt[w.makers[0].Name.Pos()]
		name := typeName(v.Type())
		modelled := models.Has(PathOf(name))
		if maker != nil && (modelled && isNewStruct(w.values[0]) || maker.traits.Has(Library) && (modelled || name == "net/http.Client")) {
			field.Maker = b.pkg.Path + "." + DeclName(maker.syntax)
		}
	}
	return field
}

func isNewStruct(e ast.Expr) bool {
	address, ok := e.(*ast.UnaryExpr)
	if ok {
		_, ok = address.X.(*ast.CompositeLit)
	}
	return ok
}

func hasPointerMethods(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || types.IsInterface(t) {
		return false
	}
	for m := range named.Methods() {
		if _, ok := m.Signature().Recv().Type().(*types.Pointer); ok {
			return true
		}
	}
	return false
}

// alike reports whether all the expressions have the same key.
func alike[K comparable](exprs []ast.Expr, key func(ast.Expr) K) bool {
	return !slices.ContainsFunc(exprs, func(e ast.Expr) bool { return e == nil || key(e) != key(exprs[0]) })
}

// soleImplementation returns the method that a method of an unexported
// interface must resolve to, if just one type of the package has it.
func (b *builder) soleImplementation(recv types.Type, method *types.Func) *types.Func {
	named := namedOf(recv)
	if named == nil || named.Obj().Pkg() != b.Types || named.Obj().Exported() {
		return nil
	}
	iface, ok := named.Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	sole, ok := b.implementations[named]
	if !ok {
		var all []types.Type
		for _, name := range b.Types.Scope().Names() {
			obj, ok := b.Types.Scope().Lookup(name).(*types.TypeName)
			if !ok || obj.IsAlias() || types.IsInterface(obj.Type()) || b.isTest(obj.Pos()) {
				continue
			}
			if t := types.NewPointer(obj.Type()); types.Implements(t, iface) {
				all = append(all, t)
			}
		}
		if len(all) == 1 {
			sole = all[0]
		}
		b.implementations[named] = sole
	}
	if sole == nil {
		return nil
	}
	obj, path, _ := types.LookupFieldOrMethod(sole, true, b.Types, method.Name())
	// A type that wraps the interface shows that there are others.
	if fn, ok := obj.(*types.Func); ok && len(path) == 1 && !wraps(sole, named) {
		return fn
	}
	return nil
}

func wraps(t types.Type, iface *types.Named) bool {
	if s := structOf(t); s != nil {
		for f := range s.Fields() {
			if types.Identical(f.Type(), iface) {
				return true
			}
		}
	}
	return false
}
