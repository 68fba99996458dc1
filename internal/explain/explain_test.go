package explain

import (
	"go/doc/comment"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/analyzers/permanentretry"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/ruletest"
)

func TestText(t *testing.T) {
	text, err := Text("nojitter")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"nojitter: report a wait", "# Why it hurts", "    func waitFor(", "# Left alone"} {
		if !strings.Contains(text, want) {
			t.Errorf("the text lacks %q:\n%s", want, text)
		}
	}

	_, err = Text("jitter")
	if err == nil || !strings.Contains(err.Error(), `"jitter"`) || !strings.Contains(err.Error(), "ctxsleep") {
		t.Errorf("got %v, want an error that names the unknown rule and lists the known ones", err)
	}
}

// TestExamples runs each rule on the two examples in its text. The repaired
// one must not trade the finding for one of another default rule.
func TestExamples(t *testing.T) {
	all := retrylint.Analyzers(retrylint.Settings{Strict: true})
	dir := t.TempDir()
	write(t, dir, "go.mod", "module examples\n\ngo 1.25\n")
	for _, a := range all {
		write(t, dir, a.Name+"/faulty/example.go", example(t, a, "Faulty"))
		write(t, dir, a.Name+"/repaired/example.go", example(t, a, "Repaired"))
	}

	strict := retrylint.StrictAnalyzers(retrylint.Settings{})
	found := ruletest.Lint(t, dir, slices.Concat(retrylint.Analyzers(retrylint.Settings{}), strict))
	for _, a := range all {
		own := func(d load.Diagnostic) bool { return d.Analyzer.Name == a.Name }
		if !slices.ContainsFunc(found["examples/"+a.Name+"/faulty"], own) {
			t.Errorf("%s finds nothing in its faulty example", a.Name)
		}
		for _, d := range found["examples/"+a.Name+"/repaired"] {
			if own(d) || !slices.Contains(strict, d.Analyzer) {
				t.Errorf("the repaired example of %s has a finding of %s: %s", a.Name, d.Analyzer.Name, d.Message)
			}
		}
	}
}

// TestPermanentRetryFollowsItsAdvice checks that the repaired example retries
// "only 408, 429 and 5xx". It would be as clean if it gave up on all of them.
func TestPermanentRetryFollowsItsAdvice(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "go.mod", "module examples\n\ngo 1.25\n")
	write(t, dir, "example.go", example(t, permanentretry.Analyzer, "Repaired"))

	var retried []int
	_, err := load.Analyze(load.Config{Dir: dir, Analyzers: []*analysis.Analyzer{permanentretry.Analyzer}}, []string{"."}, func(pkg *load.Package) {
		for _, site := range pkg.Sites.Sites {
			for _, p := range site.Paths {
				retried = append(retried, min(p.Failure.Status, 500))
			}
		}
	})
	slices.Sort(retried)
	if want := []int{408, 429, 500}; err != nil || !slices.Equal(slices.Compact(retried), want) {
		t.Errorf("it retries %v (error %v), want %v", retried, err, want)
	}
}

// example makes a file of the code under a heading of the rule's text.
func example(t *testing.T, a *analysis.Analyzer, heading string) string {
	blocks := parse(a).Content
	i := slices.IndexFunc(blocks, func(b comment.Block) bool {
		h, ok := b.(*comment.Heading)
		return ok && h.Text[0] == comment.Plain(heading)
	})
	if i < 0 {
		t.Fatalf("the text of %s has no heading %q", a.Name, heading)
	}
	code := blocks[i+1].(*comment.Code).Text

	file := "package example\n"
	for _, pkg := range []string{"bytes", "context", "database/sql", "errors", "log/slog", "math/rand/v2", "net", "net/http", "strconv", "time"} {
		if strings.Contains(code, path.Base(strings.TrimSuffix(pkg, "/v2"))+".") {
			file += `import "` + pkg + "\"\n"
		}
	}
	return file + "\n" + code
}

func write(t *testing.T, dir, name, content string) {
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
