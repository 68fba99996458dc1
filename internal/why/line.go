package why

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// A Line is a line of a Go file that exists.
type Line struct {
	Path   string
	Number int
	file   fs.FileInfo
}

func (l Line) String() string { return fmt.Sprintf("%s:%d", l.Path, l.Number) }

// lineSyntax allows a column and a colon, so that the start of a finding can be pasted.
var lineSyntax = regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?:?$`)

// ParseLine reads FILE:LINE.
func ParseLine(arg string) (Line, error) {
	parts := lineSyntax.FindStringSubmatch(arg)
	if parts == nil {
		return Line{}, fmt.Errorf("%q is not FILE:LINE, as in client.go:42", arg)
	}
	path := parts[1]
	number, err := strconv.Atoi(parts[2])
	if err != nil || number == 0 {
		return Line{}, fmt.Errorf("%s has no line %s", path, parts[2])
	}
	info, err := os.Stat(path)
	if err != nil {
		return Line{}, err
	}
	if info.IsDir() || filepath.Ext(path) != ".go" {
		return Line{}, fmt.Errorf("%s is not a Go file", path)
	}
	return Line{path, number, info}, nil
}
