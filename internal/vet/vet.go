// Package vet serves go vet -vettool and go fix -fixtool. The work is
// unitchecker's; this package adds the handshake for our flags, a check of the
// Go version, the rules' names, and a cure for the vet cache of Go 1.26.
package vet

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/goversion"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/site"
)

// PrintID answers -V=full with a hash of the executable, which keys the cache.
//
// It fails under a go command that is newer than this program, which would have
// to check the standard library from source. The go command asks once, before
// any package, whereas unitchecker would fail on each dependency without a word.
func PrintID(w io.Writer) error {
	// The go command sets GOVERSION for its tools.
	if err := goversion.Check("the standard library", os.Getenv("GOVERSION")); err != nil {
		return err
	}
	path, err := os.Executable()
	if err != nil {
		return err
	}
	executable, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The go command splits this at spaces, so it cannot hold the path.
	_, err = fmt.Fprintf(w, "retrylint version devel buildID=%x\n", sha256.Sum256(executable))
	return err
}

// PrintFlags answers -flags with the flags that the go command may pass on.
func PrintFlags(w io.Writer, flags *flag.FlagSet) error {
	type description struct {
		Name  string
		Bool  bool
		Usage string
	}
	var all []description
	flags.VisitAll(func(f *flag.Flag) {
		b, ok := f.Value.(interface{ IsBoolFlag() bool })
		all = append(all, description{f.Name, ok && b.IsBoolFlag(), f.Usage})
	})
	return json.NewEncoder(w).Encode(all)
}

// A Mode is what the go command asks of a run.
type Mode struct {
	JSON, Fix, Diff bool
}

// Run analyzes the package that a .cfg file describes. It may exit the process.
func Run(configFile string, analyzers []*analysis.Analyzer, mode Mode) error {
	data, err := os.ReadFile(configFile)
	if err != nil {
		return err
	}
	var cfg unitchecker.Config
	if err := json.Unmarshal(data, &cfg); err != nil {
		return fmt.Errorf("%s is no configuration from go vet: %w", configFile, err)
	}
	// Fixes that are applied have a cache entry of their own.
	if applying := mode.Fix && !mode.Diff; !applying && cacheMayHide(&cfg) {
		cfg.VetxOnly = false
		if data, err = json.Marshal(cfg); err != nil {
			return err
		}
		if err := os.WriteFile(configFile, data, 0o666); err != nil {
			return err
		}
	}

	analyzers = named(analyzers)
	if cfg.VetxOnly {
		// unitchecker would also run the rules, and index the syntax for them.
		analyzers = []*analysis.Analyzer{site.Analyzer}
	}

	// unitchecker takes its options from the command line alone.
	os.Args = []string{os.Args[0], fmt.Sprint("-json=", mode.JSON), fmt.Sprint("-fix=", mode.Fix), fmt.Sprint("-diff=", mode.Diff), configFile}
	unitchecker.Main(analyzers...)
	return nil
}

// named returns rules whose messages end in their names, which a directive needs and
// the go command does not print. It asks for JSON either way, so that has them too.
func named(rules []*analysis.Analyzer) (adapted []*analysis.Analyzer) {
	for _, rule := range rules {
		adapted = append(adapted, report.Adapted(rule, func(d *analysis.Diagnostic) { d.Message += " (" + rule.Name + ")" }))
	}
	return adapted
}

// cacheMayHide reports whether a run for facts alone could later be mistaken
// for a run that found nothing.
//
// Go 1.26 caches the output of both kinds of run under one key. So once an
// importer has been vetted, vetting the package itself replays silence. The
// cure is to report on the project's packages even when only asked for facts.
func cacheMayHide(cfg *unitchecker.Config) bool {
	// Go 1.26 brought Stdout, and with it the cache. Go 1.27 brought Module, and the repair.
	affected := cfg.Stdout != "" && cfg.Module == nil
	inProject := cfg.ModulePath != "" && cfg.ModuleVersion == ""
	// A package with tests is vetted with them, under another key. Reporting
	// on it here as well would double its findings.
	return affected && inProject && cfg.VetxOnly && !hasInternalTests(cfg)
}

// hasInternalTests reports whether the package has test files in this build
// that belong to it, and not to its _test package.
func hasInternalTests(cfg *unitchecker.Config) bool {
	entries, _ := os.ReadDir(cfg.Dir) // in doubt, twice is better than never
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(cfg.Dir, name)
		if !strings.HasSuffix(name, "_test.go") || name[0] == '_' || name[0] == '.' || slices.Contains(cfg.IgnoredFiles, path) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
		if err == nil && !strings.HasSuffix(file.Name.Name, "_test") {
			return true
		}
	}
	return false
}
