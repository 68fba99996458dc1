package patch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
)

// An editSet is edits of which no two overlap or are the same.
type editSet []finding.Edit

// with returns the set and the fix's edits together. An edit that two fixes
// share, such as a new import, is made once.
func (set editSet) with(fix finding.Fix) (editSet, error) {
	merged := slices.Clip(set)
	for _, e := range fix.Edits {
		if slices.ContainsFunc(set, func(other finding.Edit) bool { return same(e, other) }) {
			continue
		}
		if slices.ContainsFunc(merged, func(other finding.Edit) bool { return overlap(e, other) }) {
			return nil, errOverlap
		}
		merged = append(merged, e)
	}
	return merged, nil
}

func same(a, b finding.Edit) bool { return a.Start == b.Start && a.End == b.End && a.New == b.New }

func overlap(a, b finding.Edit) bool {
	return a.Start.Filename == b.Start.Filename && a.Start.Offset < b.End.Offset && b.Start.Offset < a.End.Offset
}

// try returns the new content of each edited file, if the package is then no
// worse than it was.
func (set editSet) try(pkg *load.Package) (map[string][]byte, error) {
	if len(set) == 0 {
		return nil, nil
	}
	byFile := make(map[string]editSet)
	for _, e := range set {
		byFile[e.Start.Filename] = append(byFile[e.Start.Filename], e)
	}
	contents := make(map[string][]byte)
	for path, edits := range byFile {
		content, err := tidy(pkg.Source[path], edits.apply(pkg.Source[path]))
		if err != nil {
			return nil, fmt.Errorf("the file would not parse: %w", err)
		}
		contents[path] = content
	}
	if err := pkg.Recheck(contents); err != nil {
		return nil, fmt.Errorf("the package would not compile: %w", err)
	}
	return contents, nil
}

// apply sorts the edits of one file, and makes them. Insertions at one place
// keep their order.
func (set editSet) apply(src []byte) []byte {
	slices.SortStableFunc(set, func(a, b finding.Edit) int {
		return cmp.Or(cmp.Compare(a.Start.Offset, b.Start.Offset), cmp.Compare(a.End.Offset, b.End.Offset))
	})
	var out []byte
	done := 0
	for _, e := range set {
		out = append(append(out, src[done:e.Start.Offset]...), e.New...)
		done = e.End.Offset
	}
	return append(out, src[done:]...)
}
