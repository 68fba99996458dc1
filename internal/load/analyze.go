package load

import (
	"fmt"
	"go/types"
	"os"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/sketch"
)

// analyze runs [site.Analyzer] and the rules, each after what it requires.
// An analyzer that fails costs its own findings and those of its dependents.
func (p *Package) analyze(rules []*analysis.Analyzer) (errs []Error) {
	results := make(map[*analysis.Analyzer]any)
	p.Results = results
	succeeded := make(map[*analysis.Analyzer]bool)
	var run func(*analysis.Analyzer) bool
	run = func(a *analysis.Analyzer) bool {
		if ok, ran := succeeded[a]; ran {
			return ok
		}
		succeeded[a] = false
		if p.unit.broken && !a.RunDespiteErrors {
			return false
		}
		for _, required := range a.Requires {
			if !run(required) {
				return false
			}
		}
		result, err := runPass(p.newPass(a, results))
		if err != nil {
			errs = append(errs, p.unit.internalError(fmt.Errorf("%s: %w", a.Name, err)))
			return false
		}
		results[a], succeeded[a] = result, true
		return true
	}

	p.Sites = new(site.Result)
	if run(site.Analyzer) {
		p.Sites = results[site.Analyzer].(*site.Result)
	}
	for _, rule := range rules {
		run(rule)
	}
	return errs
}

func runPass(pass *analysis.Pass) (result any, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v\n%s", r, debug.Stack())
		}
	}()
	return pass.Analyzer.Run(pass)
}

func (p *Package) newPass(a *analysis.Analyzer, results map[*analysis.Analyzer]any) *analysis.Pass {
	return &analysis.Pass{
		Analyzer:   a,
		Fset:       p.Fset,
		Files:      p.Files,
		Pkg:        p.Types,
		TypesInfo:  p.Info,
		TypesSizes: p.unit.build.sizes,
		TypeErrors: p.faults,
		Module:     p.Module,
		ResultOf:   results,
		ReadFile:   p.readFile,
		Report: func(d analysis.Diagnostic) {
			p.Diagnostics = append(p.Diagnostics, Diagnostic{a, d})
		},
		ImportPackageFact: p.unit.importFact,
		ExportPackageFact: func(fact analysis.Fact) { p.unit.fact = fact.(*sketch.Fact) },
	}
}

func (p *Package) readFile(path string) ([]byte, error) {
	if src, ok := p.Source[path]; ok {
		return src, nil
	}
	return os.ReadFile(path)
}

// importFact finds the fact of a direct import, which is all that go vet
// would have to offer.
func (u *unit) importFact(pkg *types.Package, into analysis.Fact) bool {
	for _, dep := range u.imports {
		if dep.types == pkg && dep.fact != nil {
			lent := into.(*sketch.Fact)
			*lent, u.lentFacts = *dep.fact, append(u.lentFacts, lent)
			return true
		}
	}
	return false
}
