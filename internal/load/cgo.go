package load

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
)

// The project's own cgo files are checked as they are written, against the
// declarations that cgo generates, so that findings and fixes land in them.
// In a dependency all that comes from C is left without a type, which saves
// running the C compiler.

// runCgo returns the file in which cgo declares what the unit uses from C.
func (u *unit) runCgo() (string, error) {
	l, err := u.relist("-compiled", "-json=CompiledGoFiles,GoFiles,Error")
	if err != nil {
		return "", err
	}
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

// isCgoDeclaration reports whether the fault is in the file that cgo
// generated, whose imports go list does not mention.
func (u *unit) isCgoDeclaration(fault types.Error) bool {
	if !u.realC || !fault.Pos.IsValid() {
		return false
	}
	return !slices.Contains(u.ownFiles(), fault.Fset.File(fault.Pos).Name())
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
	l, err := u.relist("-export", "-json=Export,Error")
	return err != nil || l.Error != nil
}

// relist asks the go command more about the unit, without its tests.
func (u *unit) relist(flags ...string) (*listing, error) {
	patterns := []string{u.Dir}
	if u.path() == "command-line-arguments" {
		patterns = u.ownFiles()
	}
	listings, err := u.build.goList(flags, patterns...)
	if err != nil {
		return nil, err
	}
	return listings[0], nil
}
