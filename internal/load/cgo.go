package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"os"
	"reflect"
	"slices"

	"github.com/retrylint/retrylint/internal/cache"
)

// The project's own cgo files are checked as they are written, against the
// declarations that cgo generates, so that findings and fixes land in them.
// In a dependency all that comes from C is left without a type, which saves
// running the C compiler.

// cgoImports are imported by cgo's declarations. go list -deps lists them,
// but not among the package's imports.
var cgoImports = []string{"runtime/cgo", "syscall", "unsafe"}

// cgoDeclarations returns the file in which cgo declares what the unit uses from C.
// That lies in the build cache, but to ask where means listing all that is below the unit.
func (u *unit) cgoDeclarations() (string, error) {
	if u.key == noKey {
		return u.runCgo()
	}
	key := u.cgoKey()
	if path, ok := cache.Get[string](u.build.cache, key); ok {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	path, err := u.runCgo()
	if err == nil && u.cgoKey() == key {
		cache.Put(u.build.cache, key, path)
	}
	return path, err
}

func (u *unit) runCgo() (string, error) {
	// With more threads, cgo reports whichever of its files happens to fail first.
	listings, _, err := u.build.goList([]string{"-compiled", "-json=CompiledGoFiles,GoFiles,Error"}, u.patterns(u.path()), "GOMAXPROCS=1")
	if err != nil {
		return "", err
	}
	l := listings[0]
	if l.Error != nil {
		return "", errors.New(l.Error.Err)
	}
	// It is the first of the generated files, which follow the plain ones.
	if len(l.CompiledGoFiles) <= len(l.GoFiles) {
		return "", fmt.Errorf("cgo failed in package %s; go build shows why", u.path())
	}
	return l.CompiledGoFiles[len(l.GoFiles)], nil
}

// useCgo has the type checker resolve C.name among cgo's declarations.
// The switch is not exported; go/packages reaches it by reflection too.
func useCgo(conf *types.Config) {
	field := reflect.ValueOf(conf).Elem().FieldByName("go115UsesCgo")
	*(*bool)(field.Addr().UnsafePointer()) = true
}

// trustsChecker reports whether the unit's type errors are real. Where C's
// types are missing they may not be, and the compiler has the last word.
func (u *unit) trustsChecker() bool {
	if !u.fakeC {
		return true
	}
	if !u.inFull() {
		return false
	}
	flags := []string{"-export", "-json=Export,Error", fmt.Sprint("-test=", u.ForTest != "")}
	listings, _, err := u.build.goList(flags, u.patterns(cmp.Or(u.ForTest, u.path())))
	return err != nil || slices.ContainsFunc(listings, func(l *listing) bool { return l.Error != nil || l.Export == "" })
}

// patterns returns what to ask go list for, to get the package of that path.
func (u *unit) patterns(path string) []string {
	if path == FileArguments {
		return u.ownFiles()
	}
	return []string{path}
}
