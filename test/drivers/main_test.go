// Package drivers tests retrylint in the real golangci-lint, gopls and go
// command, by the recipes in the documentation. The tests build those tools,
// so they need bash, git, the module proxy and a few minutes.
package drivers

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const repository = "../.."

// scratch holds what the tests share: a GOPATH, a clone and the tools' caches.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "retrylint-drivers-"); err != nil {
		log.Fatal(err)
	}
	if err := isolate(); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// isolate makes the recipes install into scratch, and find what they installed.
// The module and build caches stay the user's.
func isolate() error {
	modCache, err := output("", "go env GOMODCACHE")
	if err != nil {
		return err
	}
	bin := filepath.Join(scratch, "bin")
	return errors.Join(
		os.Setenv("GOMODCACHE", strings.TrimSpace(modCache)),
		os.Setenv("GOPATH", scratch),
		os.Setenv("GOBIN", bin),
		os.Setenv("GOWORK", "off"),
		os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")),
		os.Setenv("GOPLSCACHE", filepath.Join(scratch, "gopls-cache")),
		os.Setenv("GOLANGCI_LINT_CACHE", filepath.Join(scratch, "golangci-cache")),
		os.Setenv("GIT_ALLOW_PROTOCOL", "file"),
	)
}

// A result is how a script ended.
type result struct {
	stdout, stderr string
	exit           int
}

func (r result) String() string {
	return fmt.Sprintf("exit status %d\n%s%s", r.exit, r.stdout, r.stderr)
}

// shell runs a script in dir, with env added to the environment.
func shell(dir, script string, env ...string) result {
	var stdout, stderr strings.Builder
	cmd := exec.Command("bash", "-euc", script)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// output returns the standard output of a script that has to succeed.
func output(dir, script string, env ...string) (string, error) {
	r := shell(dir, script, env...)
	if r.exit != 0 {
		return "", fmt.Errorf("%s: %v", script, r)
	}
	return r.stdout, nil
}

// run ends the test unless the script exits with the given status.
func run(t *testing.T, exit int, dir, script string, env ...string) result {
	t.Helper()
	r := shell(dir, script, env...)
	if r.exit != exit {
		t.Fatalf("%s: want exit status %d, got %v", script, exit, r)
	}
	return r
}

// once makes a set-up step that runs for the first test that needs it, and
// whose failure ends each of them.
func once(step func() error) func(*testing.T) {
	outcome := sync.OnceValue(step)
	return func(t *testing.T) {
		t.Helper()
		check(t, outcome())
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// commitAll is a script that makes a git repository of the current folder.
const commitAll = `git init -q && git add -A &&
git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm test`

// origin returns the URL of a git repository that holds the working tree as it
// is, committed or not.
var origin = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(scratch, "origin")
	if err := os.CopyFS(dir, withoutGit{os.DirFS(repository)}); err != nil {
		return "", err
	}
	_, err := output(dir, commitAll)
	return "file://" + dir, err
})

// withoutGit hides .git from a walk.
type withoutGit struct{ fs.FS }

func (w withoutGit) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }), err
}

// inClone runs a script in a fresh clone of retrylint and then removes the
// clone, so that what the script installed cannot lean on it.
func inClone(script string, env ...string) error {
	url, err := origin()
	if err != nil {
		return err
	}
	dir := filepath.Join(scratch, "clone")
	defer os.RemoveAll(dir)
	_, err = output(scratch, `git clone -q "$URL" clone && cd clone`+"\n"+script, append(env, "URL="+url)...)
	return err
}

// newShop returns a copy of the module that the drivers are run on.
func newShop(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.CopyFS(dir, os.DirFS("../../testdata/drivers")))
	return dir
}

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	check(t, err)
	return string(text)
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

// replace returns text with old, which has to be in it, replaced.
func replace(t *testing.T, text, old, new string) string {
	t.Helper()
	wantText(t, text, old)
	return strings.Replace(text, old, new, 1)
}

func wantText(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Fatalf("no %q in:\n%s", want, text)
	}
}

// recipe returns the first code block in a language under a heading of a page
// in docs.
func recipe(page, heading, language string) string { return recipes(page, heading, language)[0] }

// recipes returns all such blocks, of which there has to be one.
func recipes(page, heading, language string) (blocks []string) {
	text, err := os.ReadFile(filepath.Join(repository, "docs", page))
	if err != nil {
		panic(err)
	}
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, rest := range strings.Split(section, "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		panic(fmt.Sprintf("%s has no %s block under %q", page, language, heading))
	}
	return blocks
}
