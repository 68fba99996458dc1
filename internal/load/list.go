package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A listing is what go list says of one package.
type listing struct {
	ImportPath string // with " [p.test]" if it is compiled for the tests of p
	Name       string
	Dir        string
	ForTest    string
	Standard   bool
	DepOnly    bool
	Module     *analysis.Module
	GoFiles    []string
	CgoFiles   []string
	Imports    []string
	ImportMap  map[string]string
	Error      *listError

	CompiledGoFiles []string // only with -compiled
}

// listFields leaves out all that would have the go command hash or compile files.
const listFields = "-json=ImportPath,Name,Dir,ForTest,Standard,DepOnly,Module,GoFiles,CgoFiles,Imports,ImportMap,Error"

// A build is the packages to load, and what they share.
type build struct {
	dir       string
	tags      string
	toolchain string // the go command's version
	sizes     types.Sizes
	fset      *token.FileSet
	units     []*unit // each after its imports
}

func list(cfg Config, patterns []string) (*build, error) {
	dir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return nil, err
	}
	b := &build{dir: dir, tags: cfg.Tags, fset: token.NewFileSet()}
	out, err := b.goCommand("env", "-json", "GOARCH", "GOVERSION", "GOMOD", "GOWORK")
	if err != nil {
		return nil, err
	}
	var env struct{ GOARCH, GOVERSION, GOMOD, GOWORK string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	b.toolchain, b.sizes = env.GOVERSION, types.SizesFor("gc", env.GOARCH)

	listings, err := b.goList([]string{listFields, "-deps", fmt.Sprint("-test=", cfg.Tests)}, patterns...)
	if err != nil {
		return nil, err
	}
	b.link(listings)
	if len(b.units) == 0 {
		return nil, fmt.Errorf("%s matched no packages", strings.Join(patterns, " "))
	}
	noModule := env.GOMOD == os.DevNull && (env.GOWORK == "" || env.GOWORK == "off")
	for _, u := range b.units {
		if noModule && u.root && u.Name == "" {
			return nil, fmt.Errorf("no go.mod in %s or above it; run retrylint inside a module", dir)
		}
		if newerThanOurs("go" + u.Module.GoVersion) {
			return nil, tooNew("module "+u.Module.Path, "go"+u.Module.GoVersion)
		}
	}
	return b, nil
}

// link makes a unit of each package that the roots need.
func (b *build) link(listings []*listing) {
	byID := make(map[string]*unit, len(listings))
	for _, l := range listings {
		l.Module = cmp.Or(l.Module, new(analysis.Module))
		byID[l.ImportPath] = &unit{listing: l, build: b, root: !l.DepOnly}
	}
	// As in go vet, a package with its tests stands in for the one without.
	// The main package that runs the tests is of no interest.
	for _, l := range listings {
		if main := byID[l.ForTest+".test"]; main != nil && l.ForTest != "" {
			main.root = false
		}
		if plain := byID[l.ForTest]; plain != nil && l.path() == l.ForTest {
			plain.root = false
		}
	}

	const visiting, visited = 1, 2
	state := make(map[*unit]int)
	var visit func(*unit)
	visit = func(u *unit) {
		if state[u] != 0 {
			return
		}
		state[u] = visiting
		u.imports = make(map[string]*unit, len(u.Imports))
		for _, id := range u.Imports {
			// An import that closes a cycle is left out; go list has reported it.
			if dep := byID[id]; dep != nil && state[dep] != visiting {
				visit(dep)
				u.imports[id] = dep
			}
		}
		state[u] = visited
		b.units = append(b.units, u)
	}
	for _, l := range listings {
		if u := byID[l.ImportPath]; u.root {
			visit(u)
		}
	}
}

// path returns the package's path, which its test variants share.
func (l *listing) path() string {
	path, _, _ := strings.Cut(l.ImportPath, " [")
	return path
}

// inProject reports whether the package is in the main module or its
// workspace. As under go vet, a replaced module has a version, and so is not.
func (l *listing) inProject() bool { return !l.Standard && l.Module.Version == "" }

// checkStandard fails if the standard library proved too new to be read.
func (b *build) checkStandard() error {
	for _, u := range b.units {
		if u.Standard && u.broken && newerThanOurs(b.toolchain) {
			return tooNew("the standard library", b.toolchain)
		}
	}
	return nil
}

// newerThanOurs reports whether code for Go version v may be beyond the type
// checker in this program.
func newerThanOurs(v string) bool {
	ours := language(runtime.Version())
	return ours != "" && version.Compare(language(v), ours) > 0
}

// language returns "go1.26" for "go1.26.8 X:experiment".
func language(v string) string {
	v, _, _ = strings.Cut(v, " ")
	return version.Lang(v)
}

func tooNew(what, v string) error {
	return fmt.Errorf("%s is written for %s, but retrylint was built with %s; install it again with %[2]s or later",
		what, language(v), language(runtime.Version()))
}

func (b *build) goList(flags []string, patterns ...string) ([]*listing, error) {
	args := append([]string{"list", "-e", "-buildvcs=false", "-pgo=off"}, flags...)
	if b.tags != "" { // an empty flag would override GOFLAGS
		args = append(args, "-tags="+b.tags)
	}
	out, err := b.goCommand(append(append(args, "--"), patterns...)...)
	if err != nil {
		return nil, err
	}
	var listings []*listing
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		l := new(listing)
		if err := dec.Decode(l); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		listings = append(listings, l)
	}
	return listings, nil
}

// goCommand runs the go command, and returns its output or its complaint.
func (b *build) goCommand(args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = b.dir, &stderr
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	var complaint strings.Builder
	for line := range strings.Lines(stderr.String()) {
		if !strings.HasPrefix(line, "go: downloading ") {
			complaint.WriteString(line)
		}
	}
	if complaint.Len() == 0 {
		return nil, fmt.Errorf("running the go command: %w", err)
	}
	return nil, errors.New(oneLine(complaint.String()))
}
