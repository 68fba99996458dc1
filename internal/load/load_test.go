package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/txtar"
)

const goMod = "-- go.mod --\nmodule m\ngo 1.25\n"

// withDependency is a go.mod that takes module dep from the directory dep.
const withDependency = goMod + `require dep v1.0.0
replace dep => ./dep
-- dep/go.mod --
module dep
go 1.25
`

func extract(t testing.TB, archive string) string {
	t.Helper()
	fsys, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return dir
}

// typeOfX reports the type of each variable or function whose name starts with X.
var typeOfX = &analysis.Analyzer{
	Name:             "typeofx",
	RunDespiteErrors: true,
	Run: func(pass *analysis.Pass) (any, error) {
		for _, file := range pass.Files {
			for n := range ast.Preorder(file) {
				if id, ok := n.(*ast.Ident); ok && strings.HasPrefix(id.Name, "X") && pass.TypesInfo.Defs[id] != nil {
					pass.Reportf(id.Pos(), "%s %s", id.Name, types.TypeString(pass.TypesInfo.TypeOf(id), (*types.Package).Name))
				}
			}
		}
		return nil, nil
	},
}

// outline runs Analyze, and returns a sorted line for each diagnostic and error.
func outline(t *testing.T, cfg Config, patterns ...string) []string {
	t.Helper()
	if cfg.Analyzers == nil {
		cfg.Analyzers = []*analysis.Analyzer{typeOfX}
	}
	var lines []string
	summary, err := Analyze(cfg, patterns, func(p *Package) {
		for _, d := range p.Diagnostics {
			lines = append(lines, p.ID+": "+d.Message)
		}
	})
	if err != nil {
		return []string{"fatal: " + strings.ReplaceAll(err.Error(), cfg.Dir, "DIR")}
	}
	for _, err := range summary.Errors {
		line, _, _ := strings.Cut(err.Error(), "\n")
		lines = append(lines, "error: "+filepath.ToSlash(strings.ReplaceAll(line, cfg.Dir, "DIR")))
	}
	for _, warning := range summary.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	if summary.Outside > 0 {
		lines = append(lines, fmt.Sprint("outside: ", summary.Outside))
	}
	slices.Sort(lines)
	return lines
}

// expect checks that each line begins as wanted.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func TestOnlyMatchingPackagesAreReported(t *testing.T) {
	dir := extract(t, goMod+`
-- a/a.go --
package a
import "m/b"
var X = b.X
-- b/b.go --
package b
import "time"
var X = time.Now()
`)
	expect(t, outline(t, Config{Dir: dir}, "./a"), "m/a: X time.Time")
	expect(t, outline(t, Config{Dir: dir}, "./a", "./..."), "m/a: X time.Time", "m/b: X time.Time")
	expect(t, outline(t, Config{Dir: dir}, "a/a.go"), "command-line-arguments: X time.Time")
	expect(t, outline(t, Config{Dir: dir}, "./a", "time"), "m/a: X time.Time", "outside: 1")
	expect(t, outline(t, Config{Dir: dir}, "./a", "m/c/..."), "m/a: X time.Time", `warning: "m/c/..." matched no packages`)
	expect(t, outline(t, Config{Dir: dir}, "m/c/..."), "fatal: m/c/... matched no packages")
}

func TestEachFileComesOnceWithTests(t *testing.T) {
	dir := extract(t, goMod+`
-- a/a.go --
package a
type T int
var X T
-- a/a_test.go --
package a
var XInternal T
-- a/x_test.go --
package a_test
import ("m/a"; "m/b")
var XExternal a.T = b.X + a.XInternal
-- b/b.go --
package b
import "m/a"
var X a.T
`)
	expect(t, outline(t, Config{Dir: dir}, "./..."), "m/a: X a.T", "m/b: X a.T")
	expect(t, outline(t, Config{Dir: dir, Tests: true}, "./..."),
		"m/a [m/a.test]: X a.T", "m/a [m/a.test]: XInternal a.T", "m/a_test [m/a.test]: XExternal a.T", "m/b: X a.T")
}

func TestErrorsComeOnceAndSpareTheRest(t *testing.T) {
	dir := extract(t, goMod+`
-- types/a.go --
package types
var A int = "one"
var X int
-- types/a_test.go --
package types
-- syntax/a.go --
package syntax
func F() {
	a := (1
	b := 2
}
func G( {
-- syntax/b.go --
package syntax
var X = true
-- importer/a.go --
package importer
import ("m/types"; "m/syntax")
var X, a = types.X, syntax.G()
-- missing/a.go --
package missing
import "example.com/gone"
var a, X = gone.F(), 1
-- one/a.go --
package one
import _ "m/two"
-- two/a.go --
package two
import _ "m/one"
`)
	expect(t, outline(t, Config{Dir: dir, Tests: true}, "./..."),
		"error: DIR/missing/a.go:2:8: no required module provides package example.com/gone; to add it: go get example.com/gone",
		"error: DIR/syntax/a.go:3:9: syntax error: expected ')'",
		`error: DIR/types/a.go:2:13: cannot use "one"`,
		"error: import cycle not allowed: m/one imports m/two imports m/one",
		"m/importer: X int",
		"m/missing: X int",
		"m/syntax: X bool",
		"m/types [m/types.test]: X int",
	)
}

func TestFailedAnalyzerCostsOnlyItself(t *testing.T) {
	panics := &analysis.Analyzer{Name: "panics", Run: func(*analysis.Pass) (any, error) { panic("oops") }}
	fails := &analysis.Analyzer{Name: "fails", Run: func(*analysis.Pass) (any, error) { return nil, errors.New("no luck") }}
	dependent := &analysis.Analyzer{Name: "dependent", Requires: []*analysis.Analyzer{panics}, Run: typeOfX.Run}
	cfg := Config{Dir: extract(t, goMod+"-- a.go --\npackage a\nvar X int"), Analyzers: []*analysis.Analyzer{dependent, panics, fails, typeOfX}}
	const ours = "error: internal error in package m (a bug in retrylint, not in your code): "
	expect(t, outline(t, cfg, "."), ours+"fails: no luck", ours+"panics: oops", "m: X int")
}

func TestModules(t *testing.T) {
	module := &analysis.Analyzer{Name: "module", Run: func(pass *analysis.Pass) (any, error) {
		file := pass.Files[0]
		pass.Reportf(file.Pos(), "%s@%s %s", pass.Module.Path, pass.Module.Version, pass.TypesInfo.FileVersions[file])
		return nil, nil
	}}
	cfg := Config{Analyzers: []*analysis.Analyzer{module}, Dir: extract(t, withDependency+`
-- dep/dep.go --
//go:build go1.22

package dep
-- a.go --
package a
import _ "dep"
`)}
	expect(t, outline(t, cfg, ".", "dep"), "dep: dep@v1.0.0 go1.22", "m: m@ go1.25", "outside: 1")
}

func TestTablesOfDependenciesKeepTheirTypes(t *testing.T) {
	dir := extract(t, withDependency+`
-- dep/dep.go --
package dep
import "time"
const last = 9
var (
	Plain  = [...]int{1, 2, 3}
	Keyed  = [...]int{0x10: 1, 2, 3: 4}
	Named  = [...]int{last: 1}
	Nested = [...][]any{{time.Second}, {}}
	Map    = map[string]int{"a": 1}
	Func   = func() []int { n := 1; return []int{n} }
)
-- a.go --
package a
import "dep"
var X1, X2, X3, X4, X5, X6 = dep.Plain, dep.Keyed, dep.Named, dep.Nested, dep.Map, dep.Func
`)
	expect(t, outline(t, Config{Dir: dir}, "."),
		"m: X1 [3]int", "m: X2 [18]int", "m: X3 [10]int", "m: X4 [2][]any", "m: X5 map[string]int", "m: X6 func() []int")
}

func TestBuildConfiguration(t *testing.T) {
	dir := extract(t, goMod+`
-- a.go --
package a
import "unsafe"
var XWord [unsafe.Sizeof(0)]byte
-- a_plan9.go --
package a
var XPlan9 int
-- tagged.go --
//go:build extra

package a
var XTagged int
`)
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "amd64")
	expect(t, outline(t, Config{Dir: dir}, "."), "m: XWord [8]byte")
	expect(t, outline(t, Config{Dir: dir, Tags: "extra"}, "."), "m: XTagged int", "m: XWord [8]byte")
	t.Setenv("GOOS", "plan9")
	t.Setenv("GOARCH", "386")
	t.Setenv("GOFLAGS", "-tags=extra")
	expect(t, outline(t, Config{Dir: dir}, "."), "m: XPlan9 int", "m: XTagged int", "m: XWord [4]byte")
}

func needCgo(t *testing.T) {
	if out, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(out)) != "1" {
		t.Skip("needs cgo")
	}
}

func TestCgoInTheProject(t *testing.T) {
	needCgo(t)
	dir := extract(t, goMod+`
-- good/a.go --
package good
// struct opaque;
// static struct opaque *one(void) { return 0; }
import "C"
var X, XErr = C.one()
-- good/b.go --
package good
-- bad/a.go --
package bad
// #include <no_such_header.h>
import "C"
var a, X = C.one(), 1
`)
	got := outline(t, Config{Dir: dir}, "./...")
	expect(t, got, "error: ", "m/bad: X int", "m/good: X *good._Ctype_struct_opaque", "m/good: XErr error")
	if !strings.Contains(got[0], "no_such_header.h") {
		t.Errorf("%q does not name the cause", got[0])
	}
}

// The first file takes longer to fail than the second, which cgo may run beside it.
func TestCgoFailsInItsFirstBadFile(t *testing.T) {
	needCgo(t)
	dir := extract(t, goMod+`
-- a.go --
package m
`+strings.Repeat("// #include <assert.h>\n", 5000)+`// #include <first.h>
import "C"
var _ = C.one()
-- b.go --
package m
// #include <second.h>
import "C"
var _ = C.two()
`)
	if got := outline(t, Config{Dir: dir}, "."); !strings.Contains(got[0], "first.h") || strings.Contains(got[0], "second.h") {
		t.Errorf("got %q, want the error of a.go alone", got[0])
	}
}

func TestCgoInADependencyBringsNoFalseErrors(t *testing.T) {
	needCgo(t)
	dir := extract(t, withDependency+`
-- dep/dep.go --
package dep
// typedef struct { int Size; } box;
import "C"
type Box C.box
type Sizes []C.int
-- good/a.go --
package good
import "dep"
func X(b *dep.Box, s dep.Sizes) any { return append(s, dep.Box{Size: 1}.Size, b.Size) }
func f() func(dep.Sizes) int { return func(s dep.Sizes) int { return first(s) } }
func first[T ~int32](s []T) int { return int(s[0]) }
-- bad/a.go --
package bad
import _ "dep"
var a int = "one"
`)
	expect(t, outline(t, Config{Dir: dir}, "./..."), `error: DIR/bad/a.go:3:13: cannot use "one"`, "m/good: X func(")
}

func TestNoModule(t *testing.T) {
	expect(t, outline(t, Config{Dir: t.TempDir()}, "./..."), "fatal: no go.mod in DIR or above it")
}

// BenchmarkAnalyze loads this module, with x/tools and much of the standard
// library, and looks for retry sites in it.
func BenchmarkAnalyze(b *testing.B) {
	b.ReportAllocs()
	var loading, analysis float64
	for b.Loop() {
		summary, err := Analyze(Config{Dir: "../.."}, []string{"./..."}, func(*Package) {})
		if err != nil || len(summary.Errors) > 0 {
			b.Fatal(err, summary)
		}
		t := summary.Timing
		loading += (t.List + t.Parse + t.Check).Seconds()
		analysis += t.Analyze.Seconds()
	}
	b.ReportMetric(100*analysis/loading, "analysis-%")
}
