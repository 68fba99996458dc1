package site_test

import (
	"flag"
	"fmt"
	"go/token"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
)

var rewrites = flag.Int("rewrites", 3, "how many times to rewrite the shapes in each way")

// A rewriting changes a copy of the fixtures in a way that must change no verdict.
type rewriting struct {
	name    string
	rewrite func(*rand.Rand, []fixture) []fixture

	// mayChange is a rule that is about the very thing which is rewritten.
	mayChange string
}

// TestInvariance compares the sites and the findings of each declaration of the
// shapes, by default and with -strict, before and after rewriting all of them.
func TestInvariance(t *testing.T) {
	fixtures, fixed := readFixtures(t)
	rewritings := []rewriting{
		{name: "rename", rewrite: renaming(fixed)},
		{name: "log", rewrite: addLogLines, mayChange: "silentretry"},
		{name: "hook", rewrite: addUnsetHooks, mayChange: "silentretry"},
		{name: "neighbours", rewrite: addSitesAndReorder},
	}
	copies := map[string][]fixture{"original": fixtures}
	for _, w := range rewritings {
		for n := range *rewrites {
			copies[fmt.Sprint(w.name, n)] = w.rewrite(rand.New(rand.NewPCG(*seed, uint64(n))), clone(fixtures))
		}
	}
	verdicts := judgeCopies(t, copies)
	if len(verdicts["original"]) == 0 {
		t.Fatal("the shapes have no sites")
	}

	for _, w := range rewritings {
		t.Run(w.name, func(t *testing.T) {
			for n := range *rewrites {
				folder := fmt.Sprint(w.name, n)
				for _, f := range copies[folder] {
					for _, d := range f.decls {
						got, want := w.comparable(verdicts[folder][d.id]), w.comparable(verdicts["original"][d.id])
						if d.id != "" && !slices.Equal(got, want) {
							t.Errorf("-seed=%d, %s, %s:\n got %q\nwant %q\n%s", *seed, folder, d.id, got, want, d.text)
						}
					}
				}
			}
		})
	}
}

func (w rewriting) comparable(verdicts []verdict) (kept []string) {
	for _, v := range verdicts {
		if v.what != w.mayChange {
			kept = append(kept, fmt.Sprintf("+%d %s", v.line, v.what))
		}
	}
	slices.Sort(kept)
	return kept
}

func clone(fixtures []fixture) []fixture {
	fixtures = slices.Clone(fixtures)
	for i := range fixtures {
		fixtures[i].decls = slices.Clone(fixtures[i].decls)
	}
	return fixtures
}

// suggestive are the words that one is tempted to take at face value.
var suggestive = strings.Fields(`Log Print Printf Debug Exit Fatal Panic Get List Put Post Create Send Next Pop Read Recv Accept
	Wait Sleep Take Acquire Backoff After Tick Complete Close Done Stop Cancel Reset Refresh Pick New Wrap Err Retry Limit
	Jitter Random Timeout Temporary Conflict NotFound Expired Closed Health Ping Token Page Attempt Idempotent`)

// renaming gives everything a suggestive name, and keeps whether it is exported.
func renaming(fixed map[name]bool) func(*rand.Rand, []fixture) []fixture {
	return func(r *rand.Rand, fixtures []fixture) []fixture {
		taken, spellings := maps.Clone(fixed), map[name]string{}
		respell := func(old name) string {
			if fixed[old] {
				return old.spelling
			}
			if spellings[old] == "" {
				word := pick(r, suggestive...)
				if !token.IsExported(old.spelling) {
					word = strings.ToLower(word[:1]) + word[1:]
				}
				fresh := name{old.space, word}
				for n := 2; taken[fresh]; n++ {
					fresh.spelling = fmt.Sprint(word, n)
				}
				taken[fresh], spellings[old] = true, fresh.spelling
			}
			return spellings[old]
		}
		for _, f := range fixtures {
			for i, d := range f.decls {
				for _, u := range slices.Backward(d.uses) {
					d.text = d.text[:u.offset] + respell(u.name) + d.text[u.offset+len(u.name.spelling):]
				}
				f.decls[i] = d
			}
		}
		return fixtures
	}
}

func addLogLines(r *rand.Rand, fixtures []fixture) []fixture {
	insert(r, fixtures, `addedlog.Print("here")`, `addedslog.Info("here", "step", 1)`, `addedLogf("step %d", 1)`)
	for i := range fixtures {
		fixtures[i].imports += "import (addedlog \"log\"; addedslog \"log/slog\")\n"
		fixtures[i].decls = append(fixtures[i].decls, declaration{text: "var _, _ = addedlog.Print, addedslog.Info\n"})
	}
	return addToEachPackage(fixtures, "import \"log\"\n", "func addedLogf(format string, args ...any) { log.Printf(format, args...) }\n")
}

func addUnsetHooks(r *rand.Rand, fixtures []fixture) []fixture {
	insert(r, fixtures,
		`if addedHook != nil { addedHook() }`,
		`if AddedHook != nil { AddedHook(1) }`,
		`if hook := addedOptions.OnStep; hook != nil { hook() }`)
	return addToEachPackage(fixtures, "",
		"var addedHook func()\n", "var AddedHook func(step int)\n", "type AddedOptions struct{ OnStep func() }\n", "var addedOptions AddedOptions\n")
}

// insert puts one of the choices ahead of some statements, on the same line.
func insert(r *rand.Rand, fixtures []fixture, choices ...string) {
	for _, f := range fixtures {
		for i, d := range f.decls {
			for _, offset := range slices.Backward(d.statements) {
				if r.IntN(4) == 0 {
					d.text = d.text[:offset] + pick(r, choices...) + "; " + d.text[offset:]
				}
			}
			f.decls[i] = d
		}
	}
}

func addToEachPackage(fixtures []fixture, imports string, decls ...string) []fixture {
	for _, pkg := range packagesOf(fixtures) {
		added := fixture{pkg: pkg, name: "added.go", imports: imports}
		for _, text := range decls {
			added.decls = append(added.decls, declaration{text: text})
		}
		fixtures = append(fixtures, added)
	}
	return fixtures
}

func packagesOf(fixtures []fixture) (names []string) {
	for _, f := range fixtures {
		names = append(names, f.pkg)
	}
	return slices.Compact(names)
}

// addSitesAndReorder adds generated sites, and shuffles the files and their declarations.
func addSitesAndReorder(r *rand.Rand, fixtures []fixture) []fixture {
	for _, pkg := range packagesOf(fixtures) {
		for id := range 4 {
			s := style{Form: pick(r, threeClause, forever, backwardGoto, recursion), Wait: pick(r, inline, helper), Request: pick(r, inline, helper)}
			src, _ := write(r, randomPolicy(r), s, pkg, id)
			_, code, _ := strings.Cut(src, "\n")
			fixtures = append(fixtures, fixture{pkg: pkg, name: "added.go", imports: code})
		}
	}
	for i, position := range r.Perm(len(fixtures)) {
		f := &fixtures[i]
		f.name = fmt.Sprintf("f%03d%s", position, f.name)
		r.Shuffle(len(f.decls), func(i, j int) { f.decls[i], f.decls[j] = f.decls[j], f.decls[i] })
	}
	return fixtures
}

// A verdict is a rule that reports, or a site, on a line that counts from the start of its declaration.
type verdict struct {
	line int
	what string
}

// judgeCopies returns the verdicts by folder and by the id of a declaration. The
// copies are folders of one module, so that the standard library is loaded once.
func judgeCopies(t *testing.T, copies map[string][]fixture) map[string]map[string][]verdict {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(shapesDir)))
	verdicts, byPath := map[string]map[string][]verdict{}, map[string]fixture{}
	for folder, fixtures := range copies {
		verdicts[folder] = map[string][]verdict{}
		for _, f := range fixtures {
			src := "package " + f.pkg + "\n" + strings.ReplaceAll(f.imports, `"shapes/`, `"shapes/copies/`+folder+"/")
			for _, d := range f.decls {
				src += d.text
			}
			path := filepath.Join(dir, "copies", folder, f.path())
			must(t, os.MkdirAll(filepath.Dir(path), 0o777))
			must(t, os.WriteFile(path, []byte(src), 0o666))
			byPath[folder+"/"+f.path()] = f
		}
	}

	analyzers := slices.Concat(retrylint.Analyzers(retrylint.Settings{}), retrylint.Analyzers(retrylint.Settings{Strict: true}))
	summary, err := load.Analyze(load.Config{Dir: dir, Analyzers: analyzers}, []string{"./copies/..."}, func(pkg *load.Package) {
		folder := strings.Split(pkg.ID, "/")[2]
		for _, file := range pkg.Files {
			lines := pkg.Fset.File(file.Pos())
			decls := slices.DeleteFunc(slices.Clone(file.Decls), isImport)
			for i, d := range byPath[folder+"/"+file.Name.Name+"/"+filepath.Base(lines.Name())].decls {
				note := func(pos token.Pos, what string) {
					if decls[i].Pos() <= pos && pos < decls[i].End() {
						verdicts[folder][d.id] = append(verdicts[folder][d.id], verdict{lines.Line(pos) - lines.Line(decls[i].Pos()), what})
					}
				}
				for _, s := range pkg.Sites.Sites {
					note(s.Pos, strings.TrimSpace(fmt.Sprint(s.Kind, " ", s.Form, " ", s.Unjudged)))
				}
				for _, found := range findingsOf(pkg) {
					note(found.Pos, found.Analyzer.Name)
				}
			}
		}
	})
	if err != nil || len(summary.Errors) > 0 {
		t.Fatal(err, summary)
	}
	return verdicts
}

// findingsOf returns the findings before they are grouped, since a group stands at
// whichever of its sites comes first.
func findingsOf(pkg *load.Package) (findings []load.Diagnostic) {
	for rule, result := range pkg.Results {
		faults, _ := result.([]report.Fault)
		for _, f := range faults {
			if !f.Withheld {
				findings = append(findings, load.Diagnostic{Analyzer: rule, Diagnostic: f.Diagnostic})
			}
		}
	}
	return findings
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
