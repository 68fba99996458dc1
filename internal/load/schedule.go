package load

import (
	"slices"
	"sync"
)

// schedule calls work for each unit after its imports, for so many at once,
// and releases a unit once its importers are done.
//
// Of the units that are ready it takes the earliest. They come in depth-first
// order, so one branch of the import graph is finished, and its memory freed,
// before the next is begun.
func schedule(units []*unit, workers int, work func(*unit)) {
	var (
		ready     []int                     // sorted indexes of units
		waiting   = make([]int, len(units)) // imports that are not done
		importers = make(map[*unit][]int)
		users     = make(map[*unit]int) // importers that are not done
	)
	for i, u := range units {
		for _, dep := range u.imports {
			importers[dep] = append(importers[dep], i)
			users[dep]++
		}
		if waiting[i] = len(u.imports); waiting[i] == 0 {
			ready = append(ready, i)
		}
	}

	todo, done := make(chan *unit), make(chan *unit)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer close(todo)
	for range workers {
		wg.Go(func() {
			for u := range todo {
				work(u)
				done <- u
			}
		})
	}

	idle := workers
	for range units {
		for ; idle > 0 && len(ready) > 0; idle-- {
			todo <- units[ready[0]]
			ready = ready[1:]
		}
		u := <-done
		idle++
		for _, i := range importers[u] {
			if waiting[i]--; waiting[i] == 0 {
				at, _ := slices.BinarySearch(ready, i)
				ready = slices.Insert(ready, at, i)
			}
		}
		for _, dep := range u.imports {
			if users[dep]--; users[dep] == 0 {
				dep.release()
			}
		}
		if users[u] == 0 {
			u.release()
		}
	}
}
