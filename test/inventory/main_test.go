// Package inventory_test checks "retrylint sites" from outside: against what
// the listed code really does, and in a real browser.
package inventory_test

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "retrylint")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	binary = filepath.Join(dir, "retrylint.exe")
	build := exec.Command("go", "build", "-o", binary, "./cmd/retrylint")
	build.Dir = "../.."
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("go build: %v\n%s", err, out)
	}
	m.Run()
}

// sites runs the subcommand in dir.
func sites(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(binary, append([]string{"sites"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return out
}
