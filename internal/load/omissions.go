package load

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/evidence"
)

// omissions says in a line what the run has not checked, if anything.
func (b *build) omissions(patterns []string) string {
	nested := b.workspace.treeOf(b.dir, patterns).nested
	incomplete := make(map[string]bool)
	for _, u := range b.units {
		if u.root {
			delete(nested, u.Module.Dir)
		}
		if u.root && u.incomplete {
			incomplete[u.path()] = true
		}
	}
	var modules []string
	for dir, isModule := range nested {
		if rel, err := filepath.Rel(b.dir, dir); err == nil && isModule {
			modules = append(modules, filepath.ToSlash(rel))
		}
	}
	slices.Sort(modules)

	var parts []string
	if len(incomplete) > 0 {
		parts = append(parts, fmt.Sprintf("all or part of %s (see the errors above)", firstFew(slices.Sorted(maps.Keys(incomplete)))))
	}
	if len(modules) > 0 {
		noun, advice := "modules", "run retrylint in each"
		if len(modules) == 1 {
			noun, advice = "module", "run retrylint there"
		}
		if b.workspace.workFile != "" {
			advice = "the pattern work stands for all the modules that go.work lists"
		}
		parts = append(parts, fmt.Sprintf("the nested %s in %s (%s)", noun, firstFew(modules), advice))
	}
	if len(parts) == 0 {
		return ""
	}
	return "not checked: " + strings.Join(parts, "; ")
}

func firstFew(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-(most-1)))
	}
	return oneLine(evidence.List(names, "and"))
}
