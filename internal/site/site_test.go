package site_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/explore"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/sketch"
)

// hammering returns a file with a loop that retries with no wait, unless the
// given statements make it otherwise.
func hammering(name, before, onFailure string) string {
	return fmt.Sprintf(`package p
import "net"
func %s(addr string) (err error) {
	%s
	for range 5 {
		if _, err = net.Dial("tcp", addr); err == nil {
			break
		}
		%s
	}
	return err
}`, name, before, onFailure)
}

// doubling declares closures f0 to fn, of which each calls the one before twice.
func doubling(n int) string {
	code := "calls := 0\nf0 := func() { calls++ }\n"
	for i := range n {
		code += fmt.Sprintf("f%d := func() { f%d(); f%[2]d() }\n", i+1, i)
	}
	return code
}

func TestNotJudged(t *testing.T) {
	got := lint(t, map[string]string{
		"costly/a.go": hammering("Costly", doubling(40), "f40()"),
		"costly/b.go": hammering("Cheap", doubling(2), "f2()"),
		"broken/a.go": hammering("Broken", "", "undefined()"),
		"broken/b.go": hammering("Healthy", "", ""),
	}, false)
	expect(t, got.rules, map[string][]string{"costly/b.go": {"immediateretry"}, "broken/b.go": {"immediateretry"}})
	expect(t, got.unjudged, map[string][]string{
		"costly/a.go": {"Costly: it takes too many steps to follow"},
		"broken/a.go": {"Broken: it has a type error"},
	})
	if len(got.errors) != 1 || !strings.Contains(got.errors[0].Msg, "undefined") {
		t.Errorf("got errors %v, want just the type error", got.errors)
	}
}

// Facts leave out tests and the code of commands, but not what external tests need.
func TestExternalTests(t *testing.T) {
	const (
		dial = "import \"net\"\nfunc Dial() error { _, err := net.Dial(\"tcp\", \"\"); return err }\n"
		loop = "func f() { for range 5 { if p.Dial() == nil { break } } }\n"
	)
	got := lint(t, map[string]string{
		"p/p.go":           "package p\n",
		"p/export_test.go": "package p\n" + dial,
		"p/p_test.go":      "package p_test\nimport \"m/p\"\n" + loop,
		"cmd/main.go":      "package main\n" + dial + "func main() {}\n",
		"cmd/main_test.go": "package main_test\nimport p \"m/cmd\"\n" + loop,
	}, true)
	expect(t, got.rules, map[string][]string{"p/p_test.go": {"immediateretry"}, "cmd/main_test.go": {"immediateretry"}})
	for _, err := range got.errors {
		t.Error(err)
	}
}

func expect(t *testing.T, got, want map[string][]string) {
	t.Helper()
	if !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkExplore describes a package of 100 generated retry sites.
func BenchmarkExplore(b *testing.B) {
	const sites = 100
	r, files := rand.New(rand.NewPCG(1, 1)), map[string]string{}
	for id := range sites {
		s := style{Form: pick(r, threeClause, forever, backwardGoto, recursion), Wait: pick(r, inline, helper), Request: pick(r, inline, helper)}
		files[fmt.Sprintf("s%d.go", id)], _ = write(r, randomPolicy(r), s, "p", id)
	}
	prog := sketch.NewProgram(nil)
	var lowered *sketch.Lowered
	summary, err := load.Analyze(load.Config{Dir: writeModule(b, files)}, []string{"."}, func(pkg *load.Package) {
		lowered = sketch.Lower(sketch.Source{Fset: pkg.Fset, Files: pkg.Files, Types: pkg.Types, Info: pkg.Info}, prog)
	})
	if err != nil || len(summary.Errors) > 0 {
		b.Fatal(err, summary)
	}
	b.ReportAllocs()
	for b.Loop() {
		if found := explore.Package(prog, lowered).Sites; len(found) < sites {
			b.Fatalf("found %d sites, want %d", len(found), sites)
		}
	}
}
