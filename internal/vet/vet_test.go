package vet

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

// The scripts in cmd/retrylint try the cure with the real go command, but only
// with the version at hand.
func TestCacheMayHide(t *testing.T) {
	type config = unitchecker.Config
	testFile := func(name, pkg string) func(*config) {
		return func(c *config) {
			if err := os.WriteFile(filepath.Join(c.Dir, name), []byte("package "+pkg), 0o666); err != nil {
				t.Fatal(err)
			}
			c.IgnoredFiles = []string{filepath.Join(c.Dir, "excluded_test.go")}
		}
	}
	for _, test := range []struct {
		name   string
		change func(*config)
		want   bool
	}{
		{"Go 1.26", func(*config) {}, true},
		{"Go 1.25", func(c *config) { c.Stdout = "" }, false},
		{"Go 1.27", func(c *config) { c.Module = &analysis.Module{Path: "m"} }, false},
		{"dependency", func(c *config) { c.ModuleVersion = "v1.0.0" }, false},
		{"asked for findings", func(c *config) { c.VetxOnly = false }, false},
		{"internal test", testFile("p_test.go", "p"), false},
		{"external test", testFile("p_test.go", "p_test"), true},
		{"test outside the build", testFile("excluded_test.go", "p"), true},
		{"hidden test", testFile("_p_test.go", "p"), true},
	} {
		cfg := &config{Dir: t.TempDir(), ModulePath: "m", Stdout: "vet.stdout", VetxOnly: true}
		test.change(cfg)
		if got := cacheMayHide(cfg); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}
