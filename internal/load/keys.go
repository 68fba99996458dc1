package load

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/cache"
)

// A package's key is a digest of its source and of the keys of its imports.
// It would gain little to stop at an import whose types and fact are the same
// as before: a fact holds the code of every function, with its lines.

// noKey marks what must not be cached.
var noKey cache.Key

// hashFiles sets the sums of each listing's files.
func hashFiles(listings []*listing) {
	var buffer bytes.Buffer
	for _, l := range listings {
		l.sums = l.currentSums(&buffer)
	}
}

func (l *listing) currentSums(buffer *bytes.Buffer) (sums []cache.Key) {
	for _, path := range l.ownFiles() {
		sums = append(sums, hashFile(path, wholeFile, buffer))
	}
	return sums
}

// hasChanged reports whether a file has been edited during the run.
func (u *unit) hasChanged() bool { return !slices.Equal(u.sums, u.currentSums(new(bytes.Buffer))) }

// setKeys gives a key to each unit that can be cached.
func (b *build) setKeys() {
	for _, u := range b.units {
		if u.Error != nil || strings.HasPrefix(u.path(), FileArguments) || u.importsUnkeyed() {
			continue
		}
		var below []cache.Key
		for _, id := range u.Imports {
			if dep := u.imports[id]; dep != nil {
				below = append(below, dep.key)
			}
		}
		u.key = cache.KeyOf(b.env["GOVERSION"], b.env["GOARCH"], u.ImportPath, u.Dir, u.Module, u.inFull(),
			u.GoFiles, u.CgoFiles, u.sums, u.ImportMap, below)
		if len(u.CgoFiles) == 0 || !u.inFull() {
			continue
		}
		if cgo := u.cgoKey(); cgo != noKey {
			u.key = cache.KeyOf(u.key, cgo)
		} else {
			u.key = noKey
		}
	}
}

// cgoKey is a digest of what cgo reads. Like the go command, it takes headers in
// other directories to stay as they are.
func (u *unit) cgoKey() cache.Key {
	b := u.build
	settings, err := b.cgoSettings()
	if err != nil {
		return noKey
	}
	return cache.KeyOf(settings, b.env, b.tags, u.path(), u.Dir, u.CgoFiles, hashDir(u.Dir, wholeFile))
}

func (u *unit) importsUnkeyed() bool {
	for _, dep := range u.imports {
		if dep.key == noKey {
			return true
		}
	}
	return false
}

// readSource reads a file to be parsed. If that has changed since it was hashed,
// the unit loses its key.
func (u *unit) readSource(path string) ([]byte, error) {
	src, err := os.ReadFile(path)
	if u.key == noKey {
		return src, err
	}
	if i := slices.Index(slices.Concat(u.GoFiles, u.CgoFiles), filepath.Base(path)); i >= 0 && u.sums[i] != sha256.Sum256(src) {
		u.key = noKey
	}
	return src, err
}

// sourceExtensions are those of the files that the go command looks at.
var sourceExtensions = strings.Fields(".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")

// hashDir returns a digest of some part of each source file in a directory,
// whichever build it belongs to.
func hashDir(dir string, part excerpt) cache.Key {
	entries, _ := os.ReadDir(dir) // a directory that cannot be read has no files to show
	sums := make(map[string]cache.Key)
	var buffer bytes.Buffer
	for _, entry := range entries {
		name := entry.Name()
		if isHidden(name) || !slices.Contains(sourceExtensions, filepath.Ext(name)) {
			continue
		}
		sums[name] = hashFile(filepath.Join(dir, name), part, &buffer)
	}
	return cache.KeyOf(sums)
}

// hashFile returns a digest of some part of a file, or noKey if that cannot be read.
func hashFile(path string, part excerpt, buffer *bytes.Buffer) cache.Key {
	file, err := os.Open(path)
	if err != nil {
		return noKey
	}
	defer file.Close()
	buffer.Reset()
	if _, err := buffer.ReadFrom(file); err != nil {
		return noKey
	}
	return sha256.Sum256(part(path, buffer.Bytes()))
}

// An excerpt picks the part of a file that matters.
type excerpt func(path string, src []byte) []byte

func wholeFile(_ string, src []byte) []byte { return src }

// isHidden reports whether the go command passes over a file or a directory for its name.
func isHidden(name string) bool { return name[0] == '.' || name[0] == '_' }
