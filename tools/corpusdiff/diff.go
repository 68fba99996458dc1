package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A diff holds the differences between two lists of findings or of sites.
type diff[T any] struct {
	gained, lost []T
	changed      []change[T]
}

type change[T any] struct{ before, after T }

// compare pairs the items that have one identity. Several may share it, so
// those that are equal are paired first.
func compare[T interface{ identity() string }](before, after []T, equal func(a, b T) bool) diff[T] {
	d := diff[T]{gained: slices.Clone(after)}
	var unmatched []T
	for _, old := range before {
		if _, ok := take(&d.gained, func(item T) bool { return equal(old, item) }); !ok {
			unmatched = append(unmatched, old)
		}
	}
	for _, old := range unmatched {
		if item, ok := take(&d.gained, func(item T) bool { return item.identity() == old.identity() }); ok {
			d.changed = append(d.changed, change[T]{old, item})
		} else {
			d.lost = append(d.lost, old)
		}
	}
	return d
}

// take removes and returns the first item that matches.
func take[T any](items *[]T, matches func(T) bool) (item T, ok bool) {
	i := slices.IndexFunc(*items, matches)
	if i < 0 {
		return item, false
	}
	item = (*items)[i]
	*items = slices.Delete(*items, i, i+1)
	return item, true
}

func compareFindings(before, after []finding) diff[finding] {
	return compare(before, after, func(a, b finding) bool { return a == b })
}

func compareSites(before, after []site) diff[site] {
	return compare(before, after, func(a, b site) bool {
		return a.identity() == b.identity() && maps.Equal(a.fields, b.fields)
	})
}

// without returns the items that are not among others.
func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}

// changedFields describes the fields in which two sites differ, outermost
// first. A policy's field that changed just as the site's did is left out.
func changedFields(before, after site) []string {
	all := maps.Clone(before.fields)
	maps.Copy(all, after.fields)
	paths := slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "."), strings.Count(b, ".")), cmp.Compare(a, b))
	})

	var changes []string
	for _, path := range paths {
		was, is := cmp.Or(before.fields[path], "absent"), cmp.Or(after.fields[path], "absent")
		if was == is {
			continue
		}
		text := fmt.Sprintf("%s: %s -> %s", path, was, is)
		if _, inner, _ := strings.Cut(text, "."); !slices.Contains(changes, inner) {
			changes = append(changes, text)
		}
	}
	return changes
}
