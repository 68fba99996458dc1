package link

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// An index is a sketch.Catalog by name.
type index struct {
	stores      map[string][]sketch.Store
	makes, uses map[string][]string
}

func (s *Sight) indexOf(pkg *sketch.Package) *index {
	x := s.indexes[pkg]
	if x == nil {
		x = &index{stores: map[string][]sketch.Store{}, makes: byName(pkg.Makes), uses: byName(pkg.Uses)}
		for _, store := range pkg.Stores {
			x.stores[store.Name] = append(x.stores[store.Name], store)
		}
		s.indexes[pkg] = x
	}
	return x
}

// initializes reports whether a store is part of making a value of the owner's type.
func (x *index) initializes(store sketch.Store, owner string) bool {
	return store.Kind == sketch.InLiteral || slices.Contains(x.makes[owner], store.By)
}

func byName(references []sketch.Reference) map[string][]string {
	by := map[string][]string{}
	for _, r := range references {
		by[r.Name] = append(by[r.Name], r.By)
	}
	return by
}

// A Use is what the code in sight does with a field once its struct is made.
type Use uint8

const (
	Unset    Use = iota // nothing gives it a value, but for options and setters that nothing calls
	Fixed               // only its makers do
	Tally               // it is counted or set back to a constant
	Settable            // an option or a setter that something calls sets it too
	Changing            // it is state
)

// UseOf tells what becomes of a field.
func (s *Sight) UseOf(f *sketch.Field) Use { return memoized(s.uses, f, s.findUse) }

func memoized[K comparable, V any](memo map[K]V, key K, compute func(K) V) V {
	v, ok := memo[key]
	if !ok {
		v = compute(key)
		memo[key] = v
	}
	return v
}

func (s *Sight) findUse(f *sketch.Field) Use {
	use := Unset
	for _, pkg := range s.around(f.Owner) {
		x := s.indexOf(pkg)
		for _, store := range x.stores[f.Key()] {
			switch {
			case x.initializes(store, f.Owner):
				use = max(use, Fixed)
			case store.Kind == sketch.Counted:
				use = max(use, Tally)
			case store.Kind == sketch.Constant && slices.ContainsFunc(x.stores[f.Key()], isCounted):
			case store.Kind != sketch.Parameter:
				return Changing
			case s.isUsed(store.By, f.Owner):
				use = max(use, Settable)
			}
		}
	}
	return use
}

// Changes reports whether a field is state, and no setting.
func (s *Sight) Changes(f *sketch.Field) bool {
	use := s.UseOf(f)
	return use == Tally || use == Changing
}

func isCounted(s sketch.Store) bool { return s.Kind == sketch.Counted }

// isUsed reports whether the packages around a type mention a function.
func (s *Sight) isUsed(fn, typeName string) bool {
	return slices.ContainsFunc(s.around(typeName), func(pkg *sketch.Package) bool { return len(s.indexOf(pkg).uses[fn]) > 0 })
}

// Reassigned reports whether anything in sight changes a package variable.
func (s *Sight) Reassigned(name string, t *sketch.Type) bool {
	return slices.ContainsFunc(s.around(name), func(pkg *sketch.Package) bool {
		return slices.ContainsFunc(s.indexOf(pkg).stores[name], func(store sketch.Store) bool {
			return store.Kind != sketch.Exposed || t.Shape != sketch.StructShape
		})
	})
}

// HasSeveralWriters reports whether several functions change a field or a package variable,
// so that one may overwrite what another has stored.
func (s *Sight) HasSeveralWriters(key, owner string) bool {
	first := ""
	for _, pkg := range s.around(owner) {
		x := s.indexOf(pkg)
		for _, store := range x.stores[key] {
			switch {
			case x.initializes(store, owner):
			case first == "":
				first = store.By
			case store.By != first:
				return true
			}
		}
	}
	return false
}

// Makers returns the functions in sight that make a value of a named type.
func (s *Sight) Makers(typeName string) []*sketch.Func {
	return memoized(s.makers, typeName, s.findMakers)
}

func (s *Sight) findMakers(typeName string) (makers []*sketch.Func) {
	for _, pkg := range s.around(typeName) {
		makers = append(makers, funcs(pkg, s.indexOf(pkg).makes[typeName])...)
	}
	return makers
}

// Setters returns the functions in sight that store to a field.
func (s *Sight) Setters(f *sketch.Field) []*sketch.Func { return memoized(s.setters, f, s.findSetters) }

func (s *Sight) findSetters(f *sketch.Field) (setters []*sketch.Func) {
	for _, pkg := range s.around(f.Owner) {
		for _, store := range s.indexOf(pkg).stores[f.Key()] {
			if fn := pkg.Func(store.By); fn != nil && fn.Code != nil && !slices.Contains(setters, fn) {
				setters = append(setters, fn)
			}
		}
	}
	return setters
}

// Users returns the other functions of the package itself that mention fn.
func (s *Sight) Users(fn *sketch.Func) []*sketch.Func {
	return slices.DeleteFunc(funcs(s.own, s.indexOf(s.own).uses[fn.Name]), func(user *sketch.Func) bool { return user == fn })
}

func funcs(pkg *sketch.Package, names []string) (found []*sketch.Func) {
	for _, name := range names {
		if fn := pkg.Func(name); fn != nil && fn.Code != nil {
			found = append(found, fn)
		}
	}
	return found
}

// SoleStorer returns the function that stores to a field or a package variable, if
// just one in sight does. The owner is the field's type, or the variable itself.
func (s *Sight) SoleStorer(name, owner string) *sketch.Func {
	var storers []*sketch.Func
	for _, pkg := range s.around(owner) {
		for _, store := range s.indexOf(pkg).stores[name] {
			storers = append(storers, pkg.Func(store.By))
		}
	}
	if len(storers) != 1 {
		return nil
	}
	return storers[0]
}
