package output

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/steps"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const source = finding.BOM + "package a\r\n\r\nfunc F() {\r\n\tlog(\"é😀\x1b\"); sleep(d)\r\n}\r\n"

// spanOf returns the span of the first occurrence of text in the source.
func spanOf(path, text string) finding.Span {
	file := token.NewFileSet().AddFile(path, -1, len(source))
	file.SetLinesForContent([]byte(source))
	pos := file.Pos(strings.Index(source, text))
	start, end := file.Position(pos), file.Position(pos+token.Pos(len(text)))
	return finding.Span{Start: start, End: end, Shown: start, ShownEnd: end, Source: []byte(source)}
}

// awkward returns findings with text that each format must escape.
func awkward() []finding.Finding {
	const path = "/repo/my dir/a,b:é%.go"
	first := finding.Finding{
		Span: spanOf(path, "sleep(d)"), Rule: "nojitter", Severity: settings.Error, PackageID: "m/a [m/a.test]", Package: "m/a", Func: "F",
		Message: "sends /{0}/[a](b) at 100%\n::error::injected",
		Related: []finding.Note{{Span: spanOf(path, "a"), Message: "the wait"}},
		Steps: []steps.Step{
			{Pos: token.Position{Filename: path, Line: 4}, Text: "GET /{0} fails with an error"},
			{Pos: token.Position{Filename: "/repo/pace/pace.go", Line: 9}, Text: "waits 1s, 2s, 4s"},
		},
		Fixes: []finding.Fix{{Message: "Add jitter", Edits: []finding.Edit{
			{Span: spanOf(path, "sleep"), New: "jitter"},
			{Span: spanOf(path, "log")},
		}}},
	}
	second := finding.Finding{Span: spanOf("/repo/y.go", "}"), Rule: "nojitter", Severity: settings.Warning, PackageID: "m/a", Package: "m/a", Func: "F", Message: "again"}
	second.Shown = token.Position{Filename: "/repo/parser.y", Line: 70}
	second.ShownEnd = second.Shown
	return []finding.Finding{first, second}
}

// mixed returns sorted findings: a site with a warning, a site with a warning
// ahead of two errors on one line, and a finding outside any site.
func mixed() []finding.Finding {
	at := func(path, text string, severity settings.Severity, rule string) finding.Finding {
		return finding.Finding{Span: spanOf(path, text), Site: spanOf(path, "func").Shown, Func: "F", Severity: severity, Rule: rule, Message: "a fault"}
	}
	all := []finding.Finding{
		at("/repo/a.go", "log", settings.Warning, "nojitter"),
		at("/repo/b.go", "log", settings.Warning, "retryafter"),
		at("/repo/b.go", "sleep", settings.Error, "immediateretry"),
		at("/repo/b.go", "sleep", settings.Error, "unboundedretry"),
		at("/repo/c.go", "log", settings.Warning, "bare429"),
	}
	all[4].Site = token.Position{}
	return all
}

func TestSummary(t *testing.T) {
	const why = "; retrylint why FILE:LINE shows the evidence"
	for want, findings := range map[string][]finding.Finding{
		"1 warning" + why:                              mixed()[:1],
		"2 errors" + why:                               mixed()[2:4],
		"2 errors and 3 warnings" + why:                mixed(),
		"1 error and 1 warning; -fix can mend 1" + why: awkward(),
	} {
		if got := Summary(findings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var run = Run{
	Root:    "/repo",
	Version: "v1.2.3",
	Rules:   []Rule{{Name: "bare429", Summary: "s1", Help: "h1"}, {Name: "nojitter", Summary: "s2", Help: "h2", URL: "https://example.com/nojitter"}},
	Errors:  []string{"b.go:1:1: undefined: x"},
}

func TestFormats(t *testing.T) {
	findings := awkward()
	for name, write := range map[string]func(io.Writer) error{
		"plain.txt":       func(w io.Writer) error { return Text(w, findings, Style{Dir: "/repo/my dir", Context: -1}) },
		"context.txt":     func(w io.Writer) error { return Text(w, findings, Style{Dir: "/repo", Context: 3}) },
		"color.txt":       func(w io.Writer) error { return Text(w, findings, Style{Dir: "/repo", Color: true}) },
		"sites.txt":       func(w io.Writer) error { return BySite(w, mixed(), Style{Dir: "/repo", Context: -1}) },
		"sites-color.txt": func(w io.Writer) error { return BySite(w, findings, Style{Dir: "/repo", Color: true}) },
		"github.txt":      func(w io.Writer) error { return GitHub(w, findings, "/repo") },
		"findings.json":   func(w io.Writer) error { return JSON(w, findings) },
		"full.sarif":      func(w io.Writer) error { return SARIF(w, findings, run) },
		"empty.sarif":     func(w io.Writer) error { return SARIF(w, nil, Run{Version: "v1.2.3"}) },
	} {
		var got bytes.Buffer
		if err := write(&got); err != nil {
			t.Fatal(err)
		}
		golden := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(golden, got.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(golden)
		if err != nil {
			t.Fatal(err)
		}
		if d := diff.Diff(golden, want, "got", got.Bytes()); d != nil {
			t.Errorf("%s", d)
		}
	}
}

func TestFingerprintsSurviveMoves(t *testing.T) {
	fingerprints := func(findings []finding.Finding) (all []string) {
		var buf bytes.Buffer
		var log sarifLog
		if err := SARIF(&buf, findings, run); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(buf.Bytes(), &log); err != nil {
			t.Fatal(err)
		}
		for _, result := range log.Runs[0].Results {
			all = append(all, result.Fingerprints["retrylint/v1"])
		}
		return all
	}
	before := fingerprints(awkward())
	moved := awkward()
	moved[0].Span, moved[0].Message = spanOf("/elsewhere/b.go", "func"), "reworded"
	if after := fingerprints(moved); !slices.Equal(before, after) || before[0] == before[1] {
		t.Errorf("fingerprints are %q, and after a move %q", before, after)
	}
}
