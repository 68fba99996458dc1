package main

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"
)

// TestSameBytes runs each kind of output on a module with many packages and
// many kinds of fault, one package at a time and then many at once.
func TestSameBytes(t *testing.T) {
	for _, args := range []string{
		"-strict -v -c 1",
		"-strict -json",
		"-strict -format=sarif",
		"-strict -fix -diff",
		"sites -format=json",
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			output := func(procs string) []byte {
				cmd := exec.Command("retrylint", strings.Fields(args+" ./...")...)
				cmd.Dir = "../../internal/fix/testdata/current"
				cmd.Env = append(cmd.Environ(), "GOMAXPROCS="+procs)
				out, err := cmd.CombinedOutput()
				const findings = 3
				if err != nil && cmd.ProcessState.ExitCode() != findings || !bytes.Contains(out, []byte("together.go")) {
					t.Fatalf("%v\n%s", err, out)
				}
				return out
			}
			if !bytes.Equal(output("1"), output("16")) {
				t.Error("the output depends on GOMAXPROCS, or on chance")
			}
		})
	}
}
