//go:build unix

package main

import (
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"
)

type tool string

const (
	standalone  tool = "retrylint"
	vet         tool = "go vet"
	staticcheck tool = "staticcheck"
	vettool     tool = "go vet -vettool=retrylint"
	stock       tool = "stock multichecker"
)

type cacheState string

const (
	empty      cacheState = "empty build cache"
	afterBuild cacheState = "after go build"
)

// A trial is one run of one tool.
type trial struct {
	cache cacheState
	tool  tool
}

var trials = []trial{
	{empty, standalone}, {empty, vet}, {empty, staticcheck},
	{afterBuild, standalone}, {afterBuild, vet}, {afterBuild, staticcheck}, {afterBuild, vettool}, {afterBuild, stock},
}

type results struct {
	costs  map[trial]cost
	timing string // what retrylint -debug=tp prints
}

// ratio returns how many times the CPU time of b that of a is.
func (r *results) ratio(cache cacheState, a, b tool) float64 {
	return r.costs[trial{cache, a}].cpu.Seconds() / r.costs[trial{cache, b}].cpu.Seconds()
}

func (r *results) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s %s/%s, %d CPUs, one run each. Only go vet loads test files.\n\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintln(table, "state\ttool\tCPU s\twall s\tpeak MB\tCPU, times retrylint's")
	for _, t := range trials {
		c := r.costs[t]
		fmt.Fprintf(table, "%s\t%s\t%.1f\t%.1f\t%d\t%.1f\n",
			t.cache, t.tool, c.cpu.Seconds(), c.wall.Seconds(), c.peakMB, r.ratio(t.cache, t.tool, standalone))
	}
	fmt.Fprintf(table, "\nas a vettool: %.2f times the CPU of plain go vet\n%s", r.ratio(afterBuild, vettool, vet), r.timing)
	return table.Flush()
}
