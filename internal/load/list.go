package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cache"
	"github.com/retrylint/retrylint/internal/goversion"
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
	Export          string   // only with -export

	sums []cache.Key // of its own files, if there is a cache
}

// listFields leaves out all that would have the go command hash or compile files.
const listFields = "-json=ImportPath,Name,Dir,ForTest,Standard,DepOnly,Module,GoFiles,CgoFiles,Imports,ImportMap,Error"

// goSettings are those of the go command that decide what it lists.
var goSettings = strings.Fields(`GOVERSION GOROOT GOMODCACHE GOMOD GOWORK GOFLAGS GOEXPERIMENT GOFIPS140 CGO_ENABLED
	GOOS GOARCH GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOWASM`)

// A build is the packages to load, and what they share.
type build struct {
	dir       string
	tags      string
	env       map[string]string // the values of goSettings
	workspace *workspace
	cache     *cache.Cache // may be nil
	sizes     types.Sizes
	fset      *token.FileSet
	units     []*unit // each after its imports
	warnings  []string
	listed    bool         // go list was run
	goTime    atomic.Int64 // the CPU time of the go command so far, in nanoseconds

	cgoSettings func() ([]byte, error) // these are dearer to ask for than the others

	// typesLock keeps export data from being read into packages while the type
	// checker may be walking their imports.
	typesLock sync.RWMutex
}

func list(cfg Config, patterns []string, c *cache.Cache) (*build, error) {
	dir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return nil, err
	}
	b := &build{dir: dir, tags: cfg.Tags, cache: c, fset: token.NewFileSet()}
	b.cgoSettings = sync.OnceValues(func() ([]byte, error) {
		out, _, err := b.goCommand([]string{"env", "CC", "CGO_CFLAGS", "CGO_CPPFLAGS", "PKG_CONFIG"})
		return out, err
	})
	out, _, err := b.goCommand(append([]string{"env", "-json"}, goSettings...))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &b.env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	b.workspace, b.sizes = readWorkspace(b.env), types.SizesFor("gc", b.env["GOARCH"])

	r, err := b.roster(cfg.Tests, patterns)
	if err != nil {
		return nil, err
	}
	b.warnings = r.warnings
	b.link(r.listings)
	if len(b.units) == 0 {
		return nil, fmt.Errorf("%s matched no packages", strings.Join(patterns, " "))
	}
	noModule := b.env["GOMOD"] == os.DevNull && b.workspace.workFile == ""
	for _, u := range b.units {
		if noModule && u.root && u.Name == "" {
			return nil, fmt.Errorf("no go.mod in %s or above it; run retrylint inside a module", dir)
		}
		if err := goversion.Check("module "+u.Module.Path, "go"+u.Module.GoVersion); err != nil {
			return nil, err
		}
	}
	if c != nil {
		b.setKeys()
	}
	return b, nil
}

// link makes a unit of each package that the roots need.
func (b *build) link(listings []*listing) {
	byID := make(map[string]*unit, len(listings))
	for _, l := range listings {
		l.Module = cmp.Or(l.Module, new(analysis.Module))
		if len(l.CgoFiles) > 0 && !l.Standard {
			l.Imports = append(l.Imports, cgoImports...)
		}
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

func (l *listing) ownFiles() []string {
	paths := slices.Concat(l.GoFiles, l.CgoFiles)
	for i, name := range paths {
		paths[i] = filepath.Join(l.Dir, name)
	}
	return paths
}

// inProject reports whether the package is in the main module or its
// workspace. As under go vet, a replaced module has a version, and so is not.
func (l *listing) inProject() bool { return !l.Standard && l.Module.Version == "" }

// checkStandard fails if the standard library proved too new to be read.
func (b *build) checkStandard() error {
	if slices.ContainsFunc(b.units, func(u *unit) bool { return u.Standard && u.broken }) {
		return goversion.Check("the standard library", b.env["GOVERSION"])
	}
	return nil
}
