package load

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/cache"
)

// When nothing has changed, go list would be most of a run. Its answer is
// therefore cached too, with a digest of all that it has read to give it.

// A roster is the answer of go list.
type roster struct {
	listings []*listing
	warnings []string
	layout   cache.Key // noKey if the answer is of no use but to tell where to look
}

// roster lists the packages that match the patterns, and all below them.
func (b *build) roster(tests bool, patterns []string) (r roster, err error) {
	ask := func() (r roster, err error) {
		b.listed = true
		r.listings, r.warnings, err = b.goList([]string{listFields, "-deps", fmt.Sprint("-test=", tests)}, patterns)
		if b.cache != nil {
			hashFiles(r.listings)
		}
		return r, err
	}
	if b.cache == nil || !b.knowsInputs(patterns) {
		return ask()
	}

	key := cache.KeyOf(b.env, b.dir, b.tags, tests, patterns)
	old, _ := cache.Get[roster](b.cache, key)
	before := b.layout(old.listings, patterns)
	if before == old.layout && b.rehash(old.listings) {
		return old, nil
	}
	if r, err = ask(); err != nil {
		return r, err
	}
	// An error may be the network's, and a file may have changed under the go command.
	hasError := func(l *listing) bool { return l.Error != nil }
	if !slices.ContainsFunc(r.listings, hasError) && b.layout(r.listings, patterns) == before {
		r.layout = before
	}
	cache.Put(b.cache, key, r)
	return r, nil
}

// knowsInputs reports whether [build.layout] covers all that go list would read.
func (b *build) knowsInputs(patterns []string) bool {
	isUnusual := func(pattern string) bool {
		return strings.HasSuffix(pattern, ".go") || strings.Contains(pattern, "vendor")
	}
	switch flags := b.env["GOFLAGS"]; {
	case len(b.workspace.modules) == 0:
		return false
	case strings.Contains(flags, "-modfile"), strings.Contains(flags, "-overlay"):
		return false
	}
	return !slices.ContainsFunc(patterns, isUnusual)
}

// layout returns a digest of what go list reads outside the standard library and
// the module cache: the files of the modules, and the names, build constraints
// and imports of the files in the listed directories and in those that it searches.
func (b *build) layout(listings []*listing, patterns []string) cache.Key {
	t := b.workspace.treeOf(b.dir, patterns)
	for _, l := range listings {
		if b.isReadOnly(l) || l.Dir == "" {
			continue
		}
		t.dirs[l.Dir] = true
		if l.Module == nil || l.Module.Dir == "" {
			continue
		}
		// A new go.mod on the way up would take the package out of its module.
		for dir := l.Dir; len(dir) > len(l.Module.Dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
				t.nested[dir] = true
			}
		}
	}

	sums := make(map[string]cache.Key)
	for dir := range t.dirs {
		sums[dir] = hashDir(dir, header)
	}
	var buffer bytes.Buffer
	for _, path := range b.workspace.files {
		sums[path] = hashFile(path, wholeFile, &buffer)
	}
	return cache.KeyOf(sums, t.nested)
}

// header returns a Go file up to the end of its imports, and any other file whole.
func header(path string, src []byte) []byte {
	if filepath.Ext(path) != ".go" {
		return src
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, src, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return src
	}
	end := file.Name.End()
	for _, imports := range file.Decls {
		end = imports.End()
	}
	return src[:end-file.FileStart]
}

// isReadOnly reports whether a package is one that nobody is meant to edit.
func (b *build) isReadOnly(l *listing) bool {
	return l.Standard || strings.HasPrefix(l.Dir, b.env["GOMODCACHE"]+string(filepath.Separator))
}

// rehash renews the sums of the listings, and reports whether the read-only
// packages are all still there, and as they were.
func (b *build) rehash(listings []*listing) bool {
	readOnlySums := func() (sums []cache.Key) {
		for _, l := range listings {
			if b.isReadOnly(l) {
				sums = append(sums, l.sums...)
			}
		}
		return sums
	}
	old := readOnlySums()
	hashFiles(listings)
	return slices.Equal(old, readOnlySums())
}
