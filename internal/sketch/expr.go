package sketch

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
)

// Long strings and lists are documents and data, not policy.
const (
	longestString = 200
	longestList   = 100
)

// values lowers the n values on the right of an assignment or a return.
func (f *funcBuilder) values(exprs []ast.Expr, n int) []*Expr {
	if len(exprs) == 1 && n > 1 {
		return f.tuple(exprs[0], n)
	}
	if len(exprs) != n {
		panic(errIllTyped{})
	}
	values := make([]*Expr, n)
	for i, e := range exprs {
		values[i] = f.value(e)
	}
	return values
}

// value lowers an expression that is stored or passed, which copies a struct.
func (f *funcBuilder) value(e ast.Expr) *Expr {
	x := f.expr(e)
	switch ast.Unparen(e).(type) {
	case *ast.CompositeLit, *ast.CallExpr:
		return x
	}
	return f.copied(x)
}

func (f *funcBuilder) copied(x *Expr) *Expr {
	if f.shape(x.Type) != StructShape {
		return x
	}
	return &Expr{Op: Copy, X: x, Type: x.Type}
}

func (f *funcBuilder) exprs(list []ast.Expr) []*Expr {
	var lowered []*Expr
	for _, e := range list {
		if e != nil {
			lowered = append(lowered, f.expr(e))
		}
	}
	return lowered
}

// tuple lowers an expression for n of its values; with n 0, for its effects.
func (f *funcBuilder) tuple(e ast.Expr, n int) []*Expr {
	var values []*Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		values = f.call(e, n > 0)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			ch := f.expr(e.X)
			values = []*Expr{f.temp(f.pkg.Types[ch.Type].Elem), f.temp(f.typeID(types.Typ[types.Bool]))}
			f.receive(ch, values, e.Pos())
		}
	case *ast.IndexExpr:
		x, y := f.expr(e.X), f.expr(e.Index)
		values = []*Expr{{Op: Index, X: x, Y: y, Type: f.pkg.Types[x.Type].Elem, At: f.position(e.Pos())},
			{Op: HasKey, X: x, Y: y, At: f.position(e.Pos())}}
	case *ast.TypeAssertExpr:
		x, t := f.expr(e.X), f.typeOf(e.Type)
		values = []*Expr{{Op: Assert, X: x, Type: t}, {Op: IsType, X: x, Type: t}}
	}
	for len(values) < n {
		values = append(values, &Expr{Op: Unknown})
	}
	return values[:n]
}

func (f *funcBuilder) expr(e ast.Expr) *Expr {
	e = ast.Unparen(e)
	// The commonest expressions need no look at the largest table.
	switch e := e.(type) {
	case *ast.Ident:
		if v, ok := f.Info.Uses[e].(*types.Var); ok {
			return f.variable(v)
		}
	case *ast.SelectorExpr:
		if sel := f.Info.Selections[e]; sel != nil && sel.Kind() == types.FieldVal {
			return f.fields(f.expr(e.X), sel.Recv(), sel.Index(), e.Sel.Pos())
		}
	}
	tv, recorded := f.Info.Types[e]
	if !recorded {
		tv.Type = f.goType(e)
	}
	switch {
	case tv.Value != nil:
		c := f.constant(tv.Value, f.typeID(tv.Type))
		if c.Op == Int && f.pkg.Types[c.Type].Name == "syscall.Errno" {
			c.S = errnoName(namedOf(tv.Type).Obj().Pkg(), tv.Value)
		}
		return c
	case tv.IsNil():
		return &Expr{Op: Nil}
	case isCall(e):
		return f.tuple(e, 1)[0]
	}

	t := f.typeID(tv.Type)
	switch e := e.(type) {
	case *ast.Ident:
		return f.object(e, e, t)
	case *ast.SelectorExpr:
		return f.selector(e, t)
	case *ast.FuncLit:
		return f.closure(e)
	case *ast.CompositeLit:
		return f.literal(e, t)
	case *ast.IndexExpr:
		if _, generic := f.used(e).(*types.Func); generic {
			return f.expr(e.X)
		}
		return &Expr{Op: Index, X: f.expr(e.X), Y: f.expr(e.Index), Type: t, At: f.position(e.Pos())}
	case *ast.IndexListExpr:
		return f.expr(e.X)
	case *ast.SliceExpr:
		return &Expr{Op: Slice, X: f.expr(e.X), Args: f.exprs([]ast.Expr{e.Low, e.High}), Type: t}
	case *ast.TypeAssertExpr:
		return &Expr{Op: Assert, X: f.expr(e.X), Type: t}
	case *ast.StarExpr:
		return &Expr{Op: Deref, X: f.expr(e.X), Type: t}
	case *ast.UnaryExpr:
		return f.unary(e, t)
	case *ast.BinaryExpr:
		return f.binary(e, t)
	case *ast.BadExpr:
		panic(errIllTyped{})
	}
	return &Expr{Op: Unknown, Type: t}
}

func (f *funcBuilder) constant(v constant.Value, t TypeID) *Expr {
	switch {
	case v.Kind() == constant.Bool && constant.BoolVal(v):
		return &Expr{Op: Bool, N: 1}
	case v.Kind() == constant.Bool:
		return &Expr{Op: Bool}
	case v.Kind() == constant.String:
		s := constant.StringVal(v)
		if len(s) > longestString {
			s = s[:longestString/2] + "…" + s[len(s)-longestString/2:]
		}
		return &Expr{Op: String, S: s, Type: t}
	case f.shape(t) == FloatShape:
		x, _ := constant.Float64Val(v)
		return &Expr{Op: Float, N: int64(math.Float64bits(x)), Type: t}
	}
	if n, exact := constant.Int64Val(constant.ToInt(v)); exact {
		return &Expr{Op: Int, N: n, Type: t}
	}
	return &Expr{Op: Unknown, Type: t}
}

// errnoName returns the portable name of a system's error number.
func errnoName(syscall *types.Package, n constant.Value) string {
	for _, name := range known.Errnos {
		if c, ok := syscall.Scope().Lookup(name).(*types.Const); ok && constant.Compare(c.Val(), token.EQL, n) {
			return name
		}
	}
	number, _ := constant.Int64Val(n)
	return cmp.Or(known.WindowsErrno(number), "errno")
}

// object lowers a use of a variable or a function, written as e.
func (f *funcBuilder) object(id *ast.Ident, e ast.Expr, t TypeID) *Expr {
	switch obj := f.Info.ObjectOf(id).(type) {
	case *types.Var:
		return f.variable(obj)
	case *types.Func:
		return &Expr{Op: FuncRef, N: int64(f.calleeID(obj, e)), Type: t}
	case nil:
		if id.Name != "_" && id == e {
			panic(errIllTyped{})
		}
	}
	return &Expr{Op: Unknown, Type: t}
}

// selector lowers a selector that is not of a field.
func (f *funcBuilder) selector(e *ast.SelectorExpr, t TypeID) *Expr {
	sel := f.Info.Selections[e]
	if sel == nil || sel.Kind() == types.MethodExpr {
		return f.object(e.Sel, e, t)
	}
	return &Expr{Op: FuncRef, N: int64(f.calleeID(sel.Obj().(*types.Func), e)), X: f.receiver(e, sel), Type: t}
}

// receiver lowers the operand that a method is called on.
func (f *funcBuilder) receiver(e *ast.SelectorExpr, sel *types.Selection) *Expr {
	path := sel.Index()
	x := f.fields(f.expr(e.X), sel.Recv(), path[:len(path)-1], e.Sel.Pos())
	recv := sel.Obj().(*types.Func).Signature().Recv()
	if recv == nil {
		return x
	}
	wanted, given := shapeOf(recv.Type()), f.shape(x.Type)
	switch {
	case wanted == PointerShape && given != PointerShape:
		return f.address(x, f.typeID(recv.Type()))
	case wanted == StructShape:
		return &Expr{Op: Copy, X: x, Type: f.typeID(recv.Type())}
	case wanted != PointerShape && given == PointerShape && !wanted.Abstract():
		return &Expr{Op: Deref, X: x, Type: f.typeID(recv.Type())}
	}
	return x
}

// fields selects a path of fields from x, which is of type t.
func (f *funcBuilder) fields(x *Expr, t types.Type, path []int, pos token.Pos) *Expr {
	for _, i := range path {
		s := structOf(t)
		if s == nil {
			return &Expr{Op: Unknown, Args: []*Expr{x}}
		}
		field := f.fieldID(t, s.Field(i))
		t = s.Field(i).Type()
		x = &Expr{Op: FieldOf, X: x, N: field, Type: f.typeID(t), At: f.position(pos)}
	}
	return x
}

// address returns &x. A struct is an object that pointers share, so its
// address is the struct itself under another type.
func (f *funcBuilder) address(x *Expr, t TypeID) *Expr {
	if f.shape(x.Type) == StructShape {
		return &Expr{Op: Convert, X: x, Type: t}
	}
	if x.Op == Local {
		f.varOf(x).Shared = true
	}
	return &Expr{Op: Address, X: x, Type: t}
}

func (f *funcBuilder) unary(e *ast.UnaryExpr, t TypeID) *Expr {
	switch e.Op {
	case token.ARROW:
		return f.tuple(e, 1)[0]
	case token.AND:
		return f.address(f.expr(e.X), t)
	}
	return &Expr{Op: Unary, Token: uint8(e.Op), X: f.expr(e.X), Type: t}
}

func (f *funcBuilder) binary(e *ast.BinaryExpr, t TypeID) *Expr {
	if e.Op != token.LAND && e.Op != token.LOR {
		return &Expr{Op: Binary, Token: uint8(e.Op), X: f.expr(e.X), Y: f.expr(e.Y), Type: t, At: f.position(e.OpPos)}
	}
	result := f.hold(&Expr{Op: Bool, Type: t}, e.Pos())
	otherwise := f.unless(e)
	f.assign(result, &Expr{Op: Bool, N: 1}, e.Pos())
	f.land(otherwise...)
	return result
}

func (f *funcBuilder) literal(e *ast.CompositeLit, t TypeID) *Expr {
	f.literals++
	lit := &Expr{Type: t, N: f.literals, At: f.position(e.Pos())}
	s := structOf(f.goType(e))
	keyed := slices.ContainsFunc(e.Elts, func(elt ast.Expr) bool { _, ok := elt.(*ast.KeyValueExpr); return ok })
	for i, elt := range e.Elts {
		kv, _ := elt.(*ast.KeyValueExpr)
		switch {
		case s != nil:
			field, value := f.fieldValue(s, i, elt)
			if field == nil {
				panic(errIllTyped{})
			}
			lit.Args = append(lit.Args, &Expr{Op: FieldOf, N: f.fieldID(f.goType(e), field), X: f.value(value), Type: f.typeID(field.Type())})
		case len(e.Elts) > longestList:
			// Leave the elements out, but not the sites that they hold.
			for n := range ast.Preorder(elt) {
				if fn, ok := n.(*ast.FuncLit); ok {
					lit.Args = append(lit.Args, f.closure(fn))
					break
				}
			}
		case kv != nil:
			lit.Args = append(lit.Args, f.value(kv.Key), f.value(kv.Value))
		default:
			lit.Args = append(lit.Args, f.value(elt))
		}
	}
	switch {
	case s != nil:
		lit.Op = Struct
	case len(e.Elts) > longestList:
	case f.shape(t) == MapShape:
		lit.Op = Map
	case !keyed:
		lit.Op = List
	}
	return lit
}

// fieldValue returns the field that element i of a struct literal sets.
func (f *funcBuilder) fieldValue(st *types.Struct, i int, elt ast.Expr) (*types.Var, ast.Expr) {
	if kv, ok := elt.(*ast.KeyValueExpr); ok {
		field, _ := f.used(kv.Key).(*types.Var)
		return field, kv.Value
	}
	if i >= st.NumFields() {
		return nil, elt
	}
	return st.Field(i), elt
}
