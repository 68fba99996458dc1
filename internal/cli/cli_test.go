package cli

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/patch"
)

// The scripts in cmd/retrylint test the command as a whole. Here is what no
// script can bring about.

func TestInternalErrorsAreAlwaysPrinted(t *testing.T) {
	list := []unjudged{
		{token.Position{Filename: "/m/b.go", Line: 3, Column: 2}, "G", "internal error: index out of range"},
		{token.Position{Filename: "/m/a.go", Line: 9, Column: 2}, "T.F", "too many paths"},
	}
	const ours = "b.go:3:2: not judged in G: internal error: index out of range (a bug in retrylint, not in your code)\n"
	for verbose, want := range map[bool]string{false: ours, true: "a.go:9:2: not judged in T.F: too many paths\n" + ours} {
		var got strings.Builder
		command{stderr: &got}.printUnjudged(list, "/m", verbose)
		if got.String() != want {
			t.Errorf("with verbose=%t got\n%swant\n%s", verbose, &got, want)
		}
	}
}

func TestFixSparesAFileThatChanged(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a.go"), filepath.Join(dir, "b.go")
	write(t, a, "old", 0o644)
	write(t, b, "edited meanwhile", 0o644)
	err := writeFiles([]patch.File{{Path: a, Old: []byte("old"), New: []byte("new")}, {Path: b, Old: []byte("old"), New: []byte("new")}})
	if err == nil || !strings.Contains(err.Error(), "b.go changed during the run") {
		t.Errorf("got error %v", err)
	}
	if read(t, a) != "old" || read(t, b) != "edited meanwhile" {
		t.Error("a file was written")
	}
}

func TestReplaceFileKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	write(t, target, "old", 0o700)
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := replaceFile(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o700 || read(t, target) != "new" {
		t.Errorf("the target has content %q and %v, %v", read(t, target), info, err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the directory holds %v", entries)
	}
}

func write(t *testing.T, path, content string, perm os.FileMode) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), perm); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
