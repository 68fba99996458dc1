package sketch

import (
	"fmt"
	"go/ast"
	"go/types"
	"hash/fnv"
	"reflect"
	"strings"
)

var errorType = types.Universe.Lookup("error").Type()

// namedOf returns the named type that t is, or points to.
func namedOf(t types.Type) *types.Named {
	t = types.Unalias(t)
	if p, ok := t.(*types.Pointer); ok {
		t = types.Unalias(p.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}

// typeName returns "path.Name" for a named type or a pointer to one.
func typeName(t types.Type) string {
	named := namedOf(t)
	if named == nil {
		return ""
	}
	if pkg := named.Obj().Pkg(); pkg != nil {
		return pkg.Path() + "." + named.Obj().Name()
	}
	return named.Obj().Name()
}

func shapeOf(t types.Type) Shape {
	if t == nil {
		return OtherShape
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		obj := named.Obj()
		switch {
		case obj.Pkg() == nil && obj.Name() == "error":
			return ErrorShape
		case obj.Pkg() == nil:
		case obj.Name() == "Duration" && obj.Pkg().Path() == "time":
			return DurationShape
		case obj.Name() == "Time" && obj.Pkg().Path() == "time":
			return TimeShape
		case obj.Name() == "Context" && obj.Pkg().Path() == "context":
			return ContextShape
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicShape(u.Info())
	case *types.Struct:
		return StructShape
	case *types.Pointer:
		return PointerShape
	case *types.Slice, *types.Array:
		return SliceShape
	case *types.Map:
		return MapShape
	case *types.Chan:
		return ChanShape
	case *types.Signature:
		return FuncShape
	case *types.Interface:
		if _, generic := types.Unalias(t).(*types.TypeParam); generic {
			return OtherShape
		}
		if types.Implements(t, errorType.Underlying().(*types.Interface)) {
			return ErrorShape
		}
		return InterfaceShape
	}
	return OtherShape
}

func basicShape(info types.BasicInfo) Shape {
	switch {
	case info&types.IsBoolean != 0:
		return BoolShape
	case info&types.IsUnsigned != 0:
		return UintShape
	case info&types.IsInteger != 0:
		return IntShape
	case info&types.IsFloat != 0:
		return FloatShape
	case info&types.IsString != 0:
		return StringShape
	}
	return OtherShape
}

// typeID returns the index of t in the package's table. Index 0 is no type.
func (b *builder) typeID(t types.Type) TypeID {
	if t == nil {
		return 0
	}
	if id, ok := b.typeIDs[t]; ok {
		return id
	}
	entry := Type{Shape: shapeOf(t), Name: typeName(t)}
	if entry.Name != "" {
		b.typeIDs[t] = 0 // for a type that contains itself
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for m := range u.Methods() {
			entry.Methods = append(entry.Methods, methodOf(m))
		}
		entry.Unwraps = unwraps(u)
	case interface{ Elem() types.Type }:
		entry.Elem = b.typeID(u.Elem())
		entry.Embeds = entry.Shape == PointerShape && b.pkg.Types[entry.Elem].Embeds
	case *types.Signature:
		if u.Results().Len() == 1 && returnsError(u) {
			entry.Elem = b.typeID(errorType)
		}
	case *types.Struct:
		for f := range u.Fields() {
			entry.Embeds = entry.Embeds || f.Embedded()
		}
	}
	key := typeKey{entry.Shape, entry.Name, entry.Elem, ""}
	if entry.Name == "" && entry.Methods != nil {
		key.methods = fmt.Sprint(entry.Methods)
	}
	id, ok := b.typeKeys[key]
	if !ok {
		id = TypeID(len(b.pkg.Types))
		b.pkg.Types = append(b.pkg.Types, entry)
		b.typeKeys[key] = id
	}
	b.typeIDs[t] = id
	return id
}

// A typeKey tells the entries of the type table apart.
type typeKey struct {
	shape   Shape
	name    string
	elem    TypeID
	methods string
}

func methodOf(fn *types.Func) Method {
	hash := fnv.New32()
	for _, tuple := range []*types.Tuple{fn.Signature().Params(), fn.Signature().Results()} {
		for v := range tuple.Variables() {
			hash.Write(append([]byte(typeName(v.Type())), byte(shapeOf(v.Type()))))
		}
		hash.Write([]byte{';'})
	}
	return Method{fn.Name(), hash.Sum32()}
}

// unwraps reports whether an interface asks for nothing but the errors within an error.
func unwraps(iface *types.Interface) bool {
	if iface.NumMethods() != 1 {
		return false
	}
	sig := iface.Method(0).Signature()
	if sig.Params().Len() > 0 || sig.Results().Len() != 1 {
		return false
	}
	result := sig.Results().At(0).Type()
	return types.Identical(result, errorType) || types.Identical(result, types.NewSlice(errorType))
}

// fieldID returns the index of a field of owner in the package's table.
func (b *builder) fieldID(owner types.Type, v *types.Var) int64 {
	v = v.Origin()
	id, ok := b.fieldIDs[v]
	if !ok {
		id = int64(len(b.pkg.Fields))
		b.fieldIDs[v] = id
		b.pkg.Fields = append(b.pkg.Fields, Field{Name: v.Name(), Owner: typeName(owner), Exported: v.Exported()})
	}
	return id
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

func returnsError(sig *types.Signature) bool {
	n := sig.Results().Len()
	return n > 0 && shapeOf(sig.Results().At(n-1).Type()) == ErrorShape
}

// sendsRequest reports whether a signature yields an HTTP response or an error.
func sendsRequest(sig *types.Signature) bool {
	return sig.Results().Len() == 2 && returnsError(sig) && isResponse(sig.Results().At(0).Type())
}

func isResponse(t types.Type) bool {
	named := namedOf(t)
	return named != nil && named.Obj().Name() == "Response" && typeName(t) == "net/http.Response"
}

func isAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// overItems reports whether each round of a range statement takes a new item,
// as opposed to a number, a delay or a tick.
func overItems(info *types.Info, loop *ast.RangeStmt) bool {
	t := info.TypeOf(loop.X)
	if t == nil {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&types.IsString != 0
	case *types.Map:
		return true
	case *types.Chan:
		return loop.Key != nil && !shapeOf(u.Elem()).Numeric()
	case interface{ Elem() types.Type }:
		s, isStruct := u.Elem().Underlying().(*types.Struct)
		return !shapeOf(u.Elem()).Numeric() && !(isStruct && s.NumFields() == 0)
	case *types.Signature:
		return loop.Key != nil && !shapeOf(info.TypeOf(loop.Key)).Numeric()
	}
	return true
}

// documentFields lists the names under which a value of type t is serialized,
// nested ones too: one of them may be an idempotency key.
func (b *builder) documentFields(t types.Type) string {
	names, ok := b.documents[t]
	if !ok {
		names = strings.Join(appendFieldNames(nil, t, 3), " ")
		b.documents[t] = names
	}
	return names
}

func appendFieldNames(names []string, t types.Type, depth int) []string {
	const most = 64
	for range 3 {
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			t = container.Elem()
		}
	}
	s, ok := t.Underlying().(*types.Struct)
	if !ok || depth == 0 {
		return names
	}
	for i := 0; i < s.NumFields() && len(names) < most; i++ {
		f := s.Field(i)
		name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		if name == "" {
			name = f.Name()
		}
		if shape := shapeOf(f.Type()); !f.Exported() && !f.Embedded() || shape == BoolShape || shape == TimeShape {
			continue
		}
		names = appendFieldNames(append(names, name), f.Type(), depth-1)
	}
	return names
}
