package sketch

import (
	"slices"
	"strings"
	"sync"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/models"
)

// A Program is the sketches that one package can see.
type Program struct {
	own       *Package
	below     map[string]*entry
	unvisited []*Fact               // those that have yet to be added to below
	owners    map[string]Provenance // see ProvenanceOf
}

// NewProgram returns the program made of the facts of a package's imports.
func NewProgram(imports []*Fact) *Program {
	return &Program{below: map[string]*entry{}, unvisited: slices.Clip(imports), owners: map[string]Provenance{}}
}

// Package returns the sketches or the model of a package, or nil.
func (p *Program) Package(path string) *Package {
	switch {
	case p.own != nil && p.own.Path == path:
		return p.own
	case p.isModelled(path):
		return model(path, p.versionOf(path))
	case known.Standard(path) && (p.own == nil || !known.Standard(p.own.Path)):
		return nil
	}
	return p.imported(path)
}

func (p *Program) isModelled(path string) bool {
	return models.Has(path) && models.Covers(path, p.versionOf(path))
}

func (p *Program) versionOf(path string) string {
	if pkg := p.imported(path); pkg != nil {
		return pkg.Version
	}
	return ""
}

func (p *Program) imported(path string) *Package {
	// Most calls go to a direct import, so the search goes no further than it must.
	for ; p.below[path] == nil && len(p.unvisited) > 0; p.unvisited = p.unvisited[1:] {
		f := p.unvisited[0]
		if f.own != nil {
			if p.below[f.own.path] != nil {
				continue
			}
			p.below[f.own.path] = f.own
		}
		p.unvisited = append(p.unvisited, f.imports...)
	}
	if e := p.below[path]; e != nil {
		return e.decoded()
	}
	return nil
}

// Func returns the function or initializer of a package by its name, or nil.
func (p *Program) Func(path, name string) *Func {
	if pkg := p.Package(path); pkg != nil {
		return pkg.Func(name)
	}
	return nil
}

// ProvenanceOf tells whose code the package of a type or a variable holds.
func (p *Program) ProvenanceOf(name string) Provenance {
	provenance, ok := p.owners[name]
	if !ok {
		if pkg := p.Package(PathOf(name)); pkg != nil {
			provenance = pkg.Provenance
		}
		p.owners[name] = provenance
	}
	return provenance
}

// Method returns the code of a method of a named type, or nil.
func (p *Program) Method(t *Type, name string) *Func {
	if fn := p.Func(PathOf(t.Name), t.Name+"."+name); fn != nil && fn.Code != nil {
		return fn
	}
	return nil
}

// PathOf returns the import path in the name of a type or a variable.
func PathOf(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

// lowered holds a func() *Package for each model that has been asked for.
var lowered sync.Map

func model(path, version string) *Package {
	key := [2]string{path, version}
	get, ok := lowered.Load(key)
	if !ok {
		get, _ = lowered.LoadOrStore(key, sync.OnceValue(func() *Package {
			m := models.Load(path, version)
			pkg := Lower(Source{Fset: m.Fset, Files: m.Files, Types: m.Types, Info: m.Info}, NewProgram(nil)).Package
			pkg.Provenance = Model
			return pkg
		}))
	}
	return get.(func() *Package)()
}
