package baseline

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/retrylint/retrylint/internal/finding"
)

// A directory tells the code that a run has linted from that which it has
// skipped: for its build constraints, as a test or as generated, or because
// other files were named.
type directory struct {
	path        string
	lintedFiles map[string]bool // by path
	lintedFuncs map[string]bool

	// rest reads the other files, once the run is over.
	rest func() (outline, error)
}

// An outline holds the lines of each function. Those outside any are under "".
type outline map[string]map[string]bool

func newDirectory(path string) *directory {
	d := &directory{path: path, lintedFiles: map[string]bool{}, lintedFuncs: map[string]bool{"": true}}
	d.rest = sync.OnceValues(d.readRest)
	return d
}

// contents name some files, and what they declare.
type contents struct{ files, funcs []string }

func contentsOf(fset *token.FileSet, files []*ast.File) (c contents) {
	for _, file := range files {
		if tf := fset.File(file.FileStart); tf != nil {
			c.files = append(c.files, tf.Name())
		}
	}
	for _, decl := range finding.DeclarationsOf(files...) {
		c.funcs = append(c.funcs, decl.Name)
	}
	return c
}

func (d *directory) markLinted(c contents) {
	for _, path := range c.files {
		d.lintedFiles[path] = true
	}
	for _, name := range c.funcs {
		d.lintedFuncs[name] = true
	}
}

// skipped reports whether an entry is about code that was not linted. Where a
// name is declared on both sides, as init may be or a function that each system
// has its own version of, the entry's line decides.
func (d *directory) skipped(e entry) (bool, error) {
	rest, err := d.rest()
	lines, declared := rest[e.Func]
	if d.lintedFuncs[e.Func] {
		return lines[e.Code], err
	}
	return declared, err
}

func (d *directory) readRest() (outline, error) {
	paths, err := goFiles(d.path)
	if err != nil {
		return nil, err
	}
	rest := make(outline)
	for _, path := range paths {
		if d.lintedFiles[path] {
			continue
		}
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		rest.add(path, src)
	}
	return rest, nil
}

func (o outline) add(path string, src []byte) {
	// A file that no build takes need not compile. What parses of it will do.
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, path, src, parser.ParseComments|parser.AllErrors|parser.SkipObjectResolution)
	lines := strings.Split(strings.TrimPrefix(string(src), finding.BOM), "\n")
	put := func(name string, lines []string) {
		if o[name] == nil {
			o[name] = make(map[string]bool)
		}
		for _, line := range lines {
			o[name][code(line)] = true
		}
	}
	put("", lines)
	tf := fset.File(file.FileStart)
	for _, decl := range finding.DeclarationsOf(file) {
		first := tf.PositionFor(decl.Pos, false).Line
		put(decl.Name, lines[first-1:max(first, tf.PositionFor(decl.End, false).Line)])
	}
}

// goFiles returns the paths of the files in dir that some build may take.
func goFiles(dir string) (paths []string, _ error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && strings.HasSuffix(name, ".go") && name[0] != '.' && name[0] != '_' {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}
