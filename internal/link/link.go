// Package link answers the questions that no single function does: which
// implementations an interface has, and where a field gets its values.
//
// It answers for one package, from that package and those below it, so that the
// answer is the same in every driver.
package link

import (
	"slices"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A Sight is what one package can see.
type Sight struct {
	*sketch.Program
	own *sketch.Package

	below           []*sketch.Package
	implementations map[*sketch.Type][]*sketch.Type
	indexes         map[*sketch.Package]*index
	uses            map[*sketch.Field]Use
	setters         map[*sketch.Field][]*sketch.Func
	makers          map[string][]*sketch.Func
}

// New returns the sight of a package of prog.
func New(prog *sketch.Program, own *sketch.Package) *Sight {
	return &Sight{
		Program: prog, own: own, implementations: map[*sketch.Type][]*sketch.Type{}, indexes: map[*sketch.Package]*index{},
		uses: map[*sketch.Field]Use{}, setters: map[*sketch.Field][]*sketch.Func{}, makers: map[string][]*sketch.Func{},
	}
}

// Own returns the package whose sight it is.
func (s *Sight) Own() *sketch.Package { return s.own }

// packages returns the package and those that it imports directly, as far as
// they have code. A type further down reaches an interface only by way of one of these.
func (s *Sight) packages() []*sketch.Package {
	if s.below == nil {
		s.below = []*sketch.Package{s.own}
		for _, path := range s.own.Imports {
			if pkg := s.Package(path); pkg != nil {
				s.below = append(s.below, pkg)
			}
		}
	}
	return s.below
}

// Around returns the packages that may set up what a package uses: that one, and those
// that this one can see directly.
func (s *Sight) Around(pkg *sketch.Package) []*sketch.Package {
	if slices.Contains(s.packages(), pkg) {
		return s.packages()
	}
	return append(slices.Clip(s.packages()), pkg)
}

// around returns the packages that have a say in a type or a function of another.
func (s *Sight) around(name string) []*sketch.Package {
	home := s.Package(sketch.PathOf(name))
	if home == nil || home == s.own {
		return []*sketch.Package{s.own}
	}
	return []*sketch.Package{s.own, home}
}

// Implementations returns the types in sight that implement an interface, without
// tests and mocks. An interface of the standard library or of an SDK has too many
// elsewhere, and gets none.
func (s *Sight) Implementations(iface *sketch.Type) []*sketch.Type {
	found, ok := s.implementations[iface]
	if ok || len(iface.Methods) == 0 || s.ProvenanceOf(iface.Name) == sketch.Summary || s.ProvenanceOf(iface.Name) == sketch.Model {
		return found
	}
	for _, pkg := range s.Around(s.Package(sketch.PathOf(iface.Name))) {
		for _, c := range pkg.Concrete {
			lacks := func(m sketch.Method) bool { return !slices.Contains(c.Methods, m) }
			if pkg.Provenance != sketch.Model && !slices.ContainsFunc(iface.Methods, lacks) {
				found = append(found, &pkg.Types[c.Type])
			}
		}
	}
	s.implementations[iface] = found
	return found
}

// Targets returns the code that a call may run, as far as its types tell.
func (s *Sight) Targets(pkg *sketch.Package, callee *sketch.Callee) (targets []*sketch.Func) {
	if !callee.Abstract {
		if fn := s.Func(callee.Path, callee.Name); fn != nil && fn.Code != nil {
			return []*sketch.Func{fn}
		}
		return nil
	}
	for _, t := range s.Implementations(&pkg.Types[callee.Interface]) {
		if fn := s.Method(t, callee.Short); fn != nil {
			targets = append(targets, fn)
		}
	}
	return targets
}
