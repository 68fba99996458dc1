package baseline

// A Use is what one package of a run makes of a baseline. It is plain data.
type Use struct {
	visit   visit
	entries []entry // those that accept a fault
}

// Stale counts the entries that accept nothing, although the run would have
// found their faults.
func (b *Baseline) Stale(run Run, uses []Use) (stale int, _ error) {
	covered, used := newCoverage(run), make(map[entry]int)
	for _, use := range uses {
		covered.add(use.visit)
		for _, e := range use.entries {
			used[e]++
		}
	}
	modules := covered.modulesWith(b)
	for _, entries := range b.entries {
		for _, e := range entries {
			if used[e]--; used[e] >= 0 {
				continue
			}
			gone, err := covered.showsGone(e, modules)
			if err != nil {
				return 0, err
			}
			if gone {
				stale++
			}
		}
	}
	return stale, nil
}
