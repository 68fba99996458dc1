package sketch

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Package holds the sketches of one package, and the tables that they index.
type Package struct {
	Path    string
	Funcs   []*Func // sorted by name
	Types   []Type
	Callees []Callee
	Fields  []Field

	Provenance Provenance
	Version    string   // of its module, if that is not the project's
	Imports    []string // those with code, test files aside
	Catalog

	// Claimed names the retry helpers through which the package itself sends a POST with no key.
	Claimed []string

	// Misreading names the functions that are reported for the unit of a Retry-After.
	Misreading []string

	// Retrying names the declarations whose sites an importer may call or wire up.
	// It need not explore the others again.
	Retrying []string

	// Relaying names those of them that repeat requests of whatever method they are handed.
	Relaying []string

	// Ignores are the ignore directives on its sites, which hold where importers wire those up.
	Ignores []Ignore
}

// An Ignore is a rule that a directive silences for a site.
type Ignore struct {
	Rule string
	File string // a base name
	Site int    // the first line of the site
}

// A Provenance tells whose code a package holds.
type Provenance uint8

const (
	Summary Provenance = iota // of another module, with traits alone
	Project
	Foreign // of another module, with code
	Model   // stands in for a library
)

// Func returns the named function or initializer, or nil.
func (p *Package) Func(name string) *Func {
	i, found := slices.BinarySearchFunc(p.Funcs, name, func(f *Func, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return p.Funcs[i]
}

// link restores the pointers that an encoding leaves out.
func (p *Package) link(parent *Func, funcs []*Func) {
	for _, f := range funcs {
		f.pkg, f.parent = p, parent
		p.link(f, f.Closures)
	}
}

// A Fact is what importers know of a package. It reaches the packages below
// too, because go vet passes on only the facts of direct imports.
type Fact struct {
	own     *entry
	imports []*Fact
}

// An entry is a package in either form. Each is made only when it is asked
// for: most packages below an import are passed on and never opened.
type entry struct {
	path    string
	decoded func() *Package
	encoded func() ([]byte, error)
}

// An encodedPackage is an entry in an encoded fact.
type encodedPackage struct {
	Path string
	Data []byte
}

// NewFact returns the fact for pkg, which refers to packages in imports.
func NewFact(pkg *Package, imports []*Fact) *Fact {
	return &Fact{imports: imports, own: &entry{
		path:    pkg.Path,
		decoded: func() *Package { return pkg },
		encoded: sync.OnceValues(pkg.encode),
	}}
}

// AFact marks Fact as an analysis fact.
func (*Fact) AFact() {}

func (*Fact) String() string { return "sketches" }

// collect adds the packages that f reaches to entries.
func (f *Fact) collect(entries map[string]*entry) {
	if f.own != nil {
		if entries[f.own.path] != nil {
			return
		}
		entries[f.own.path] = f.own
	}
	for _, imported := range f.imports {
		imported.collect(entries)
	}
}

// GobEncode implements gob.GobEncoder.
func (f *Fact) GobEncode() ([]byte, error) {
	entries := map[string]*entry{}
	f.collect(entries)
	var packages []encodedPackage
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		data, err := entries[path].encoded()
		if err != nil {
			return nil, err
		}
		packages = append(packages, encodedPackage{path, data})
	}
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(packages)
	return buf.Bytes(), err
}

// GobDecode implements gob.GobDecoder.
func (f *Fact) GobDecode(data []byte) error {
	var packages []encodedPackage
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&packages); err != nil {
		return err
	}
	for _, p := range packages {
		f.imports = append(f.imports, &Fact{own: &entry{
			path:    p.Path,
			decoded: sync.OnceValue(p.decode),
			encoded: func() ([]byte, error) { return p.Data, nil },
		}})
	}
	return nil
}

func (p encodedPackage) decode() *Package {
	pkg := new(Package)
	if err := gob.NewDecoder(flate.NewReader(bytes.NewReader(p.Data))).Decode(pkg); err != nil {
		// Drivers key their caches on the executable, so this is our bug.
		panic(fmt.Sprintf("sketches of %s: %v", p.Path, err))
	}
	pkg.link(nil, pkg.Funcs)
	return pkg
}

// encode compresses p, since go vet copies it into the fact of every package above.
func (p *Package) encode() ([]byte, error) {
	var buf bytes.Buffer
	w, err := flate.NewWriter(&buf, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	err = errors.Join(gob.NewEncoder(w).Encode(p), w.Close())
	return buf.Bytes(), err
}
