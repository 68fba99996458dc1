package retrylint_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint"
)

func TestSourceHoldsWhatTheAnalyzersNeed(t *testing.T) {
	const mode = packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	roots, err := packages.Load(&packages.Config{Mode: mode}, "github.com/retrylint/retrylint")
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(roots) > 0 {
		t.FailNow()
	}
	module := roots[0].Module
	for pkg := range packages.Postorder(roots) {
		if pkg.Module == nil || pkg.Module.Path != module.Path {
			continue
		}
		for _, file := range slices.Concat(pkg.GoFiles, pkg.IgnoredFiles, pkg.OtherFiles, pkg.EmbedFiles) {
			name, err := filepath.Rel(module.Dir, file)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := fs.Stat(retrylint.Source(), filepath.ToSlash(name)); err != nil {
				t.Errorf("%s is not embedded: add a pattern to source.go", name)
			}
		}
	}
}

func TestSourceHoldsNoTestdata(t *testing.T) {
	err := fs.WalkDir(retrylint.Source(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			t.Errorf("%s is embedded", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
