package baseline

import (
	"cmp"
	"go/build"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/settings"
)

// A Run is what the command was asked to look at.
type Run struct {
	Dir      string // that the patterns are relative to
	Patterns []string
	Rules    []*analysis.Analyzer
	Settings settings.Settings
}

// A coverage is the code that a run has linted.
type coverage struct {
	run      Run
	packages map[string]string     // the directory of each, by its path
	modules  map[string]string     // likewise
	dirs     map[string]*directory // a package shares one with its external tests
}

func newCoverage(run Run) *coverage {
	return &coverage{run, map[string]string{}, map[string]string{}, map[string]*directory{}}
}

// A visit is a package's part of a coverage.
type visit struct {
	pkg, dir          string
	module, moduleDir string // if it is a main one
	linted            contents
}

func visitOf(pkg *load.Package, home load.Home, s settings.Settings) visit {
	files := report.Files(&analysis.Pass{Fset: pkg.Fset, Files: pkg.Files, Module: pkg.Module}, s)
	v := visit{pkg: home.ImportPath, dir: home.Dir, linted: contentsOf(pkg.Fset, files)}
	if home.Module.Main {
		v.module, v.moduleDir = home.Module.Path, home.Module.Dir
	}
	return v
}

func (c *coverage) add(v visit) {
	if c.dirs[v.dir] == nil {
		c.dirs[v.dir] = newDirectory(v.dir)
	}
	c.dirs[v.dir].markLinted(v.linted)
	c.packages[v.pkg] = v.dir
	if v.module != "" {
		c.modules[v.module] = v.moduleDir
	}
}

// modulesWith returns the modules of the run and of a baseline, sorted.
func (c *coverage) modulesWith(b *Baseline) []string {
	modules := slices.AppendSeq(slices.Clone(b.modules), maps.Keys(c.modules))
	slices.Sort(modules)
	return slices.Compact(modules)
}

// showsGone reports whether the run would have found an entry's fault, if it
// were still there.
func (c *coverage) showsGone(e entry, modules []string) (bool, error) {
	dirs := c.directoriesOf(e.Package, modules)
	for _, dir := range dirs {
		if hidden, err := c.mayHide(dir, e); hidden || err != nil {
			return false, err
		}
	}
	return len(dirs) > 0, nil
}

// mayHide reports whether a directory may hold an entry's fault unseen.
func (c *coverage) mayHide(dir string, e entry) (bool, error) {
	visited := c.dirs[dir]
	if visited == nil {
		files, err := goFiles(dir)
		return len(files) > 0, err
	}
	if !slices.ContainsFunc(c.run.Rules, func(rule *analysis.Analyzer) bool { return rule.Name == e.Rule }) {
		return true, nil
	}
	return visited.skipped(e)
}

// directoriesOf returns where a package may be, or nothing if it is none of the
// run's business.
func (c *coverage) directoriesOf(pkg string, modules []string) []string {
	find := func(pkg string) string { return cmp.Or(c.packages[pkg], c.expected(pkg, modules)) }
	tested, external := strings.CutSuffix(pkg, "_test")
	dir := cmp.Or(find(tested), strings.TrimSuffix(find(pkg), "_test"))
	switch {
	case dir == "":
		return nil
	case external:
		// The path is that of a package's external tests, or of a directory so named.
		return []string{dir, dir + "_test"}
	}
	return []string{dir}
}

// expected returns the directory in which the patterns would find a package, if any.
func (c *coverage) expected(pkg string, modules []string) string {
	// Modules may share a baseline. Of those that a path could be in, the longest sorts last.
	var module string
	for _, m := range modules {
		if within(pkg, m, "/") {
			module = m
		}
	}
	root := c.modules[module]
	dir := filepath.Join(root, strings.TrimPrefix(pkg, module))
	if root == "" || !c.run.covers(pkg, dir) {
		return ""
	}
	return dir
}

// covers reports whether a pattern such as ./... takes in a package.
func (r Run) covers(pkg, dir string) bool {
	return slices.ContainsFunc(r.Patterns, func(pattern string) bool {
		top, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case !ok:
			return false
		case build.IsLocalImport(top):
			top = filepath.Join(r.Dir, top)
		case !filepath.IsAbs(top):
			return within(pkg, top, "/")
		}
		return within(dir, filepath.Clean(top), string(filepath.Separator))
	})
}

func within(path, top, separator string) bool {
	return strings.HasPrefix(path+separator, top+separator)
}
