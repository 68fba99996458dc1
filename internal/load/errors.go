package load

import (
	"cmp"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Error is a fault that kept some code from being analyzed.
type Error struct {
	Pos token.Position // with an absolute path; zero if the fault has no place
	Msg string         // one line, unless it is an internal error with its stack
}

func (e Error) Error() string {
	if !e.Pos.IsValid() {
		return e.Msg
	}
	return e.Pos.String() + ": " + e.Msg
}

func (e Error) compare(f Error) int {
	return cmp.Or(
		cmp.Compare(e.Pos.Filename, f.Pos.Filename),
		cmp.Compare(e.Pos.Line, f.Pos.Line),
		cmp.Compare(e.Pos.Column, f.Pos.Column),
		cmp.Compare(e.Msg, f.Msg),
	)
}

// maxErrors is the compiler's limit for one package.
const maxErrors = 10

// describe returns the first few of a package's faults.
func describe(faults []types.Error) []Error {
	var errs []Error
	for _, fault := range faults {
		// A message that starts with a tab continues the one before.
		if !strings.HasPrefix(fault.Msg, "\t") {
			errs = append(errs, Error{fault.Fset.Position(fault.Pos), oneLine(fault.Msg)})
		}
	}
	slices.SortFunc(errs, Error.compare)
	return errs[:min(len(errs), maxErrors)]
}

// A listError is an error in the output of go list.
type listError struct {
	ImportStack []string
	Pos         string // relative to where the go command ran
	Err         string
}

var positionPattern = regexp.MustCompile(`^(.+):(\d+):(\d+)$`)

func (e *listError) describe(dir string) Error {
	err := Error{Msg: oneLine(e.Err)}
	if strings.HasPrefix(e.Err, "import cycle") {
		err.Msg += ": " + strings.Join(e.ImportStack, " imports ")
	}
	if m := positionPattern.FindStringSubmatch(e.Pos); m != nil {
		err.Pos.Filename = m[1]
		err.Pos.Line, _ = strconv.Atoi(m[2])
		err.Pos.Column, _ = strconv.Atoi(m[3])
		if !filepath.IsAbs(m[1]) {
			err.Pos.Filename = filepath.Join(dir, m[1])
		}
	}
	return err
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
