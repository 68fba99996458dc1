package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/cache"
)

// layers has top import mid, which imports base and dep.
const layers = withDependency + `-- dep/dep.go --
package dep
import "dep/inner"
var V inner.T
-- dep/inner/inner.go --
package inner
type T struct{ F int }
-- base/base.go --
package base
type T struct{ F int }
func New() T { return T{1} }
-- mid/mid.go --
package mid
import ("dep"; "m/base")
var B, D = base.New(), dep.V
-- top/top.go --
package top
import "m/mid"
var XB, XD = mid.B.F, mid.D.F
-- top/ignored.go --
//go:build ignore

package top
var XIgnored int
-- deep/er/er.go --
package er
var XEr int
`

// A session runs a query again and again on one directory and one cache.
type session struct {
	*testing.T
	dir      string
	patterns []string
}

func newSession(t *testing.T, archive string, patterns ...string) session {
	t.Setenv(cache.Variable, t.TempDir())
	return session{t, extract(t, archive), patterns}
}

// ask returns the types of the X variables and the errors, and which packages were visited.
func (s session) ask() (output string, visited []string, timing Timing) {
	s.Helper()
	q := Query[[]string]{Inputs: []any{"types"}, Answer: func(pkg *Package) (lines []string) {
		visited = append(visited, pkg.ID)
		for _, d := range pkg.Diagnostics {
			lines = append(lines, d.Message)
		}
		return lines
	}}
	answers, summary, err := Ask(Config{Dir: s.dir, Analyzers: []*analysis.Analyzer{typeOfX}}, s.patterns, q)
	if err != nil {
		return err.Error(), nil, Timing{Listed: true}
	}
	slices.Sort(visited)
	return fmt.Sprint(slices.Concat(answers...), summary.Errors, summary.Omissions), visited, summary.Timing
}

// edit replaces text in a file. With no old text it writes the file, and with neither removes it.
func (s session) edit(name, old, text string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	src, _ := os.ReadFile(path)
	if old != "" {
		if text = strings.Replace(string(src), old, text, 1); text == string(src) {
			s.Fatalf("%s lacks %q", name, old)
		}
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil && text == "" {
		err = os.Remove(path)
	} else if err == nil {
		err = os.WriteFile(path, []byte(text), 0o666)
	}
	if err != nil {
		s.Fatal(err)
	}
}

func TestOnlyWhatChangedIsLoaded(t *testing.T) {
	s := newSession(t, layers, "./...")
	s.ask()
	s.ask() // go list has told where dep is
	for _, step := range []struct {
		file, old, text string
		visited         string
		fromSource      int
		output          string
	}{
		{"README", "", "no source", "", 0, "XB int XD int"},
		{"top/top.go", "var", "\nvar", "m/top", 1, "XB int XD int"},
		{"base/base.go", "F int", "F uint", "m/base m/mid m/top", 3, "XB uint XD int"},
		{"base/base.go", "F uint", "F int", "", 0, "XB int XD int"},
		{"base/base_test.go", "", "package base", "m/base", 1, "XB int XD int"},
		{"dep/inner/inner.go", "F int", "F rune", "m/mid m/top", 4, "XB int XD rune"},
		// The types of inner were not thought worth keeping, until they were missed.
		{"dep/dep.go", "var", "\nvar", "m/mid m/top", 4, "XB int XD rune"},
		{"dep/dep.go", "var", "\nvar", "m/mid m/top", 3, "XB int XD rune"},
	} {
		s.edit(step.file, step.old, step.text)
		output, visited, timing := s.ask()
		if strings.Join(visited, " ") != step.visited || timing.FromSource != step.fromSource || !strings.Contains(output, step.output) {
			t.Errorf("%+v: visited %v, %d from source, got %s", step, visited, timing.FromSource, output)
		}
		if wantListed := step.old == "" && step.file != "README"; timing.Listed != wantListed {
			t.Errorf("%+v: go list was run: %t", step, timing.Listed)
		}
	}
}

func TestListingIsRenewed(t *testing.T) {
	for name, change := range map[string]struct{ pattern, file, old, text string }{
		"new package":      {"./...", "new/er/new.go", "", "package er\nvar XNew int"},
		"by import path":   {"m/...", "new/new.go", "", "package new\nvar XNew int"},
		"in the work":      {"work", "new/new.go", "", "package new\nvar XNew int"},
		"new file":         {"./top", "top/new.go", "", "package top\nvar XNew int"},
		"removed file":     {"./top", "base/base.go", "", ""},
		"new import":       {"./top", "top/top.go", "var", "import \"m/deep/er\"\nvar XEr = er.XEr\nvar"},
		"constraint":       {"./top", "top/ignored.go", "ignore", "!ignore"},
		"missing import":   {"./top", "top/top.go", "package top", "package top\nimport \"m/gone\""},
		"nested module":    {"./...", "deep/go.mod", "", "module other"},
		"module above":     {"./deep/er", "deep/go.mod", "", "module other"},
		"go.mod":           {"./top", "go.mod", "./dep", "./gone"},
		"replacement":      {"./top", "dep/go.mod", "1.25", "1.999"},
		"file of replaced": {"./top", "dep/inner/more.go", "", "package other"},
		"go.work":          {"work", "go.work", "", "go 1.25\nuse ./dep"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, layers, change.pattern)
			s.ask()
			s.ask()
			before, _, timing := s.ask()
			if timing.Listed {
				t.Error("go list was run with nothing changed")
			}
			s.edit(change.file, change.old, change.text)
			got, _, _ := s.ask()
			t.Setenv(cache.Variable, "off")
			if want, _, _ := s.ask(); got != want || got == before {
				t.Errorf("before: %s\nafter: %s\nwith no cache: %s", before, got, want)
			}
		})
	}
}

func TestFileThatChangesDuringTheRunIsNotCached(t *testing.T) {
	s := newSession(t, layers, "./base", "./top")
	q := Query[bool]{Inputs: []any{"any"}, Answer: func(pkg *Package) bool {
		if pkg.ID == "m/base" {
			s.edit("mid/mid.go", "base.New(), dep.V", "struct{ F bool }{}, dep.V\nvar _ base.T")
		}
		return true
	}}
	if _, _, err := Ask(Config{Dir: s.dir}, s.patterns, q); err != nil {
		t.Fatal(err)
	}
	s.edit("mid/mid.go", "struct{ F bool }{}, dep.V\nvar _ base.T", "base.New(), dep.V")
	if output, _, _ := s.ask(); !strings.Contains(output, "XB int") {
		t.Errorf("got %s", output)
	}
}

func TestAnswerThatQuotesAChangedFileIsNotCached(t *testing.T) {
	s := newSession(t, layers, "./top")
	for _, word := range []string{"T{2}", "T{1}"} {
		q := Query[string]{Inputs: []any{"quote"}, Answer: func(pkg *Package) string {
			s.edit("base/base.go", "T{1}", word+" ")
			src, _ := os.ReadFile(filepath.Join(pkg.DirOf("m/base"), "base.go"))
			return string(src)
		}}
		answers, _, err := Ask(Config{Dir: s.dir}, s.patterns, q)
		if err != nil || !strings.Contains(answers[0], word) {
			t.Fatalf("got %q, %v", answers, err)
		}
		s.edit("base/base.go", word+" ", "T{1}")
	}
}
