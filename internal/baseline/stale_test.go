package baseline

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/analyzers/immediateretry"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
)

func TestStale(t *testing.T) {
	const faulty = `package p

import "net"

func Dial() {
	for range 5 {
		if _, err := net.Dial("tcp", "db:1"); err == nil {
			break
		}
	}
}

func Mended() {}
`
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":      {Data: []byte("module m\n\ngo 1.25\n")},
		"a/a.go":      {Data: []byte(faulty)},
		"a/tagged.go": {Data: []byte("//go:build extra\n\npackage p\n\nfunc Tagged() {}\n")},
		"b/b.go":      {Data: []byte("package p\n")},
	}); err != nil {
		t.Fatal(err)
	}
	b, err := Parse([]byte(`{"version": 1, "findings": [
		{"package": "m/a", "function": "Dial", "rule": "immediateretry", "code": "a line that has been edited"},
		{"package": "m/a", "function": "Tagged", "rule": "immediateretry", "code": "for {"},
		{"package": "m/a", "function": "Mended", "rule": "nojitter", "code": "a rule that does not run"},
		{"package": "other/a", "function": "F", "rule": "immediateretry", "code": "for {"},

		{"package": "m/a", "function": "Mended", "rule": "immediateretry", "code": "for {"},
		{"package": "m/a", "function": "Deleted", "rule": "immediateretry", "code": "for {"},
		{"package": "m/b", "function": "Deleted", "rule": "immediateretry", "code": "for {"},
		{"package": "m/deleted", "function": "F", "rule": "immediateretry", "code": "for {"}
	]}`))
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]int{"./...": 4, "./a": 2, "./b": 1} {
		run := Run{Dir: dir, Patterns: []string{pattern}, Rules: []*analysis.Analyzer{immediateretry.Analyzer}}
		var uses []Use
		if _, err := load.Analyze(load.Config{Dir: dir, Analyzers: run.Rules}, run.Patterns, func(pkg *load.Package) {
			_, use := b.Filter(pkg, finding.FaultsIn(pkg), run.Settings)
			uses = append(uses, use)
		}); err != nil {
			t.Fatal(err)
		}
		if got, err := b.Stale(run, uses); got != want || err != nil {
			t.Errorf("%s: %d entries are stale (%v), want %d", pattern, got, err, want)
		}
	}
}
