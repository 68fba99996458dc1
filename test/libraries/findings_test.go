package libraries

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestFindings lints the code under cases, which uses the real libraries. Each
// function there must get a finding of just the rules that its comment lists
// after "want:".
func TestFindings(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "retrylint")
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", binary, "./cmd/retrylint").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, module := range []string{".", "releases"} {
		compare(t, module, lint(t, binary, module))
	}
}

func compare(t *testing.T, module string, findings []finding) {
	names, err := filepath.Glob(filepath.Join(module, "cases/*/*.go"))
	if err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	for _, name := range names {
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			first, last := fset.Position(decl.Pos()).Line, fset.Position(decl.End()).Line
			got := make(map[string]string)
			for _, f := range findings {
				if strings.HasSuffix(f.file, name) && first <= f.line && f.line <= last {
					got[f.rule] = f.message
				}
			}
			if want := wanted(decl); !slices.Equal(slices.Sorted(maps.Keys(got)), want) {
				t.Errorf("%s:%d: got %q, want %q", name, first, got, want)
			}
		}
	}
}

func wanted(decl ast.Decl) []string {
	function, ok := decl.(*ast.FuncDecl)
	if !ok {
		return nil
	}
	_, list, _ := strings.Cut(function.Doc.Text(), "want:")
	return slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")))
}

type finding struct {
	file          string
	line          int
	rule, message string
}

var position = regexp.MustCompile(`^(.*):(\d+):\d+$`)

// lint runs the real command on the cases of a module.
func lint(t *testing.T, binary, module string) []finding {
	cmd := exec.Command(binary, "-json", "./cases/...")
	cmd.Dir = module
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages map[string]map[string][]struct{ Posn, Message string }
	if err := json.Unmarshal(out, &packages); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var findings []finding
	for _, rules := range packages {
		for rule, diagnostics := range rules {
			for _, d := range diagnostics {
				parts := position.FindStringSubmatch(d.Posn)
				line, _ := strconv.Atoi(parts[2])
				findings = append(findings, finding{parts[1], line, rule, d.Message})
			}
		}
	}
	return findings
}
