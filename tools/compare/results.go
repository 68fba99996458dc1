//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"runtime"
	"slices"
	"text/tabwriter"
)

type results struct {
	leaf, hub target
	rows      []row
}

type row struct {
	tool  string
	state state
	cost
}

func (r *results) add(tool string, s state, c cost) {
	r.rows = append(r.rows, row{tool, s, c})
	log.Printf("%s, %s: %s", tool, s, c.cells())
}

// cells returns the figures, between tabs. A server's CPU time is not known until it ends.
func (c cost) cells() string {
	if c.cpu == 0 {
		return fmt.Sprintf("-\t%.2f\t-", c.wall.Seconds())
	}
	return fmt.Sprintf("%.2f\t%.2f\t%d", c.cpu.Seconds(), c.wall.Seconds(), c.peakMB)
}

// ratio returns a row's CPU time as a share of the yardstick's in the same state.
func (r *results) ratio(of row) string {
	i := slices.IndexFunc(r.rows, func(other row) bool { return other.tool == yardstick && other.state == of.state })
	if i < 0 || of.cpu == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", of.cpu.Seconds()/r.rows[i].cpu.Seconds())
}

func (r *results) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s %s/%s, %d CPUs. Only vet and vettool load test files.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintf(table, "leaf: %s, with %d importers\n", r.leaf.pkg.ImportPath, r.leaf.pkg.importers)
	fmt.Fprintf(table, "hub: %s, with %d importers\n\n", r.hub.pkg.ImportPath, r.hub.pkg.importers)
	fmt.Fprintf(table, "tool\tstate\tCPU s\twall s\tpeak MB\tCPU, times %s's\n", yardstick)
	for _, row := range r.rows {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.tool, row.state, row.cells(), r.ratio(row))
	}
	return table.Flush()
}
