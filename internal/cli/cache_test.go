package cli

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/retrylint/retrylint/internal/cache"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enterProject moves into a copy of the project, and returns an empty cache for it.
func enterProject(t *testing.T) (cacheDir string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/project.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	dir, cacheDir := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(dir, files))
	t.Chdir(dir)
	t.Setenv(cache.Variable, cacheDir)
	return cacheDir
}

// outputOf returns all that a user sees of a run.
func outputOf(command string) string {
	var stdout, stderr strings.Builder
	exit := Main(strings.Fields(command), &stdout, &stderr)
	return fmt.Sprintf("%s\nstandard error:\n%s\nexit status %d", &stdout, &stderr, exit)
}

func uncachedOutputOf(t *testing.T, command string) string {
	defer t.Setenv(cache.Variable, os.Getenv(cache.Variable))
	t.Setenv(cache.Variable, "off")
	return outputOf(command)
}

// An edit swaps two texts in a file, so that making it again undoes it.
type edit struct{ file, plain, edited string }

func (e edit) toggle(t *testing.T) {
	t.Helper()
	src, err := os.ReadFile(e.file)
	must(t, err)
	old, text := e.plain, e.edited
	if bytes.Contains(src, []byte(e.edited)) {
		old, text = text, old
	}
	if !bytes.Contains(src, []byte(old)) {
		t.Fatalf("%s lacks %q", e.file, old)
	}
	must(t, os.WriteFile(e.file, bytes.Replace(src, []byte(old), []byte(text), 1), 0o666))
}

var edits = []edit{
	{"pace/pace.go", "Attempts = 5", "Attempts = 7"},
	{"pace/pace.go", "d.Base << attempt", "d.Base * 0"},
	{"pace/pace.go", "attempt >= 0", "attempt >= 00"}, // only the quoted test changes
	{"pace/pace.go", "type Doubling", "// A line moves.\ntype Doubling"},
	{"again/again.go", "time.Second", "time.Minute"},
	{"again/again.go", "func Do", "//retrylint:ignore nojitter one client\nfunc Do"},
	{"client/client.go", "Sleep(c.wait)", "Sleep(c.wait + 1e9)"},
	{"client/client_test.go", "New(2, 0)", "New(4, 1)"},
	{"dial/dial.go", "func Dial", "//line other.y:70\nfunc Dial"},
	{"dial/other.go", "var unused", "var rand"}, // the fix must then choose another name
	{"app/main.go", "New(3, 0)", "New(9, 1e9)"},
	{"app/main.go", `"m/again"`, `"m/again"; _ "m/pace"; _ "math/rand"`},
	{"_lib/wire/wire.go", `_, err := net.Dial("tcp", addr)`, "var err error"},
}

var mistakes = []edit{
	{"app/main.go", "func main() {", "func main() { var _ int = again.Sleeper"},
	{"pace/pace.go", "package pace", "package pace; import _ \"m/gone\""},
	{"again/again.go", "return result, err", "return (result, err"},
}

var commands = []string{
	"-c 1 -v ./...",
	"-json -strict -test ./...",
	"-format=sarif ./...",
	"-fix -diff ./...",
	"-baseline baseline.json ./...",
	"-max-attempts 4 -strict ./app ./again",
	"sites -format=json ./...",
	"sites -format=html -test ./...",
	"why app/main.go:13",
}

func TestRandomEditsGiveTheSameOutputWithTheCache(t *testing.T) {
	enterProject(t)
	outputOf("-write-baseline baseline.json ./...")
	check := func(command string) {
		t.Helper()
		want := uncachedOutputOf(t, command)
		for range 2 {
			if got := outputOf(command); got != want {
				t.Fatalf("retrylint %s gives\n%s\n\nbut with no cache\n%s", command, got, want)
			}
		}
	}
	rng := rand.New(rand.NewPCG(19, 1))
	for step := range 3 * len(commands) {
		command := commands[step%len(commands)]
		outputOf(command) // so that there is something to go stale
		for range 1 + rng.IntN(2) {
			e := edits[rng.IntN(len(edits))]
			t.Logf("%+v", e)
			e.toggle(t)
		}
		check(command)
	}
	for i, e := range mistakes {
		e.toggle(t)
		check(commands[i])
		e.toggle(t)
	}
}

func TestRepeatedRunsWriteNothing(t *testing.T) {
	dir := enterProject(t)
	outputOf("-write-baseline baseline.json ./...")
	for _, command := range commands {
		if strings.HasPrefix(command, "-fix") {
			continue // a package is loaded to be fixed
		}
		outputOf(command)
		outputOf(command)

		// Loading a package from source would put its entry back.
		before := stamps(t, dir)
		outputOf(command)
		if stamps(t, dir) != before {
			t.Errorf("retrylint %s does not take its answers from the cache", command)
		}
	}
}

func entriesOf(t *testing.T, cacheDir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(cacheDir, "??", "*"))
	if len(paths) == 0 {
		t.Fatalf("the cache is empty (%v)", err)
	}
	return paths
}

func stamps(t *testing.T, cacheDir string) string {
	t.Helper()
	var all strings.Builder
	for _, path := range entriesOf(t, cacheDir) {
		info, err := os.Stat(path)
		must(t, err)
		fmt.Fprintln(&all, path, info.ModTime())
	}
	return all.String()
}

func TestDamagedCache(t *testing.T) {
	const command = "-format=sarif ./..."
	dir := enterProject(t)
	want := outputOf(command)
	rng := rand.New(rand.NewPCG(19, 2))
	for i, damage := range []func(path string) error{
		os.Remove,
		func(path string) error { return os.Truncate(path, rng.Int64N(32)) },
		func(path string) error {
			data, err := os.ReadFile(path)
			if len(data) == 0 {
				return err
			}
			data[rng.IntN(len(data))] ^= 1 << rng.IntN(8)
			return os.WriteFile(path, data, 0o666)
		},
		// Not even root can write these.
		func(path string) error { return errors.Join(os.RemoveAll(path), os.Mkdir(path, 0o777)) },
	} {
		for range 3 {
			for _, path := range entriesOf(t, dir) {
				if rng.IntN(4) == 0 {
					must(t, damage(path))
				}
			}
			if got := outputOf(command); got != want {
				t.Fatalf("damage %d: got\n%s\n\nwant\n%s", i, got, want)
			}
		}
	}
}

func TestSharedCache(t *testing.T) {
	enterProject(t)
	for _, e := range edits[:2] {
		e.toggle(t)
		wants := make(map[string]string)
		for _, command := range []string{"-json ./...", "sites ./..."} {
			wants[command] = uncachedOutputOf(t, command)
		}
		var wg sync.WaitGroup
		for range 2 {
			for command, want := range wants {
				wg.Go(func() {
					if got := outputOf(command); got != want {
						t.Errorf("retrylint %s gives\n%s\n\nbut alone\n%s", command, got, want)
					}
				})
			}
		}
		wg.Wait()
	}
}
