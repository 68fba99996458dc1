package load

import (
	"strings"

	"golang.org/x/tools/go/analysis"
)

// FileArguments is the go command's path for the package that is made of the
// files named on its command line.
const FileArguments = "command-line-arguments"

// A Home is where a package lives.
type Home struct {
	ImportPath string
	Dir        string
	Module     analysis.Module // zero outside a module
}

// Home returns where the package lives. For file arguments that is the package
// of their directory, if it has one.
func (p *Package) Home() Home {
	u := p.unit
	home := Home{u.path(), u.Dir, *u.Module}
	suffix, loose := strings.CutPrefix(u.path(), FileArguments)
	if !loose {
		return home
	}
	listings, _, err := u.build.goList([]string{"-find", "-json=ImportPath,Module"}, []string{u.Dir})
	if err != nil || len(listings) != 1 || listings[0].Module == nil {
		return home // the files are in no module
	}
	return Home{listings[0].ImportPath + suffix, u.Dir, *listings[0].Module}
}
