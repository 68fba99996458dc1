package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain installs this program as "retrylint", for the scripts and for the
// go command that they run.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"retrylint": main})
}

// TestScripts runs testdata/scripts. Each script starts in a directory with a
// go.mod for module m; $RETRYLINT is the program's path.
func TestScripts(t *testing.T) {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	var goEnv map[string]string
	if err := json.Unmarshal(out, &goEnv); err != nil {
		t.Fatal(err)
	}
	program, err := exec.LookPath("retrylint")
	if err != nil {
		t.Fatal(err)
	}

	cache := t.TempDir() // for all the scripts at once
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/scripts",
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("GORACE", "atexit_sleep_ms=0") // go vet starts the program hundreds of times
			env.Setenv("RETRYLINT", program)
			env.Setenv("RETRYLINT_CACHE", cache)
			return os.WriteFile(filepath.Join(env.WorkDir, "go.mod"), []byte("module m\n\ngo 1.25\n"), 0o666)
		},
		Condition: func(name string) (bool, error) {
			if name != "cgo" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return goEnv["CGO_ENABLED"] == "1", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  status,
			"faulty":  faulty,
			"replace": replace,
			"agree":   agree,
		},
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// status N program args... runs a program, and checks its exit status.
// N may be "any".
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(*exec.ExitError)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if args[0] != "any" && args[0] != strconv.Itoa(got) {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// faulty path [first line] writes a file of package p whose only finding is a
// nojitter with a fix, on line 15. Its function is named after the file.
func faulty(ts *testscript.TestScript, _ bool, args []string) {
	const source = `%s

package p

import (
	"net"
	"time"
)

func %s(addr string) (conn net.Conn, err error) {
	for attempt := range 5 {
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		time.Sleep(time.Second << attempt) // the wait
	}
	return conn, err
}
`
	path, firstLine := ts.MkAbs(args[0]), "// A faulty file."
	if len(args) > 1 {
		firstLine = args[1]
	}
	function := "Dial_" + strings.NewReplacer(".go", "", " ", "_").Replace(filepath.Base(path))
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, fmt.Appendf(nil, source, firstLine, function), 0o666))
}

// replace path old new edits a file. The texts may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content, old, with := ts.ReadFile(args[0]), must(strconv.Unquote(`"`+args[1]+`"`)), must(strconv.Unquote(`"`+args[2]+`"`))
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, with)), 0o666))
}

// agree N args... checks that the command and go vet give the same N findings.
func agree(ts *testscript.TestScript, _ bool, args []string) {
	own := jsonFindings(ts, "retrylint", slices.Concat([]string{"-json"}, args[1:]))
	vet := jsonFindings(ts, "go", slices.Concat([]string{"vet", "-vettool=" + ts.Getenv("RETRYLINT"), "-json"}, args[1:]))
	if !slices.Equal(own, vet) || strconv.Itoa(len(own)) != args[0] {
		ts.Fatalf("want %s findings of each, got\n%s\nand from go vet\n%s", args[0], strings.Join(own, "\n"), strings.Join(vet, "\n"))
	}
}

func jsonFindings(ts *testscript.TestScript, program string, args []string) (findings []string) {
	ts.Check(ts.Exec(program, args...))
	for dec := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout"))); dec.More(); {
		var tree map[string]map[string][]struct {
			Posn, Message string
			Related       []struct{ Posn, Message string }
		}
		ts.Check(dec.Decode(&tree))
		for _, rules := range tree {
			for rule, list := range rules {
				for _, f := range list {
					f.Message = strings.TrimSuffix(f.Message, " ("+rule+")") // as under go vet
					findings = append(findings, fmt.Sprint(f, rule))
				}
			}
		}
	}
	slices.Sort(findings)
	return findings
}
