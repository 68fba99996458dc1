package effect_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/load"
)

// Each guess has some code in which NAME stands for something that is out of sight. It
// gets one verdict with a telling name, and another with a name that says nothing.
var guesses = []struct {
	guess, name   string
	code, library string
	telling, mute string // the rules that report
}{
	{
		guess: "exits", name: "Fatalf", mute: "immediateretry",
		code: `func F(l interface{ NAME(string, ...any) }) {
			for range 5 {
				if dial() == nil { return }
				l.NAME("no connection")
			}
		}`,
	},
	{
		guess: "waits", name: "Throttle", mute: "immediateretry",
		code: `func F(l interface{ NAME(key string) int }) {
			for range 5 {
				if dial() == nil { return }
				l.NAME("dial")
			}
		}`,
	},
	{
		guess: "ticks", name: "NewTimer", telling: "nojitter",
		code: `import "time"
		type Timer interface{ C() <-chan time.Time }
		func F(clock interface{ NAME(time.Duration) Timer }) {
			for n := range 5 {
				if dial() == nil { return }
				<-clock.NAME(time.Second << n).C()
			}
		}`,
	},
	{
		guess: "picks", name: "Pick", mute: "immediateretry",
		code: `import "net"
		func F(servers interface{ NAME() string }) {
			for range 5 {
				if _, err := net.Dial("tcp", servers.NAME()); err == nil { return }
			}
		}`,
	},
	{
		guess: "wraps", name: "Errorf", telling: "permanentretry",
		library: `func NAME(format string, args ...any) error { return nil }`,
		code: `import ("net/http"; "time"; "example.org/lib")
		func remove(req *http.Request) error {
			resp, err := http.DefaultClient.Do(req)
			if err != nil { return err }
			resp.Body.Close()
			if resp.StatusCode != 200 { return lib.NAME("refused") }
			return nil
		}
		func F(url string) error {
			req, _ := http.NewRequest("DELETE", url, nil)
			for n := 0; ; n++ {
				if err := remove(req); err == nil || n == 4 { return err }
				time.Sleep(time.Second)
			}
		}`,
	},
	{
		guess: "takes", name: "Pop", mute: "immediateretry",
		code: `import "net"
		func F(queue interface{ NAME() string }) {
			for range 5 {
				if _, err := net.Dial("tcp", queue.NAME()); err == nil { return }
			}
		}`,
	},
	{
		guess: "hosts", name: "Accept", mute: "immediateretry",
		code: `import ("context"; "io")
		func F(ctx context.Context, l interface{ NAME(context.Context) (io.Reader, error) }) {
			for ctx.Err() == nil {
				stream, err := l.NAME(ctx)
				if err != nil { continue }
				go io.Copy(io.Discard, stream)
			}
		}`,
	},
	{
		guess: "limits", name: "OnLimit", mute: "bare429",
		library: `import "net/http"; func NAME(http.HandlerFunc) {}`,
		code: `import ("net/http"; "example.org/lib")
		func F() { lib.NAME(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(429) }) }`,
	},
	{
		guess: "families", name: "ErrTimeout", mute: "immediateretry",
		library: `var NAME error`,
		code: `import "example.org/lib"
		func F() {
			for range 5 {
				if dial() != lib.NAME { return }
			}
		}`,
	},
}

func TestGuesses(t *testing.T) {
	files := fstest.MapFS{
		"go.mod":     {Data: []byte("module m\ngo 1.25\nrequire example.org/lib v1.0.0\nreplace example.org/lib => ./lib\n")},
		"lib/go.mod": {Data: []byte("module example.org/lib\ngo 1.25\n")},
	}
	const dial = `package p; import "net"; func dial() error { _, err := net.Dial("tcp", "db:1"); return err }`
	want := map[string]string{}
	for _, g := range guesses {
		for name, rules := range map[string]string{g.name: g.telling, "Do" + strings.ToUpper(g.guess[:2]): g.mute} {
			pkg := g.guess + "/" + name
			want[pkg] = rules
			files[pkg+"/dial.go"] = &fstest.MapFile{Data: []byte(dial)}
			files[pkg+"/p.go"] = &fstest.MapFile{Data: []byte("package p\n" + strings.ReplaceAll(g.code, "NAME", name))}
			files[path.Join("lib", g.guess+name+".go")] = &fstest.MapFile{Data: []byte("package lib\n" + strings.ReplaceAll(g.library, "NAME", name))}
		}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}

	config := load.Config{Dir: dir, Analyzers: retrylint.Analyzers(retrylint.Settings{})}
	summary, err := load.Analyze(config, []string{"./..."}, func(pkg *load.Package) {
		var rules []string
		for _, d := range pkg.Diagnostics {
			rules = append(rules, d.Analyzer.Name)
		}
		slices.Sort(rules)
		id := strings.TrimPrefix(pkg.ID, "m/")
		if got := strings.Join(rules, " "); got != want[id] {
			t.Errorf("%s: got %q, want %q", id, got, want[id])
		}
		delete(want, id)
	})
	if err != nil || len(summary.Errors) > 0 || len(want) > 0 {
		t.Fatal(err, summary, want)
	}
}

// Each variable or constant of guess.go is a guess. They are to stay few, and tested.
func TestGuessesAreFewAndTested(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "guess.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared, tested []string
	for _, decl := range file.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && (gen.Tok == token.VAR || gen.Tok == token.CONST) {
			for _, spec := range gen.Specs {
				declared = append(declared, spec.(*ast.ValueSpec).Names[0].Name)
			}
		}
	}
	for _, g := range guesses {
		if g.telling != g.mute {
			tested = append(tested, g.guess)
		}
	}
	if !slices.Equal(declared, tested) || len(declared) >= 10 {
		t.Errorf("guess.go has %v and the tests have %v; want the same, and fewer than ten", declared, tested)
	}
}
