package sketch

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/known"
)

// A Catalog tells where a package's values come from. Tests are no evidence, or the
// answer would depend on whether a driver loads them. Its lists are in source order.
type Catalog struct {
	// Concrete are its named types that have methods, without test doubles.
	Concrete []Concrete

	// Stores are the writes to fields and to package variables.
	Stores []Store

	// Makes are the struct literals and zero values of named types, and Uses the
	// calls of declared functions and their uses as values.
	Makes, Uses []Reference
}

// A Concrete is a type that may implement an interface.
type Concrete struct {
	Type    TypeID
	Methods []Method
}

// A Reference is a function's mention of a type or of another function.
type Reference struct {
	Name string
	By   string // the declaration that it stands in
}

// A Store is a write to a field, by its key, or to a package variable.
type Store struct {
	Reference
	Kind StoreKind
}

// A StoreKind tells what is stored.
type StoreKind uint8

const (
	InLiteral StoreKind = iota // anything, as the struct is made
	Constant                   // a constant or a declared function
	Parameter                  // what the declaration was given, as in an option or a setter
	Counted                    // a number computed from the old one
	Computed                   // anything else
	Exposed                    // its address is taken
)

func (b *builder) catalog(funcs []*Func) {
	seen := map[Store]bool{}
	for _, fn := range funcs {
		if !b.isTest(fn.extent.Pos) {
			(&cataloguer{b.pkg, fn.Name, seen}).function(fn)
		}
	}
	for _, file := range b.Files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if pkg := b.prog.Package(path); pkg != nil && pkg.Provenance != Summary && !b.isTest(file.Pos()) && !slices.Contains(b.pkg.Imports, path) {
				b.pkg.Imports = append(b.pkg.Imports, path)
			}
		}
	}
	if known.TestPackage(b.Types.Name()) {
		return
	}
	for _, name := range b.Types.Scope().Names() {
		obj, ok := b.Types.Scope().Lookup(name).(*types.TypeName)
		if ok && !obj.IsAlias() && !types.IsInterface(obj.Type()) && !b.isTest(obj.Pos()) && !known.TestDouble(name) {
			b.addConcrete(obj.Type())
		}
	}
}

// addConcrete lists the methods that a type declares itself. One that only embeds
// an implementation adds nothing to it.
func (b *builder) addConcrete(t types.Type) {
	named, ok := t.(*types.Named)
	if !ok || named.NumMethods() == 0 {
		return
	}
	c := Concrete{Type: b.typeID(t)}
	if shapeOf(t) == StructShape {
		c.Type = b.typeID(types.NewPointer(t))
	}
	for sel := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if !b.isTest(sel.Obj().Pos()) {
			c.Methods = append(c.Methods, methodOf(sel.Obj().(*types.Func)))
		}
	}
	b.pkg.Concrete = append(b.pkg.Concrete, c)
}

// A cataloguer catalogues one declaration.
type cataloguer struct {
	pkg  *Package
	by   string
	seen map[Store]bool
}

func (x *cataloguer) function(fn *Func) {
	for i := range fn.Code {
		in := &fn.Code[i]
		if in.Calls() && in.X == nil {
			x.use(in.Callee)
		}
		for j, dst := range in.Dst {
			kind := Computed
			if in.Kind == Assign {
				kind = storeKind(fn, in, in.Src[j])
			}
			x.store(dst, kind)
		}
		for e := range in.Exprs() {
			x.expr(e)
		}
	}
	for _, closure := range fn.Closures {
		x.function(closure)
	}
}

func (x *cataloguer) expr(e *Expr) {
	switch t := &x.pkg.Types[e.Type]; e.Op {
	case FuncRef:
		x.use(CalleeID(e.N))
	case Address:
		x.store(e.X, Exposed)
	case Struct, Zero:
		if t.Name != "" && (t.Shape == StructShape || e.Op == Struct) && !known.Standard(PathOf(t.Name)) {
			x.refer(&x.pkg.Makes, t.Name)
		}
		for _, field := range e.Args {
			x.store(field, InLiteral)
		}
	}
}

func (x *cataloguer) use(id CalleeID) {
	if c := &x.pkg.Callees[id]; !c.Abstract && !(known.Standard(c.Path) && c.Path != x.pkg.Path) {
		x.refer(&x.pkg.Uses, c.Name)
	}
}

func (x *cataloguer) refer(list *[]Reference, name string) {
	if r := (Reference{name, x.by}); !x.seen[Store{r, Exposed + 1}] {
		x.seen[Store{r, Exposed + 1}] = true
		*list = append(*list, r)
	}
}

func (x *cataloguer) store(place *Expr, kind StoreKind) {
	name := place.S
	switch place.Op {
	case Global:
	case FieldOf:
		name = x.pkg.Fields[place.N].Key()
	default:
		return
	}
	if s := (Store{Reference{name, x.by}, kind}); !x.seen[s] && !strings.HasPrefix(name, ".") {
		x.seen[s] = true
		x.pkg.Stores = append(x.pkg.Stores, s)
	}
}

func storeKind(fn *Func, in *Instr, src *Expr) StoreKind {
	if in.Mark&Update != 0 {
		return Counted
	}
	switch src = src.Bare(); src.Op {
	case Int, Float, String, Bool, Nil, Zero, FuncRef:
		return Constant
	case Local:
		for range src.Up {
			fn = fn.parent
		}
		if int(src.N) < fn.Params {
			return Parameter
		}
	}
	return Computed
}
