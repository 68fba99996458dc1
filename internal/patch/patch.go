// Package patch turns the fixes of findings into new file contents.
package patch

import (
	"errors"
	"go/ast"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
)

// A Patch is the outcome of fixing one package.
type Patch struct {
	Files   []File
	Fixed   int // how many findings it fixes
	Skipped []Skip
}

// A File is a change to one file.
type File struct {
	Path     string
	Old, New []byte
}

// A Skip is a finding whose fix was left out.
type Skip struct {
	Finding finding.Finding
	Reason  error
}

var errOverlap = errors.New("it overlaps another fix; run -fix again")

// Make merges the first fix of each finding, and writes nothing. It leaves out
// a fix that overlaps an earlier one, or that would bring the package a syntax
// or type error. Generated files stay as they are.
func Make(pkg *load.Package, findings []finding.Finding) Patch {
	generated := make(map[string]bool)
	for _, file := range pkg.Files {
		generated[pkg.Fset.File(file.FileStart).Name()] = ast.IsGenerated(file)
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		return len(f.Fixes) == 0 || slices.ContainsFunc(f.Fixes[0].Edits, func(e finding.Edit) bool { return generated[e.Start.Filename] })
	})

	// Fixes are nearly always sound, so one check of them all will do.
	edits, skipped := merge(findings, func(editSet) error { return nil })
	contents, err := edits.try(pkg)
	if err != nil {
		contents = nil
		_, skipped = merge(findings, func(edits editSet) error {
			trial, err := edits.try(pkg)
			if err == nil {
				contents = trial
			}
			return err
		})
	}

	patch := Patch{Fixed: len(findings) - len(skipped), Skipped: skipped}
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		patch.Files = append(patch.Files, File{path, pkg.Source[path], contents[path]})
	}
	return patch
}

// merge adds one fix after another, as long as the whole passes the test.
func merge(findings []finding.Finding, test func(editSet) error) (edits editSet, skipped []Skip) {
	for _, f := range findings {
		more, err := edits.with(f.Fixes[0])
		if err == nil {
			err = test(more)
		}
		if err != nil {
			skipped = append(skipped, Skip{f, err})
			continue
		}
		edits = more
	}
	return edits, skipped
}
