package load

import (
	"maps"
	"slices"
	"strings"
)

// Recheck type-checks the package with new content for some of its files, by
// path, and returns an error if that brings one. It takes the uses of a new
// import on trust. It may be called only during the visit.
func (p *Package) Recheck(changed map[string][]byte) error {
	source := maps.Clone(p.Source)
	maps.Copy(source, changed)
	trial := &Package{Fset: p.Fset, unit: p.unit}
	err := trial.parse(slices.Sorted(maps.Keys(source)), func(path string) ([]byte, error) { return source[path], nil })
	if err != nil {
		return err
	}
	trial.check()

	old := make(map[string]int)
	for _, fault := range p.faults {
		old[fault.Msg]++
	}
	for _, fault := range trial.faults {
		if old[fault.Msg]--; old[fault.Msg] < 0 && !strings.Contains(fault.Msg, notLoaded) {
			return Error{Msg: oneLine(fault.Msg)}
		}
	}
	return nil
}
