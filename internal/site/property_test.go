package site_test

import (
	"flag"
	"fmt"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/load"
)

var (
	seed     = flag.Uint64("seed", 1, "seed of the generated retry loops")
	policies = flag.Int("policies", 40, "how many retry policies to generate")
)

// TestVerdictFollowsPolicy writes each of some random policies in many styles,
// which must all get the findings that the policy implies, and no other.
func TestVerdictFollowsPolicy(t *testing.T) {
	type sample struct {
		policy
		style style
		path  string
		lib   string
	}
	var samples []sample
	files := map[string]string{}
	for n := range *policies {
		r := rand.New(rand.NewPCG(*seed, uint64(n)))
		p, pkg := randomPolicy(r), fmt.Sprint("p", n)
		for id, s := range styles(r, p) {
			path, lib := fmt.Sprintf("%s/s%d.go", pkg, id), fmt.Sprintf("%s/lib/s%d.go", pkg, id)
			files[path], files[lib] = write(r, p, s, pkg, id)
			samples = append(samples, sample{p, s, path, lib})
		}
	}

	got := lint(t, files, false)
	for _, err := range got.errors {
		t.Fatal(err)
	}
	for _, s := range samples {
		found := slices.Concat(got.rules[s.path], got.unjudged[s.path], got.rules[s.lib], got.unjudged[s.lib])
		if want := s.verdict(); !slices.Equal(found, want) {
			t.Errorf("-seed=%d, %s: got %v, want %v\n%+v\n%+v\n%s\n%s",
				*seed, s.path, found, want, s.policy, s.style, files[s.path], files[s.lib])
		}
	}
}

// An outcome is what a run says of each file, by its path in the module.
type outcome struct {
	rules    map[string][]string // sorted
	unjudged map[string][]string // "function: reason"
	errors   []load.Error
}

// lint runs the default rules on the files, as the module "m".
func lint(t *testing.T, files map[string]string, tests bool) outcome {
	t.Helper()
	dir := writeModule(t, files)
	got := outcome{rules: map[string][]string{}, unjudged: map[string][]string{}}
	cfg := load.Config{Dir: dir, Tests: tests, Analyzers: retrylint.Analyzers(retrylint.Settings{Tests: tests})}
	summary, err := load.Analyze(cfg, []string{"./..."}, func(pkg *load.Package) {
		path := func(pos token.Pos) string {
			return filepath.ToSlash(strings.TrimPrefix(pkg.Fset.File(pos).Name(), dir+string(filepath.Separator)))
		}
		for _, d := range pkg.Diagnostics {
			got.rules[path(d.Pos)] = append(got.rules[path(d.Pos)], d.Analyzer.Name)
		}
		for _, s := range pkg.Sites.Sites {
			if s.Unjudged != "" {
				got.unjudged[path(s.Pos)] = append(got.unjudged[path(s.Pos)], s.Func+": "+s.Unjudged)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, rules := range got.rules {
		slices.Sort(rules)
	}
	got.errors = summary.Errors
	return got
}

func writeModule(t testing.TB, files map[string]string) string {
	t.Helper()
	fsys := fstest.MapFS{"go.mod": {Data: []byte("module m\n\ngo 1.25\n")}}
	for path, src := range files {
		fsys[path] = &fstest.MapFile{Data: []byte(src)}
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, fsys)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
