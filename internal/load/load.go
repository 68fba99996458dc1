// Package load runs analyzers over packages in little time and memory.
//
// It asks the go command only for file names, and type-checks from source,
// imports first. Each package is analyzed as soon as it is checked; then its
// syntax is dropped, and its types and facts go once its importers are done.
// Of the standard library only the declarations are checked.
//
// With a cache, a package is loaded from source only if it or one below it has
// changed. The others supply their types as export data, and their facts.
package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
)

// A Config says how to load packages, and what to run on them.
type Config struct {
	Dir   string // where the go command runs; empty for the current directory
	Tags  string // build tags, as for go build
	Tests bool   // load test files too

	// Analyzers run on the packages that match the patterns. [site.Analyzer]
	// runs in any case, and is the only one that may use facts.
	Analyzers []*analysis.Analyzer

	// Progress, if set, is called after each package, dependencies included.
	Progress func(done, total int)
}

// A Package is an analyzed package that matches the patterns. Each file
// belongs to one Package only: with [Config.Tests], a package that has tests
// comes once, with them.
type Package struct {
	ID     string           // as in go/packages: "p", or "p [p.test]"
	Module *analysis.Module // empty outside a module
	Fset   *token.FileSet   // shared by all packages, and valid after the run
	Files  []*ast.File
	Types  *types.Package
	Info   *types.Info

	// Source holds the content of each file as it was parsed, by its path.
	Source map[string][]byte

	Sites       *site.Result
	Diagnostics []Diagnostic
	Results     map[*analysis.Analyzer]any // of the analyzers that succeeded

	unit   *unit
	faults []types.Error

	located []*unit // those whose files the visit may have read by way of DirOf
}

// A Diagnostic is a diagnostic with the analyzer that reported it.
type Diagnostic struct {
	Analyzer *analysis.Analyzer
	analysis.Diagnostic
}

// A Summary is what remains of a run.
type Summary struct {
	// Errors are the faults that kept code from being analyzed, such as type
	// errors and missing dependencies: sorted, and each once.
	Errors []Error

	// Warnings are the go command's, such as that one of the patterns
	// matched no packages.
	Warnings []string

	// Outside counts the matching packages that belong to the standard
	// library or to a dependency, where retry sites are not looked for.
	Outside int

	// Omissions says in a line what errors and nested modules have kept from
	// being checked. It is empty if nothing has been.
	Omissions string

	Timing Timing
}

// A Timing tells where the time went. Its durations add up over the packages
// that ran in parallel, and List is the go command's CPU time on all cores.
type Timing struct {
	Packages, FromSource        int
	Listed                      bool // go list was run
	List, Parse, Check, Analyze time.Duration
}

// Analyze calls visit for each package that matches the patterns, one at a
// time and in no fixed order. A package's Files, Types, Info and Results are
// valid only during its visit.
//
// A package with errors is still analyzed as far as possible, and its errors
// are in the summary. Analyze itself fails, with a message of one line, only
// if nothing can be analyzed. It uses no cache.
func Analyze(cfg Config, patterns []string, visit func(*Package)) (*Summary, error) {
	_, summary, err := Query[struct{}]{Answer: func(pkg *Package) struct{} {
		visit(pkg)
		return struct{}{}
	}}.run(cfg, patterns, nil)
	return summary, err
}

func (s *Summary) add(out outcome) {
	s.Errors = append(s.Errors, out.errors...)
	t := &s.Timing
	if out.fromSource {
		t.FromSource++
	}
	t.Parse += out.parse
	t.Check += out.check
	t.Analyze += out.analyze
}

// close adds what can be told once all packages are done.
func (s *Summary) close(b *build, patterns []string) {
	s.Errors = append(s.Errors, b.missingImports()...)
	slices.SortFunc(s.Errors, Error.compare)
	s.Errors = slices.Compact(s.Errors)
	s.Omissions = b.omissions(patterns)
	for _, u := range b.units {
		if u.root && !u.inProject() && u.Error == nil {
			s.Outside++
		}
	}
}

// DirOf returns the directory of this package or of one below it.
func (p *Package) DirOf(importPath string) string {
	for _, u := range p.unit.build.units {
		if u.path() == importPath {
			if !slices.Contains(p.located, u) {
				p.located = append(p.located, u)
			}
			return u.Dir
		}
	}
	return ""
}
