package load

import (
	gobuild "go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A workspace is the main modules, as their go.work and go.mod files have them.
// It leaves it to the go command to complain of those files.
type workspace struct {
	workFile string            // empty without a go.work
	modules  map[string]string // the path of each main module, by its directory
	required []string          // the paths of the modules that they require

	// files are those that decide which module provides a package. Some may not exist.
	files []string
}

func readWorkspace(env map[string]string) *workspace {
	w := &workspace{modules: make(map[string]string)}
	if path := env["GOWORK"]; filepath.IsAbs(path) {
		w.addWorkFile(path)
	} else if path := env["GOMOD"]; path != "" && path != os.DevNull {
		w.addModule(filepath.Dir(path))
	}
	return w
}

func (w *workspace) addWorkFile(path string) {
	dir := filepath.Dir(path)
	w.workFile = path
	w.files = append(w.files, path, path+".sum", filepath.Join(dir, "vendor", "modules.txt"))
	data, _ := os.ReadFile(path)
	if file, err := modfile.ParseWork(path, data, nil); err == nil {
		for _, use := range file.Use {
			w.addModule(resolve(dir, use.Path))
		}
		w.addReplacements(dir, file.Replace)
	}
}

func (w *workspace) addModule(dir string) {
	path := filepath.Join(dir, "go.mod")
	w.files = append(w.files, path, filepath.Join(dir, "go.sum"), filepath.Join(dir, "vendor", "modules.txt"))
	data, _ := os.ReadFile(path)
	w.modules[dir] = modfile.ModulePath(data)
	if file, err := modfile.Parse(path, data, nil); err == nil {
		for _, r := range file.Require {
			w.required = append(w.required, r.Mod.Path)
		}
		w.addReplacements(dir, file.Replace)
	}
}

func (w *workspace) addReplacements(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" {
			w.files = append(w.files, filepath.Join(resolve(dir, r.New.Path), "go.mod"))
		}
	}
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// A tree is the directories in which the go command looks for the packages of some patterns.
type tree struct {
	dirs   map[string]bool
	nested map[string]bool // the directories of the modules at which it stops
}

// treeOf returns the tree of the wildcards among the patterns, which are relative to dir.
func (w *workspace) treeOf(dir string, patterns []string) tree {
	t := tree{make(map[string]bool), make(map[string]bool)}
	for _, pattern := range patterns {
		for _, prefix := range w.prefixesOf(dir, pattern) {
			top, _ := filepath.Split(prefix)
			_, isMain := w.modules[filepath.Clean(top)]
			t.walk(filepath.Clean(top), prefix, isMain)
		}
	}
	for dir := range t.dirs {
		delete(t.nested, dir) // another pattern enters it
	}
	return t
}

// prefixesOf returns how the names of the directories that a wildcard matches begin.
func (w *workspace) prefixesOf(dir, pattern string) (prefixes []string) {
	const separator = string(filepath.Separator)
	literal, _, wild := strings.Cut(filepath.ToSlash(pattern), "...")
	switch {
	case slices.Contains([]string{"work", "all"}, pattern):
		if literal = ""; w.workFile != "" {
			prefixes = append(prefixes, filepath.Dir(w.workFile)+separator)
		}
	case !wild:
		return nil
	case gobuild.IsLocalImport(literal), filepath.IsAbs(literal):
		top, rest := filepath.Split(literal)
		return []string{resolve(dir, top) + separator + rest}
	}
	for root, module := range w.modules {
		if rest, ok := strings.CutPrefix(literal, module+"/"); ok {
			prefixes = append(prefixes, root+separator+filepath.FromSlash(rest))
		} else if strings.HasPrefix(module, literal) {
			prefixes = append(prefixes, root+separator)
		}
	}
	return prefixes
}

func (t tree) walk(dir, prefix string, isMain bool) {
	if info, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil && !info.IsDir() && !isMain {
		// An empty go.mod only keeps the go command out.
		t.nested[dir] = info.Size() > 0
		return
	}
	t.dirs[dir] = true
	entries, _ := os.ReadDir(dir) // go list reports any error
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() || isHidden(name) || name == "testdata" {
			continue
		}
		switch sub := filepath.Join(dir, name); {
		case !strings.HasPrefix(sub, prefix):
		case name == "vendor":
			t.dirs[sub] = true // it may be a package, but a wildcard matches nothing below it
		default:
			t.walk(sub, prefix, false)
		}
	}
}
