package models

import (
	"go/types"
	"io/fs"
	"sync"
	"testing"
)

func TestEveryModelLoads(t *testing.T) {
	for _, path := range Paths() {
		t.Run(path, func(t *testing.T) {
			pkg := Load(path, "")
			if got := pkg.Types.Path(); got != path {
				t.Errorf("loaded as %s", got)
			}
			if len(pkg.Files) == 0 || len(pkg.Info.Defs) == 0 {
				t.Error("no syntax or no type information")
			}
		})
	}
}

func TestEveryFolderHasARow(t *testing.T) {
	entries, err := fs.ReadDir(sources, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if pathOf(entry.Name()) == "" {
			t.Errorf("folder %s has no row in table.go", entry.Name())
		}
	}
}

func TestOnlyLibrariesHaveModels(t *testing.T) {
	for _, path := range []string{"", "time", "example.com/retry", "google.golang.org/grpc/status"} {
		if Has(path) || Load(path, "") != nil {
			t.Errorf("%q has a model", path)
		}
	}
}

func TestLoadSharesOnePackage(t *testing.T) {
	clear(loaded.packages)
	var got [8]*Package
	var wg sync.WaitGroup
	for i := range got {
		wg.Go(func() { got[i] = Load(Unlisted, "") })
	}
	wg.Wait()
	for _, pkg := range got {
		if pkg != got[0] {
			t.Fatal("Load checked one model twice")
		}
	}
}

// BenchmarkLoad measures the first use of each model, declarations included.
func BenchmarkLoad(b *testing.B) {
	for folder := range libraries {
		b.Run(folder, func(b *testing.B) {
			for b.Loop() {
				clear(loaded.packages)
				Load(pathOf(folder), "")
			}
		})
	}
}

func TestModelsHeedTheVersion(t *testing.T) {
	const client, rewritten = "github.com/hashicorp/go-retryablehttp", "github.com/sethvargo/go-retry"
	for version, want := range map[string]string{"": "7008", "v0.6.6": "6006", "v0.7.10": "7010", "v0.0.0-20180718195005-e651d75abec6": "0"} {
		if got := Load(client, version).Types.Scope().Lookup("release").(*types.Const).Val().String(); got != want {
			t.Errorf("the release of %q is %s, want %s", version, got, want)
		}
	}
	for version, want := range map[string]bool{"": true, "v0.6.0": true, "v0.7.0": false, "v0.10.0": false} {
		if got := Load(rewritten, version) != nil; got != want {
			t.Errorf("%q has a model: %t, want %t", version, got, want)
		}
	}
}
