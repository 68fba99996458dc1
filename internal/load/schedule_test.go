package load

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"sync/atomic"
	"testing"
)

func randomGraph(rng *rand.Rand, size int) []*unit {
	units := make([]*unit, size)
	for i := range units {
		units[i] = &unit{listing: &listing{ImportPath: fmt.Sprint(i)}, imports: make(map[string]*unit)}
		for range min(i, rng.IntN(5)) {
			dep := units[rng.IntN(i)]
			units[i].imports[dep.ImportPath] = dep
		}
	}
	return units
}

func TestScheduleKeepsImportsJustLongEnough(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for workers := 1; workers <= 8; workers++ {
		units := randomGraph(rng, 200)
		var calls atomic.Int64
		schedule(units, workers, func(u *unit) {
			calls.Add(1)
			for _, dep := range u.imports {
				if dep.types == nil {
					t.Errorf("%d workers: %s ran without %s", workers, u.ImportPath, dep.ImportPath)
				}
			}
			u.types = new(types.Package)
		})
		if int(calls.Load()) != len(units) {
			t.Errorf("%d workers: %d calls for %d units", workers, calls.Load(), len(units))
		}
		for _, u := range units {
			if u.types != nil {
				t.Errorf("%d workers: %s was never released", workers, u.ImportPath)
			}
		}
	}
}

func BenchmarkSchedule(b *testing.B) {
	units := randomGraph(rand.New(rand.NewPCG(1, 2)), 10_000)
	for b.Loop() {
		schedule(units, 8, func(*unit) {})
	}
}
