package baseline

import (
	"cmp"
	"go/build"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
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

// A Survey makes the successor of a baseline from a run. That lists the faults
// of the run, and keeps each old entry unless the run shows its fault to be gone.
type Survey struct {
	old *Baseline
	run Run

	found    []entry
	withheld []entry // faults that old accepts, and that -strict or -severity keeps from this run

	packages map[string]string     // the directory of each, by its path
	modules  map[string]string     // likewise
	dirs     map[string]*directory // a package shares one with its external tests
}

// NewSurvey starts a survey.
func NewSurvey(old *Baseline, run Run) *Survey {
	return &Survey{old: old, run: run, packages: map[string]string{}, dirs: map[string]*directory{}, modules: map[string]string{}}
}

// Add records a package of the run, and its faults.
func (s *Survey) Add(pkg *load.Package, faults finding.Faults) {
	src := sourceOf(pkg)
	for rule, faults := range faults {
		claims := src.claims(rule, faults)
		settle(claims, s.old.entriesFor(src, rule))
		for _, c := range claims {
			c.Group = c.inGroup && src.partial() // others of the group may be in other files
			if !c.fault.Withheld {
				s.found = append(s.found, c.entry)
			} else if c.accepted {
				s.withheld = append(s.withheld, c.entry)
			}
		}
	}

	home := src.home
	if s.dirs[home.Dir] == nil {
		s.dirs[home.Dir] = newDirectory(home.Dir)
	}
	s.packages[home.ImportPath] = home.Dir
	for _, file := range report.Files(&analysis.Pass{Fset: pkg.Fset, Files: pkg.Files, Module: pkg.Module}, s.run.Settings) {
		s.dirs[home.Dir].markLinted(pkg.Fset, file)
	}
	if home.Module.Main {
		s.modules[home.Module.Path] = home.Module.Dir
	}
}

// Baseline returns the new baseline, and how many of its entries are there
// only because the old one had them.
func (s *Survey) Baseline() (_ *Baseline, kept int, _ error) {
	modules := slices.AppendSeq(slices.Clone(s.old.modules), maps.Keys(s.modules))
	slices.Sort(modules)
	b := &Baseline{modules: slices.Compact(modules)}

	successors := make(map[entry]int)
	for _, e := range slices.Concat(s.found, s.withheld) {
		b.add(e)
		successors[e.line()]++
		if e.Package != load.FileArguments { // as version 1 may have listed it
			e.Package = load.FileArguments
			successors[e.line()]++
		}
	}
	for _, entries := range s.old.entries {
		for _, e := range entries {
			if successors[e.line()] > 0 {
				successors[e.line()]--
				continue
			}
			gone, err := s.showsGone(e, b.modules)
			if err != nil {
				return nil, 0, err
			}
			if !gone {
				b.add(e)
			}
		}
	}
	return b, b.Len() - len(s.found), nil
}

// line strips an entry of all but the line that it is about.
func (e entry) line() entry {
	e.Strict, e.Group = false, false
	return e
}

// showsGone reports whether the run would have found an entry's fault, if it
// were still there.
func (s *Survey) showsGone(e entry, modules []string) (bool, error) {
	dirs := s.directoriesOf(e.Package, modules)
	for _, dir := range dirs {
		if hidden, err := s.mayHide(dir, e); hidden || err != nil {
			return false, err
		}
	}
	return len(dirs) > 0, nil
}

// mayHide reports whether a directory may hold an entry's fault unseen.
func (s *Survey) mayHide(dir string, e entry) (bool, error) {
	visited := s.dirs[dir]
	if visited == nil {
		files, err := goFiles(dir)
		return len(files) > 0, err
	}
	if !slices.ContainsFunc(s.run.Rules, func(rule *analysis.Analyzer) bool { return rule.Name == e.Rule }) {
		return true, nil
	}
	return visited.skipped(e)
}

// directoriesOf returns where a package may be, or nothing if it is none of the
// run's business.
func (s *Survey) directoriesOf(pkg string, modules []string) []string {
	find := func(pkg string) string { return cmp.Or(s.packages[pkg], s.expected(pkg, modules)) }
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
func (s *Survey) expected(pkg string, modules []string) string {
	// Modules may share a baseline. Of those that a path could be in, the longest sorts last.
	var module string
	for _, m := range modules {
		if within(pkg, m, "/") {
			module = m
		}
	}
	root := s.modules[module]
	dir := filepath.Join(root, strings.TrimPrefix(pkg, module))
	if root == "" || !s.run.covers(pkg, dir) {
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
