package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/patch"
)

// applyFixes writes the patches, or with -diff prints them, and then prints
// the findings that remain. That waits until all packages are loaded, since a
// file may be read again for another's tests.
func (r *run) applyFixes() error {
	var all patch.Patch
	for _, p := range r.patches {
		all.Files = append(all.Files, p.Files...)
		all.Skipped = append(all.Skipped, p.Skipped...)
		all.Fixed += p.Fixed
	}
	slices.SortFunc(all.Files, func(a, b patch.File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(all.Skipped, func(a, b patch.Skip) int { return finding.ComparePositions(a.Finding.Start, b.Finding.Start) })

	apply := r.printDiffs
	if !r.diff {
		apply = writeFiles
	}
	if err := apply(all.Files); err != nil {
		return err
	}
	if err := r.printRemaining(len(all.Files) > 0); err != nil {
		return err
	}
	if !r.diff && len(r.findings) > 0 {
		r.warnf("fixed %d of %s, in %s", all.Fixed, output.Count(len(r.findings), "finding"), output.Count(len(all.Files), "file"))
	}
	for _, skip := range all.Skipped {
		fmt.Fprintf(r.stderr, "%s: fix for %s not applied: %v\n", output.Position(r.dir, skip.Finding.Shown), skip.Finding.Rule, skip.Reason)
	}
	if len(all.Skipped) > 0 {
		return errors.New("some fixes were not applied")
	}
	return nil
}

// printRemaining prints the findings that the fixes leave.
func (r *run) printRemaining(changed bool) error {
	switch {
	case r.diff:
		// Standard output has to stay a patch.
		rest := *r
		rest.stdout = r.stderr
		rest.findings = slices.DeleteFunc(slices.Clone(r.findings), finding.Finding.HasFix)
		return rest.print()
	case !changed:
		return r.print()
	}

	// Lines have moved, and a fix can mend or uncover another finding, so only
	// a second run can tell. What else it has to say has been said.
	opts := *r.options
	opts.fix = false
	again := &run{command: command{stdout: r.stdout, stderr: io.Discard}, options: &opts, dir: r.dir, rules: r.rules}
	if err := again.readBaseline(); err != nil {
		return err
	}
	if err := again.analyze(); err != nil {
		return err
	}
	if err := again.print(); err != nil {
		return err
	}
	if len(again.errors) > len(r.errors) {
		return fmt.Errorf("after the fixes:\n%s", strings.Join(again.errors, "\n"))
	}
	return nil
}

func (r *run) printDiffs(files []patch.File) error {
	for _, f := range files {
		name := filepath.ToSlash(output.Relative(r.dir, f.Path))
		if _, err := r.stdout.Write(diff.Diff("a/"+name, f.Old, "b/"+name, f.New)); err != nil {
			return err
		}
	}
	return nil
}

func writeFiles(files []patch.File) error {
	for _, f := range files {
		current, err := os.ReadFile(f.Path)
		if err != nil {
			return err
		}
		if !bytes.Equal(current, f.Old) {
			return fmt.Errorf("%s changed during the run, so nothing was fixed; run -fix again", f.Path)
		}
	}
	for _, f := range files {
		if err := replaceFile(f.Path, f.New); err != nil {
			return err
		}
	}
	return nil
}
