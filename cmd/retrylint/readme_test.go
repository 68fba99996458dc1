package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestReadme runs each command that the README shows with its output.
func TestReadme(t *testing.T) {
	const root = "../.."
	session := regexp.MustCompile("(?s)```console\n\\$ go run ./cmd/retrylint (.*?)\n(.*?)```")
	sessions := session.FindAllStringSubmatch(string(must(os.ReadFile(root+"/README.md"))), -1)
	if len(sessions) == 0 {
		t.Fatal("the README shows no command")
	}
	for _, s := range sessions {
		cmd := exec.Command("retrylint", strings.Fields(s[1])...)
		cmd.Dir = root
		if got, err := cmd.CombinedOutput(); string(got) != s[2] {
			t.Errorf("retrylint %s (%v):\n%s\nThe README has:\n%s", s[1], err, got, s[2])
		}
	}
}
