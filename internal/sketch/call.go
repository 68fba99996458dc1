package sketch

import (
	"go/ast"
	"go/types"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
)

// A calleeKey tells the entries of the callee table apart.
type calleeKey struct {
	object  types.Object
	traits  Traits
	results *types.Tuple
	iface   TypeID
}

// call lowers a call, a conversion or a use of a builtin, and returns its
// results if they are wanted.
func (f *funcBuilder) call(e *ast.CallExpr, wanted bool) []*Expr {
	tv := f.Info.Types[e.Fun]
	obj := f.used(e.Fun)
	if tv.IsType() && len(e.Args) == 1 {
		return []*Expr{{Op: Convert, X: f.value(e.Args[0]), Type: f.typeID(tv.Type), At: f.position(e.Lparen)}}
	}
	if builtin, ok := obj.(*types.Builtin); ok {
		return []*Expr{f.builtin(builtin.Name(), e)}
	}
	if tv.Type == nil {
		tv.Type = f.goType(e.Fun)
	}
	sig, ok := tv.Type.Underlying().(*types.Signature)
	if !ok {
		if !f.mayBeUntyped(e.Fun) {
			panic(errIllTyped{})
		}
		return []*Expr{{Op: Unknown, Args: f.exprs(e.Args)}}
	}
	if !wanted && locks(obj) {
		return nil
	}

	in := Instr{Kind: Call, extent: Extent{e.Pos(), e.End()}}
	if fn, ok := obj.(*types.Func); ok {
		in.Callee = f.calleeID(fn, e.Fun)
		if sel, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok {
			if s := f.Info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
				in.Src = []*Expr{f.receiver(sel, s)}
			}
		}
	} else {
		in.X, in.Callee = f.expr(e.Fun), f.valueCalleeID(obj, sig)
	}
	in.Src = append(in.Src, f.arguments(e, sig, known.Serializes(f.pkg.Callees[in.Callee].Role))...)
	in.Mark = f.marks(e, sig, in.Src)
	if wanted {
		for r := range sig.Results().Variables() {
			in.Dst = append(in.Dst, f.temp(f.typeID(r.Type())))
		}
	}
	if f.pkg.Callees[in.Callee].Role == known.Exit {
		in = Instr{Kind: Exit, Src: in.Src}
	}
	f.emit(in, e.Lparen)
	return in.Dst
}

// locks reports whether obj takes or frees a mutex, which with one goroutine to
// follow changes nothing.
func locks(obj types.Object) bool {
	if obj == nil || obj.Pkg() == nil || obj.Pkg().Path() != "sync" {
		return false
	}
	name := obj.Name()
	return name == "Lock" || name == "Unlock" || name == "RLock" || name == "RUnlock"
}

// mayBeUntyped reports whether a function of no known signature is no error:
// it is one of C's, or of a type parameter's type.
func (f *funcBuilder) mayBeUntyped(fun ast.Expr) bool {
	if sel, ok := fun.(*ast.SelectorExpr); ok {
		if pkg, ok := f.used(sel.X).(*types.PkgName); ok && pkg.Imported().Path() == "C" {
			return true
		}
	}
	_, generic := types.Unalias(f.goType(fun)).(*types.TypeParam)
	return generic
}

// arguments lowers the operands of a call, with the variadic ones as a list.
func (f *funcBuilder) arguments(e *ast.CallExpr, sig *types.Signature, maySerialize bool) []*Expr {
	n := len(e.Args)
	if n == 1 && isCall(e.Args[0]) {
		if t, ok := f.goType(e.Args[0]).(*types.Tuple); ok {
			n = t.Len()
		}
	}
	args, params := f.values(e.Args, n), sig.Params()
	for i, arg := range e.Args {
		if !maySerialize || i >= params.Len() || !isEmptyInterface(params.At(i).Type()) {
			continue
		}
		if names := f.documentFields(f.goType(arg)); names != "" {
			args[i] = &Expr{Op: Document, X: args[i], S: names, Type: args[i].Type}
		}
	}
	if last := params.Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() && len(args) >= last {
		rest := &Expr{Op: List, Args: slices.Clone(args[last:]), Type: f.typeID(params.At(last).Type())}
		args = append(args[:last], rest)
	}
	if len(args) != params.Len() {
		panic(errIllTyped{})
	}
	return args
}

func isCall(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok
}

func isEmptyInterface(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.Empty()
}

func (f *funcBuilder) marks(e *ast.CallExpr, sig *types.Signature, args []*Expr) (m Mark) {
	if f.idempotent != nil && f.idempotent(e) {
		m |= Idempotent
	}
	if sendsRequest(sig) && f.body != nil && f.usesOnlyStatus(e) {
		m |= StatusOnly
	}
	isRefusal := func(arg *Expr) bool { return arg.Op == Int && arg.N == http.StatusTooManyRequests }
	for _, arg := range args {
		if isRefusal(arg) || arg.Op == List && sig.Variadic() && slices.ContainsFunc(arg.Args, isRefusal) {
			m |= Refusal
		}
	}
	return m
}

func (f *funcBuilder) calleeID(fn *types.Func, e ast.Expr) CalleeID {
	sig := fn.Signature()
	if sig.TypeParams().Len() > 0 {
		if instance, ok := f.goType(e).(*types.Signature); ok {
			sig = instance
		}
	}
	key := calleeKey{object: fn, traits: f.traitsOf(fn), results: sig.Results()}
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && isAbstract(fn) {
		// The operand's own type may ask for more methods than the one that declares this.
		if key.iface = f.typeOf(sel.X); !f.shape(key.iface).Abstract() {
			key.iface = f.typeID(sig.Recv().Type())
		}
	}
	return f.internCallee(key, sig, func() Callee {
		c := Callee{Name: f.nameOf(fn), Short: fn.Name(), Method: fn.Signature().Recv() != nil, Abstract: isAbstract(fn), Role: f.roleOf(fn)}
		if fn.Pkg() != nil {
			c.Path = fn.Pkg().Path()
		}
		return c
	})
}

// valueCalleeID describes the call of a function value, which obj may name.
func (f *funcBuilder) valueCalleeID(obj types.Object, sig *types.Signature) CalleeID {
	name := "func"
	if obj != nil {
		name = obj.Name()
	}
	return f.internCallee(calleeKey{object: obj, traits: Hooks | abstractTraits(sig), results: sig.Results()}, sig, func() Callee {
		return Callee{Name: name, Short: name, Abstract: true}
	})
}

func (f *funcBuilder) internCallee(key calleeKey, sig *types.Signature, describe func() Callee) CalleeID {
	id, ok := f.calleeIDs[key]
	if !ok {
		c := describe()
		c.Traits, c.Interface, c.Local = key.traits, key.iface, c.Abstract && staysLocal(sig)
		for r := range key.results.Variables() {
			c.Results = append(c.Results, f.typeID(r.Type()))
		}
		for i := range sig.Params().Len() {
			if name := typeName(sig.Params().At(i).Type()); name == "io.Reader" || name == "io.ReadCloser" {
				c.Readers |= 1 << i
			}
		}
		if c.Method {
			c.Readers <<= 1
		}
		id = CalleeID(len(f.pkg.Callees))
		f.pkg.Callees = append(f.pkg.Callees, c)
		f.calleeIDs[key] = id
	}
	return id
}

func (f *funcBuilder) builtin(name string, e *ast.CallExpr) *Expr {
	t := f.typeOf(e)
	if len(e.Args) == 0 {
		return &Expr{Op: Unknown, Type: t}
	}
	switch name {
	case "len":
		return &Expr{Op: Len, X: f.expr(e.Args[0]), Type: t}
	case "min":
		return &Expr{Op: Min, Args: f.exprs(e.Args), Type: t}
	case "max":
		return &Expr{Op: Max, Args: f.exprs(e.Args), Type: t}
	case "append":
		if e.Ellipsis.IsValid() && len(e.Args) == 2 {
			return &Expr{Op: Append, X: f.expr(e.Args[0]), Y: f.expr(e.Args[1]), Type: t}
		}
		return &Expr{Op: Append, X: f.expr(e.Args[0]), Y: &Expr{Op: List, Args: f.exprs(e.Args[1:]), Type: t}, Type: t}
	case "new":
		value := &Expr{Op: Zero, Type: f.pkg.Types[t].Elem}
		if !f.Info.Types[e.Args[0]].IsType() {
			value = f.value(e.Args[0])
		}
		if f.shape(value.Type) == StructShape {
			return f.address(value, t)
		}
		return &Expr{Op: NewCell, X: value, Type: t}
	case "make":
		switch {
		case f.shape(t) == MapShape:
			return &Expr{Op: Map, Type: t}
		case f.shape(t) == SliceShape && len(e.Args) > 1:
			return &Expr{Op: List, Y: f.expr(e.Args[1]), Type: t}
		}
		return &Expr{Op: Struct, Type: t}
	case "recover":
		return &Expr{Op: Nil} // no panic is followed
	case "print", "println":
		f.exprs(e.Args) // for the calls among them
	case "close":
		f.emit(Instr{Kind: Send, X: f.expr(e.Args[0])}, e.Pos())
	case "panic":
		f.emit(Instr{Kind: Exit}, e.Lparen)
	case "copy":
		if len(e.Args) == 2 {
			f.assign(f.place(e.Args[0]), &Expr{Op: Unknown, Args: f.exprs(e.Args[1:]), Type: f.typeOf(e.Args[0])}, e.Pos())
		}
	case "delete", "clear":
		f.emit(Instr{Kind: Escape, Src: f.exprs(e.Args[:1])}, e.Pos())
	}
	return &Expr{Op: Unknown, Type: t}
}
