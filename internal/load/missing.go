package load

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// isMissing reports whether the unit is an import that the go command cannot find.
func (u *unit) isMissing() bool { return u.Error != nil && u.Dir == "" && !u.root }

// missingImports returns one error for each module that is missing. The go
// command has one for each package that is wanted of it.
func (b *build) missingImports() (errs []Error) {
	byModule := make(map[string][]Error)
	for _, u := range b.units {
		if u.isMissing() {
			module := b.workspace.blame(u.path(), u.Error.Err)
			byModule[module] = append(byModule[module], u.Error.describe(b.dir))
		}
	}
	for module, all := range byModule {
		first := slices.MinFunc(all, Error.compare)
		if !strings.Contains(first.Msg, module) {
			first.Msg = module + ": " + first.Msg
		}
		if len(all) > 1 {
			first.Msg += fmt.Sprintf(" (%d imported packages fail alike)", len(all))
		}
		errs = append(errs, first)
	}
	return errs
}

var (
	// moduleError matches an error of the go command that is about a module.
	moduleError = regexp.MustCompile(`^(\S+)@v\S+: `)

	// likelyModule matches as much of an import path as custom gives to its module.
	likelyModule = regexp.MustCompile(`^((github\.com|gitlab\.com|bitbucket\.org|golang\.org)/[^/]+|[^/]+\.[^/]+)/[^/]+`)
)

// blame returns the module for lack of which an import fails, or else its path.
func (w *workspace) blame(importPath, complaint string) string {
	if m := moduleError.FindStringSubmatch(complaint); m != nil {
		return m[1]
	}
	holds := func(module string) bool { return strings.HasPrefix(importPath+"/", module+"/") }
	var longest string
	for _, module := range w.required {
		if holds(module) && len(module) > len(longest) {
			longest = module
		}
	}
	for _, module := range w.modules {
		if holds(module) && len(module) >= len(longest) {
			return importPath // the module is there, and each such import is a mistake of its own
		}
	}
	return cmp.Or(longest, likelyModule.FindString(importPath), importPath)
}
