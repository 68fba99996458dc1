package gopls

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint"
)

// These tests stop short of compiling gopls, which test/drivers does.

func TestMainFailures(t *testing.T) {
	for _, test := range []struct {
		name string
		args string
		env  map[string]string
		exit int
		want string
	}{
		{name: "help", args: "-h", exit: 0, want: "-idempotency-keys"},
		{name: "no output", exit: 2, want: "-o FILE is required"},
		{name: "argument", args: "-o new ./...", exit: 2, want: `unexpected argument "./..."`},
		{name: "unknown flag", args: "-o new -nope", exit: 2, want: "-nope"},
		{name: "bad setting", args: "-o new -max-attempts=-1", exit: 2, want: "-1"},
		{name: "another's file", args: "-o gopls", exit: 1, want: "replace it with -force"},
		{name: "folder", args: "-o . -force", exit: 1, want: "not a regular file"},
		{
			name: "no such release", args: "-o gopls -force -version v0.0.99",
			exit: 1, want: "v0.0.99: module lookup disabled by GOPROXY=off",
		},
		{
			name: "no go command", args: "-o new", env: map[string]string{"PATH": ""},
			exit: 1, want: `"go": executable file not found`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("GOPROXY", "off")
			for name, value := range test.env {
				t.Setenv(name, value)
			}
			if err := os.WriteFile("gopls", []byte("mine"), 0o777); err != nil {
				t.Fatal(err)
			}

			var stdout, stderr strings.Builder
			exit := Main(strings.Fields(test.args), &stdout, &stderr)
			if exit != test.exit || stdout.Len() > 0 || !strings.Contains(stderr.String(), test.want) {
				t.Errorf("exit %d, want %d and %q on stderr\nstdout: %s\nstderr: %s", exit, test.exit, test.want, &stdout, &stderr)
			}
			wantOnlyFile(t, "gopls", "mine")
		})
	}
}

func TestNewestFor(t *testing.T) {
	for goVersion, want := range map[string]string{
		"go1.25.4":             "v0.23.0",
		"go1.26.8":             "v0.23.0",
		"go1.27rc2":            "v0.23.0",
		"go1.27.0":             "v0.25.0",
		"go1.27.3 X:nodwarf5":  "v0.25.0",
		"go1.28-devel_0123abc": "v0.25.0",
		"go1.28rc1":            "v0.25.0",
	} {
		if got := newestFor(goVersion); got != want {
			t.Errorf("%s gets gopls %s, want %s", goVersion, got, want)
		}
	}
}

// wantOnlyFile checks the content of a file, and that it is alone in its folder.
func wantOnlyFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (error %v), want %q", path, got, err, want)
	}
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != 1 {
		t.Errorf("its folder holds %v (error %v), want nothing else", entries, err)
	}
}

func TestInstall(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "gopls")
	errBuild := errors.New("build failed")
	for _, step := range []struct {
		content string
		force   bool
		err     error
		want    string
	}{
		{content: "first", want: "first"},
		{content: "half", force: true, err: errBuild, want: "first"},
		{content: "second", force: true, want: "second"},
	} {
		err := install(path, step.force, func(file string) error {
			return errors.Join(os.WriteFile(file, []byte(step.content), 0o777), step.err)
		})
		if !errors.Is(err, step.err) {
			t.Fatalf("installing %q: error %v, want %v", step.content, err, step.err)
		}
		wantOnlyFile(t, path, step.want)
	}
}

func TestHookKeepsSettingsAsText(t *testing.T) {
	keys := []string{`"}; panic("`, "two\nlines", "%s`"}
	file, err := parser.ParseFile(token.NewFileSet(), hookFile, hook(retrylint.Settings{Severity: retrylint.Error, IdempotencyKeys: keys}), 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for n := range ast.Preorder(file) {
		if lit, ok := n.(*ast.BasicLit); ok && lit.Kind == token.STRING {
			text, _ := strconv.Unquote(lit.Value) // it parsed
			got = append(got, text)
		}
	}
	if want := append([]string{ourModule, "error"}, keys...); !slices.Equal(got, want) {
		t.Errorf("the hook's strings are %q, want %q", got, want)
	}
}

func TestEditorSettingsQuoteThePath(t *testing.T) {
	var out strings.Builder
	if err := printEditorSettings(&out, `C:\José "J"\gopls.exe`); err != nil {
		t.Fatal(err)
	}
	const quoted = `"C:\\José \"J\"\\gopls.exe"`
	for _, want := range []string{`{"gopls": ` + quoted + `}`, `{cmd = {` + quoted + `}}`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
}

func TestShowElapsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var progress strings.Builder
		errStep := errors.New("step failed")
		err := showElapsed(&progress, func() error {
			time.Sleep(40 * time.Second)
			return errStep
		})
		if err != errStep {
			t.Errorf("error %v, want the step's", err)
		}
		if got := progress.String(); strings.Count(got, "\n") != 2 || !strings.HasSuffix(got, "after 30s\n") {
			t.Errorf("progress is %q, want lines at 15s and 30s", got)
		}
	})
}
