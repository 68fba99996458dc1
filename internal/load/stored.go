package load

import (
	"bytes"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/retrylint/retrylint/internal/cache"
	"github.com/retrylint/retrylint/internal/known/models"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A stored unit is what the cache keeps of it for its importers.
type stored struct {
	exportData []byte // nil if it was not thought worth writing
	fakeC      bool

	// Its fact, without the packages below, is one of these. Most are a summary
	// of a few lines, which is not worth the compressor that encoding sets up.
	summary *sketch.Package
	fact    []byte
}

// plan returns the units that are asked and all below them, each after its
// imports. It fetches those that need not be loaded from source.
//
// Export data holds the types that it mentions, so only the direct imports of
// what is loaded need any. To spare a first run, it is written only for the
// project, for what that imports, and for what has once been found to lack it.
func (b *build) plan() (needed []*unit) {
	factWanted, typesWanted := make(map[*unit]bool), make(map[*unit]bool)
	for _, u := range slices.Backward(b.units) {
		for _, dep := range u.imports {
			dep.exports = dep.exports || u.inFull()
		}
		if !u.asked && !factWanted[u] {
			continue
		}
		u.exports = u.exports || u.inFull()
		if !u.asked && u.key != noKey && u.ImportPath != "unsafe" {
			u.fetch(typesWanted[u])
		}
		for _, dep := range u.imports {
			factWanted[dep] = true
			typesWanted[dep] = typesWanted[dep] || u.stored == nil
		}
		needed = append(needed, u)
	}
	slices.Reverse(needed)
	return needed
}

func (u *unit) fetch(withTypes bool) {
	if u.Standard && !withTypes {
		u.stored = new(stored) // it has no fact
		return
	}
	s, ok := cache.Get[stored](u.build.cache, u.key)
	if ok && withTypes && s.exportData == nil {
		u.exports = true
	} else if ok {
		u.stored = &s
	}
}

// store caches a unit that was loaded from source.
func (u *unit) store() {
	switch {
	case u.key == noKey, u.Standard && !u.exports:
		return
	case u.Name == "main":
		return // only its own tests import it, and its fact hides the packages below
	}
	s := stored{fakeC: u.fakeC, summary: u.summary()}
	if s.summary == nil && u.fact != nil {
		var err error
		if s.fact, err = u.encodeFact(); err != nil {
			return
		}
	}
	if u.exports {
		s.exportData = u.writeTypes()
	}
	cache.Put(u.build.cache, u.key, s)
}

// writeTypes returns the unit's export data, or nil.
func (u *unit) writeTypes() []byte {
	defer func() { _ = recover() }() // types that lack their parts from C may be more than the writer can take
	var data bytes.Buffer
	if err := gcexportdata.Write(&data, u.build.fset, u.types); err != nil {
		return nil
	}
	return data.Bytes()
}

// summary returns the unit's own part of its fact, if that holds no code.
func (u *unit) summary() *sketch.Package {
	if u.fact == nil || u.inProject() || models.Has(u.path()) {
		return nil
	}
	if pkg := sketch.NewProgram([]*sketch.Fact{u.fact}).Package(u.path()); pkg != nil && pkg.Provenance == sketch.Summary {
		return pkg
	}
	return nil
}

// encodeFact encodes the unit's own part of its fact. That reaches the packages
// below through the copies that importFact has made, so these are blank meanwhile.
func (u *unit) encodeFact() ([]byte, error) {
	for _, lent := range u.lentFacts {
		defer func(whole sketch.Fact) { *lent = whole }(*lent)
		*lent = sketch.Fact{}
	}
	return u.fact.GobEncode()
}

// restore sets up a unit that was fetched. Its types stay empty until an importer needs them.
func (u *unit) restore() error {
	var imports []*types.Package
	var facts []*sketch.Fact
	for _, id := range u.Imports {
		if dep := u.imports[id]; dep != nil && dep.types != nil {
			imports = append(imports, dep.types)
			if dep.fact != nil {
				facts = append(facts, dep.fact)
			}
		}
	}
	if u.stored.summary != nil {
		u.fact = sketch.NewFact(u.stored.summary, facts)
	}
	if u.stored.fact != nil {
		own := new(sketch.Fact)
		if err := own.GobDecode(u.stored.fact); err != nil {
			return err
		}
		// An empty package, which nothing imports, joins the parts.
		u.fact = sketch.NewFact(&sketch.Package{Path: u.path() + " and below"}, append([]*sketch.Fact{own}, facts...))
	}
	u.types, u.fakeC = types.NewPackage(u.path(), u.Name), u.stored.fakeC
	u.types.SetImports(imports)
	return nil
}

// readTypes fills in the types of a unit that came from the cache. That adds
// to the packages below it those of their types which it mentions.
func (u *unit) readTypes() error {
	u.readOnce.Do(func() {
		if u.stored == nil {
			return
		}
		u.build.typesLock.Lock()
		defer u.build.typesLock.Unlock()
		// Read would replace the imports, by which the checker words its errors.
		defer u.types.SetImports(u.types.Imports())

		below := make(map[string]*types.Package)
		addWithImports(below, u.types)
		if _, err := gcexportdata.Read(bytes.NewReader(u.stored.exportData), u.build.fset, below, u.path()); err != nil {
			u.readError = fmt.Errorf("%w; %s=off avoids it", err, cache.Variable)
		}
	})
	return u.readError
}

func addWithImports(byPath map[string]*types.Package, pkg *types.Package) {
	if byPath[pkg.Path()] == nil {
		byPath[pkg.Path()] = pkg
		for _, imported := range pkg.Imports() {
			addWithImports(byPath, imported)
		}
	}
}
