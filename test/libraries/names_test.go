package libraries

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/known/models"
)

const modelsDir = "../../internal/known/models"

// TestNames checks that each name a model exports is the library's, and has
// its shape. The analysis matches by name, so a misspelt one would silently
// never be used.
func TestNames(t *testing.T) {
	paths := slices.DeleteFunc(models.Paths(), func(path string) bool { return path == models.Unlisted })
	libraries, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(libraries) > 0 {
		t.Fatal("import each modelled path in the behaviour package, and run go mod tidy")
	}

	// A folder serves several versions, and a name need only be in one.
	found := make(map[string]bool)
	for _, library := range libraries {
		model := models.Load(library.PkgPath, "")
		c := comparison{t: t, model: model, found: found, seen: make(map[[2]types.Object]bool)}
		for _, name := range model.Types.Scope().Names() {
			c.member(model.Types.Scope().Lookup(name), library.Types.Scope().Lookup(name))
		}
	}
	for name, ok := range found {
		if !ok {
			t.Errorf("%s is in no version of the library", name)
		}
	}
}

// A comparison sets one model against one version of its library.
type comparison struct {
	t     *testing.T
	model *models.Package
	found map[string]bool // by position and name
	seen  map[[2]types.Object]bool
}

// member compares a name, field or method with the library's, which may be nil.
func (c *comparison) member(model, actual types.Object) {
	if !model.Exported() || model.Pkg() != c.model.Types {
		return
	}
	position := c.model.Fset.Position(model.Pos())
	if c.exempt(position) {
		return
	}
	name := fmt.Sprintf("%s: %s", position, model.Name())
	c.found[name] = c.found[name] || actual != nil
	if actual == nil || becameGetter(model, actual) {
		return
	}
	if !sameKind(model, actual) || !c.alike(model.Type(), actual.Type()) {
		c.t.Errorf("%s\n\tmodel:   %s\n\tlibrary: %s", name, model, actual)
	}
}

// exempt reports whether the comment above a declaration says that the pinned
// library lacks it.
func (c *comparison) exempt(declaration token.Position) bool {
	src, err := os.ReadFile(filepath.Join(modelsDir, declaration.Filename))
	if err != nil {
		c.t.Fatal(err)
	}
	above := strings.Split(string(src), "\n")[declaration.Line-2]
	return strings.HasSuffix(above, "Model only.") || strings.HasSuffix(above, "Older versions only.")
}

// becameGetter reports whether a version has a method in the place of a field.
func becameGetter(model, actual types.Object) bool {
	field, isVar := model.(*types.Var)
	_, isFunc := actual.(*types.Func)
	return isVar && field.IsField() && isFunc
}

func sameKind(model, actual types.Object) bool {
	if model, ok := model.(*types.Const); ok {
		actual, ok := actual.(*types.Const)
		return ok && model.Val().String() == actual.Val().String()
	}
	return fmt.Sprintf("%T", model) == fmt.Sprintf("%T", actual)
}

// alike reports whether values of the two types can stand for each other in
// the analysis, to which one object is as good as another: it only needs the
// fields and methods, which alike compares on the way.
func (c *comparison) alike(model, actual types.Type) bool {
	model, actual = pointee(model), pointee(actual)
	if named, ok := model.(*types.Named); ok && !c.members(named, actual) {
		return true
	}
	switch model := model.Underlying().(type) {
	case *types.Basic:
		return types.Identical(model, actual.Underlying())
	case *types.Slice:
		actual, ok := actual.Underlying().(*types.Slice)
		return ok && c.alike(model.Elem(), actual.Elem())
	case *types.Map:
		actual, ok := actual.Underlying().(*types.Map)
		return ok && c.alike(model.Key(), actual.Key()) && c.alike(model.Elem(), actual.Elem())
	case *types.Chan:
		actual, ok := actual.Underlying().(*types.Chan)
		return ok && c.alike(model.Elem(), actual.Elem())
	case *types.Signature:
		actual, ok := actual.Underlying().(*types.Signature)
		return ok && c.alikeParams(model, actual) && c.alikeTuples(model.Results(), actual.Results())
	}
	switch actual.Underlying().(type) {
	case *types.Struct, *types.Interface:
		return true
	}
	return false
}

// alikeParams lets a model take options that an older version lacks.
func (c *comparison) alikeParams(model, actual *types.Signature) bool {
	params := slices.Collect(model.Params().Variables())
	if model.Variadic() && !actual.Variadic() {
		params = params[:len(params)-1]
	}
	return c.alikeTuples(types.NewTuple(params...), actual.Params())
}

func (c *comparison) alikeTuples(model, actual *types.Tuple) bool {
	if model.Len() != actual.Len() {
		return false
	}
	for i := range model.Len() {
		if !c.alike(model.At(i).Type(), actual.At(i).Type()) {
			return false
		}
	}
	return true
}

// members compares the fields and methods of a named type, and reports
// whether what underlies it is still to be compared.
func (c *comparison) members(model *types.Named, actual types.Type) bool {
	model = model.Origin()
	if _, ok := actual.Underlying().(*types.Signature); ok && hasSample(model) {
		return false // a function that the model makes an object, to be sampled
	}
	if actual, ok := actual.(*types.Named); ok {
		pair := [2]types.Object{model.Obj(), actual.Obj()}
		if c.seen[pair] {
			return false
		}
		c.seen[pair] = true
	}
	methods := slices.Collect(model.Methods())
	var fields []*types.Var
	switch underlying := model.Underlying().(type) {
	case *types.Struct:
		fields = slices.Collect(underlying.Fields())
	case *types.Interface:
		methods = slices.Collect(underlying.Methods())
	}
	lookUp := func(member types.Object) {
		counterpart, _, _ := types.LookupFieldOrMethod(actual, true, nil, member.Name())
		c.member(member, counterpart)
	}
	for _, method := range methods {
		lookUp(method)
	}
	for _, field := range fields {
		lookUp(field)
	}
	return true
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

func hasSample(t *types.Named) bool {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "Sample")
	return method != nil
}
