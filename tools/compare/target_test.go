//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTargetsAndTheirEdits(t *testing.T) {
	b := &bench{dir: t.TempDir(), scratch: t.TempDir()}
	err := os.CopyFS(b.dir, fstest.MapFS{
		"go.mod":         {Data: []byte("module m\ngo 1.25\n")},
		"types/types.go": {Data: []byte("package types\ntype T int\n")},
		"hub/hub.go":     {Data: []byte("package hub\nimport \"m/types\"\nfunc F() types.T { return 1 }\n")},
		"mid/mid.go":     {Data: []byte("package mid\nimport \"m/hub\"\nfunc F() { hub.F() }\n")},
		"leaf/leaf.go":   {Data: []byte("package leaf\nimport \"m/mid\"\nfunc F() { mid.F() }\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	leaf, hub, err := b.chooseTargets(t.Context(), "", "")
	if err != nil || leaf.pkg.ImportPath != "m/leaf" || hub.pkg.ImportPath != "m/hub" {
		t.Fatalf("leaf %s, hub %s, error %v", leaf.pkg.ImportPath, hub.pkg.ImportPath, err)
	}
	for _, command := range [][]string{{"grep", "println(1)", hub.file}, {"gofmt", "-e", hub.file}} {
		if _, err := b.runEdited(t.Context(), hub, command); err != nil {
			t.Error(err)
		}
	}
	if source, _ := os.ReadFile(hub.file); strings.Contains(string(source), "println") {
		t.Error("the edit was not undone")
	}
	if _, _, err := b.chooseTargets(t.Context(), "m/types", ""); err == nil {
		t.Error("a package with no function was chosen")
	}
}
