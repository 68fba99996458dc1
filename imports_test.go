package retrylint

import (
	"go/build"
	"os"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/retrylint/retrylint/"

// importsOf returns the packages of this module that the one in dir imports, apart from its tests.
func importsOf(t *testing.T, dir string) (paths []string) {
	t.Helper()
	pkg, err := build.ImportDir(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if path, ok := strings.CutPrefix(path, module); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// TestLayers keeps the imports of the core pointing one way. Above all, the interpreter
// is told nothing about retries, and classify can read nothing but traces.
func TestLayers(t *testing.T) {
	for pkg, below := range map[string]string{
		"trace":    "",
		"retry":    "trace",
		"known":    "retry",
		"sketch":   "directive known",
		"link":     "sketch",
		"scan":     "known sketch",
		"interp":   "sketch trace",
		"effect":   "interp known sketch trace",
		"walk":     "effect interp known link retry scan sketch trace",
		"sdk":      "interp known link scan sketch trace",
		"delay":    "interp known scan sketch trace walk",
		"refusal":  "effect interp known scan sketch trace walk",
		"advice":   "effect interp known scan sketch trace walk",
		"resend":   "effect interp known scan sketch trace walk",
		"explore":  "advice delay effect interp known refusal resend scan sdk sketch trace walk",
		"classify": "known retry trace",
		"site":     "classify directive explore known retry sketch trace",
	} {
		for _, path := range importsOf(t, "internal/"+pkg) {
			layer, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
			if layer != pkg && !slices.Contains(strings.Fields(below), layer) {
				t.Errorf("%s imports %s, and may import only %q", pkg, path, below)
			}
		}
	}
}

// TestRulesStandAlone checks that a rule reads descriptions of sites, and neither another
// rule nor the machinery that makes them.
func TestRulesStandAlone(t *testing.T) {
	rules, err := os.ReadDir("analyzers")
	if err != nil {
		t.Fatal(err)
	}
	machinery := []string{"internal/link", "internal/interp", "internal/effect", "internal/walk", "internal/explore"}
	for _, rule := range rules {
		for _, path := range importsOf(t, "analyzers/"+rule.Name()) {
			if strings.HasPrefix(path, "analyzers/") || slices.Contains(machinery, path) {
				t.Errorf("%s imports %s", rule.Name(), path)
			}
		}
	}
}
