package sketch

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Export returns the fact of a package of the project, without what importers
// have no use for. The sketches must not be explored afterwards.
//
// What is left out depends on the package alone, and not on who imports it, so
// that all drivers agree.
func (l *Lowered) Export(src Source, imports []*Fact) *Fact {
	pkg := l.Package
	if name := src.Types.Name(); name == "main" || strings.HasSuffix(name, "_test") && onlyTests(src) {
		// At most its own external tests import it, and traits do for them.
		// Under go vet this spares a copy of every package below each command.
		summary := &Package{Path: pkg.Path}
		for _, f := range pkg.Funcs {
			if f.Traits != 0 && token.IsExported(f.Name[strings.LastIndexByte(f.Name, '.')+1:]) {
				summary.Funcs = append(summary.Funcs, &Func{Name: f.Name, Traits: f.Traits, pkg: summary})
			}
		}
		return NewFact(summary, nil)
	}
	// The other functions of test files stay, for the external tests to call.
	pkg.Funcs = slices.DeleteFunc(pkg.Funcs, func(f *Func) bool {
		fn, ok := src.Types.Scope().Lookup(strings.TrimPrefix(f.Name, pkg.Path+".")).(*types.Func)
		return ok && src.isTest(fn.Pos()) && isRunByGoTest(fn)
	})
	return NewFact(pkg, imports)
}

func onlyTests(src Source) bool {
	for _, file := range src.Files {
		if !src.isTest(file.Pos()) {
			return false
		}
	}
	return true
}

func isRunByGoTest(fn *types.Func) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(fn.Name(), prefix) }
	return fn.Signature().Results().Len() == 0 && slices.ContainsFunc([]string{"Test", "Benchmark", "Fuzz", "Example"}, hasPrefix)
}
