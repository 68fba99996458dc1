package explain

import (
	"bytes"
	"flag"
	"fmt"
	"go/doc/comment"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
)

var update = flag.Bool("update", false, "rewrite the pages under docs/rules")

const (
	pagesDir      = "../../docs/rules"
	updateCommand = "go test ./internal/explain -run Pages -update"
	generatedMark = "<!-- Generated from analyzers/%s/doc.go by: " + updateCommand + " -->\n\n"
)

func TestPagesAreCurrent(t *testing.T) {
	pages := map[string][]byte{"README.md": index()}
	for _, a := range retrylint.Analyzers(retrylint.Settings{Strict: true}) {
		pages[path.Base(a.URL)] = page(a)
	}
	for name, want := range pages {
		file := filepath.Join(pagesDir, name)
		if *update {
			if err := os.WriteFile(file, want, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(file); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run %s", name, updateCommand)
		}
	}

	entries, err := os.ReadDir(pagesDir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if pages[entry.Name()] == nil {
			t.Errorf("%s is the page of no rule", entry.Name())
		}
	}
}

func page(a *analysis.Analyzer) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, generatedMark+"# %[1]s\n\nR%s.\n", a.Name, summary(a)[1:])
	printer := comment.Printer{HeadingLevel: 2, HeadingID: func(*comment.Heading) string { return "" }}
	for _, block := range parse(a).Content[1:] {
		if code, ok := block.(*comment.Code); ok {
			fmt.Fprintf(&out, "\n```go\n%s```\n", code.Text) // fenced, for its colours
		} else {
			fmt.Fprintf(&out, "\n%s", printer.Markdown(&comment.Doc{Content: []comment.Block{block}}))
		}
	}
	return out.Bytes()
}

func index() []byte {
	var out bytes.Buffer
	table := func(heading string, analyzers []*analysis.Analyzer) {
		fmt.Fprintf(&out, "\n## %s\n\n| rule | reports |\n|---|---|\n", heading)
		for _, a := range analyzers {
			fmt.Fprintf(&out, "| [%s](%[1]s.md) | %s |\n", a.Name, strings.TrimPrefix(summary(a), "report "))
		}
	}
	fmt.Fprintf(&out, generatedMark, "*")
	out.WriteString(`# Rules

A retry site is code that runs a remote operation again because it failed: a loop, a backward goto, a recursion, or a
call of a retry helper or library. Each rule reports at most once per site, and a fault in the project's own retry
helper is reported in the helper, not at its calls. ` + "`retrylint explain RULE`" + ` prints a rule's page, and
[configuration](../configuration.md) tells what a severity means, and how to suppress a finding.
`)
	table("On by default", retrylint.Analyzers(retrylint.Settings{}))
	table("On with -strict", retrylint.StrictAnalyzers(retrylint.Settings{}))
	return out.Bytes()
}

func summary(a *analysis.Analyzer) string {
	line, _, _ := strings.Cut(a.Doc, "\n")
	return line
}
