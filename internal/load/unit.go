package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cache"
	"github.com/retrylint/retrylint/internal/sketch"
)

// A unit is one package of the import graph.
type unit struct {
	*listing
	build   *build
	root    bool             // it matches the patterns
	asked   bool             // it is a root whose answer the cache lacks
	imports map[string]*unit // by ImportPath
	key     cache.Key        // see keys.go

	// These are set by obtain, for the importers.
	types  *types.Package
	fact   *sketch.Fact
	broken bool // it has errors, or a package below it has
	fakeC  bool // it, or a package below it, lacks the types that come from C

	incomplete bool // an error, be it ours, was reported for it or below it
	realC      bool // its files include the declarations that cgo generates

	lentFacts []*sketch.Fact // the copies of its imports' facts that its own refers to

	exports bool    // the cache is to have its export data
	stored  *stored // what the cache has, if that will do

	readOnce  sync.Once // see readTypes
	readError error
}

func (u *unit) release() { u.types, u.fact, u.lentFacts, u.stored = nil, nil, nil, nil }

// forgetLocals frees the variables inside the unit's functions, which its
// types would keep alive. Importers cannot see them.
func (u *unit) forgetLocals() {
	if u.types == nil {
		return
	}
	for file := range u.types.Scope().Children() {
		for function := range file.Children() {
			*function = types.Scope{}
		}
	}
}

// inFull reports whether the unit needs comments and all type information.
func (u *unit) inFull() bool { return u.inProject() || u.root && !u.Standard }

// An outcome is what loading a unit yields for the caller of [Analyze].
type outcome struct {
	pkg                   *Package // nil if the unit was not analyzed
	fromSource            bool
	errors                []Error
	parse, check, analyze time.Duration
}

// obtain restores the unit or loads it, as planned. A unit with errors
// is not cached, nor is any above it: they may be the network's or the disk's.
func (u *unit) obtain(rules []*analysis.Analyzer) (out outcome) {
	if u.importsUnkeyed() {
		u.key = noKey
	}
	if u.stored == nil {
		out = u.load(rules)
	} else if err := u.restore(); err != nil {
		out.errors, u.broken = []Error{u.internalError(err)}, true
	}
	u.incomplete = len(out.errors) > 0 || u.isMissing()
	for _, dep := range u.imports {
		u.incomplete = u.incomplete || dep.incomplete
	}
	if u.broken || u.incomplete {
		u.key = noKey
	}
	return out
}

// load parses, checks and analyzes the unit, whose imports are loaded.
func (u *unit) load(rules []*analysis.Analyzer) (out outcome) {
	defer func() {
		if r := recover(); r != nil {
			u.broken = true
			out.errors = append(out.errors, u.internalError(fmt.Errorf("%v\n%s", r, debug.Stack())))
		}
	}()
	if u.ImportPath == "unsafe" {
		u.types = types.Unsafe
		return out
	}
	for _, dep := range u.imports {
		// The standard library compiles, and keeps C's types to itself.
		if !dep.Standard {
			u.broken, u.fakeC = u.broken || dep.broken, u.fakeC || dep.fakeC
		}
	}
	// Like the compiler, report only the first stage that fails: the errors
	// of later stages, and of importers, are mostly its echoes.
	fail := func(errs ...Error) {
		if len(errs) > 0 && !u.Standard {
			out.errors = append(out.errors, errs...)
		}
		u.broken = u.broken || len(errs) > 0
	}
	u.broken = u.broken || u.Error != nil
	if u.Error != nil && !u.isMissing() {
		out.errors = []Error{u.Error.describe(u.build.dir)}
	}
	if len(u.GoFiles)+len(u.CgoFiles) == 0 {
		return out
	}
	out.fromSource = true

	// This comes first so that, as without a cache, imports have the lower positions.
	start := time.Now()
	for _, dep := range u.imports {
		if err := dep.readTypes(); err != nil {
			fail(u.internalError(err))
		}
	}
	out.check = time.Since(start)

	start = time.Now()
	pkg := &Package{ID: u.ImportPath, Module: u.Module, Fset: u.build.fset, unit: u}
	paths, err := u.files()
	if err := cmp.Or(err, pkg.parse(paths, u.readSource)); err != nil && u.Error == nil {
		fail(Error{Msg: oneLine(err.Error())})
	}
	if u.Error == nil {
		fail(describe(pkg.faults)...)
	}
	out.parse = time.Since(start)

	start = time.Now()
	u.fakeC = u.fakeC || len(u.CgoFiles) > 0 && !u.realC
	pkg.Info = u.newInfo(pkg.Files)
	pkg.check()
	u.types = pkg.Types
	if len(pkg.faults) > 0 && !u.broken {
		if !u.trustsChecker() {
			pkg.faults = nil
		}
		fail(describe(pkg.faults)...)
	}
	out.check += time.Since(start)
	if u.Standard {
		return out
	}

	start = time.Now()
	if !u.asked {
		rules = nil
	}
	out.errors = append(out.errors, pkg.analyze(rules)...)
	out.pkg, out.analyze = pkg, time.Since(start)
	return out
}

func (u *unit) internalError(err error) Error {
	return Error{Msg: fmt.Sprintf("internal error in package %s (a bug in retrylint, not in your code): %v", u.path(), err)}
}

// files returns the paths of the files to parse. If cgo fails, they are the
// package's own.
func (u *unit) files() ([]string, error) {
	paths := u.ownFiles()
	if len(u.CgoFiles) == 0 || !u.inFull() {
		return paths, nil
	}
	declarations, err := u.cgoDeclarations()
	if err != nil {
		return paths, err
	}
	u.realC = true
	return append(paths, declarations), nil
}

func (u *unit) newInfo(files []*ast.File) *types.Info {
	if u.Standard {
		return nil
	}
	// Growing these maps would take a tenth of the run. Their size follows
	// that of the functions' source closely enough.
	size := 0
	for _, file := range files {
		for _, decl := range file.Decls {
			if _, ok := decl.(*ast.FuncDecl); ok {
				size += int(decl.End() - decl.Pos())
			}
		}
	}
	size = max(size, 0) // a function with a syntax error may have no end
	info := &types.Info{
		Types: make(map[ast.Expr]types.TypeAndValue, size/9),
		Defs:  make(map[*ast.Ident]types.Object, size/50),
		Uses:  make(map[*ast.Ident]types.Object, size/12),
	}
	if u.inFull() || sketch.MayHaveCode(files) {
		info.Implicits = make(map[ast.Node]types.Object)
		info.Selections = make(map[*ast.SelectorExpr]*types.Selection)
	}
	if u.inFull() {
		info.Instances = make(map[*ast.Ident]types.Instance)
		info.Scopes = make(map[ast.Node]*types.Scope)
		info.FileVersions = make(map[*ast.File]string)
	}
	return info
}

// Import implements [types.Importer].
func (u *unit) Import(path string) (*types.Package, error) {
	if dep := u.imports[cmp.Or(u.ImportMap[path], path)]; dep != nil && dep.types != nil {
		return dep.types, nil
	}
	// The checker lets all uses of this stand-in pass.
	return types.NewPackage(path, assumedName(path)), errors.New(notLoaded)
}

const notLoaded = "package not loaded"

// assumedName returns the name that custom gives the package of an import path.
func assumedName(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

// parse adds the files to the package, and their syntax errors to its faults.
// It goes one file at a time, so that positions are ordered as the files are.
func (p *Package) parse(paths []string, read func(string) ([]byte, error)) error {
	mode := parser.SkipObjectResolution
	if p.unit.inFull() {
		mode |= parser.ParseComments
		p.Source = make(map[string][]byte, len(paths))
	}
	for _, path := range paths {
		src, err := read(path)
		if err != nil {
			return err
		}
		if p.Source != nil {
			p.Source[path] = src
		}
		file, err := parser.ParseFile(p.Fset, path, src, mode)
		if list, ok := err.(scanner.ErrorList); ok {
			// After the first error in a file, the parser is guessing.
			pos := file.FileStart + token.Pos(list[0].Pos.Offset)
			p.faults = append(p.faults, types.Error{Fset: p.Fset, Pos: pos, Msg: "syntax error: " + list[0].Msg})
		}
		if !p.unit.inFull() {
			emptyTables(file)
		}
		if file.Package.IsValid() {
			p.Files = append(p.Files, file)
		}
	}
	return nil
}

// check sets the package's Types, and adds its type errors to its faults.
func (p *Package) check() {
	u := p.unit
	conf := &types.Config{
		Importer:         u,
		Sizes:            u.build.sizes,
		IgnoreFuncBodies: u.Standard,
		FakeImportC:      !u.realC,

		DisableUnusedImportCheck: !u.inFull(), // its use may have been in a table

		Error: func(err error) { p.faults = append(p.faults, err.(types.Error)) },
	}
	if u.Module.Path != "" {
		// The go command takes a go.mod with no go line for Go 1.16.
		conf.GoVersion = "go" + cmp.Or(u.Module.GoVersion, "1.16")
	}
	if u.realC {
		useCgo(conf)
	}
	u.build.typesLock.RLock()
	defer u.build.typesLock.RUnlock()
	p.Types, _ = conf.Check(u.path(), p.Fset, p.Files, p.Info) // the errors are in p.faults
}
