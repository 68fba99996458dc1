//go:build unix

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A cost is what a command took, with the processes that it started.
type cost struct {
	cpu, wall time.Duration
	peakMB    int64 // of the largest process
}

// A bench runs commands on the packages of one module.
type bench struct {
	dir      string
	patterns []string
	scratch  string
}

func (b *bench) measureAll(ctx context.Context, retrylint, multichecker string) (*results, error) {
	// With these flags findings do not fail a command, so whatever does is
	// a fault that would spoil the figures.
	commands := map[tool][]string{
		standalone:  {retrylint, "-json"},
		vet:         {"go", "vet", "-json"},
		staticcheck: {"staticcheck", "-tests=false", "-fail=none"},
		vettool:     {"go", "vet", "-json", "-vettool=" + retrylint},
		stock:       {multichecker, "-json", "-test=false"},
	}

	log.Print("downloading modules and running go build")
	built := filepath.Join(b.scratch, "built")
	for _, command := range [][]string{{"go", "list", "-deps", "-test"}, {"go", "build", "-o", os.DevNull}} {
		if _, _, err := b.run(ctx, built, command); err != nil {
			return nil, err
		}
	}

	r := &results{costs: make(map[trial]cost)}
	for _, t := range trials {
		log.Printf("%s, %s", t.tool, t.cache)
		cache := filepath.Join(b.scratch, "cache")
		if t.cache == afterBuild {
			if err := os.CopyFS(cache, os.DirFS(built)); err != nil {
				return nil, err
			}
		}
		var err error
		if r.costs[t], _, err = b.run(ctx, cache, commands[t.tool]); err != nil {
			return nil, err
		}
		if err := os.RemoveAll(cache); err != nil {
			return nil, err
		}
	}

	var err error
	_, r.timing, err = b.run(ctx, built, []string{retrylint, "-json", "-debug=tp"})
	return r, err
}

// run runs a command on the packages, and returns its cost and its standard error.
func (b *bench) run(ctx context.Context, cache string, command []string) (cost, string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], b.patterns)...)
	cmd.Dir, cmd.Stderr = b.dir, &stderr
	cmd.Env = append(cmd.Environ(), "GOCACHE="+cache, "GOCACHEPROG=", "STATICCHECK_CACHE="+filepath.Join(cache, "staticcheck"))
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) >> 10
	if runtime.GOOS == "darwin" { // it counts bytes, and the others kilobytes
		peak >>= 10
	}
	return cost{state.UserTime() + state.SystemTime(), time.Since(start), peak}, stderr.String(), nil
}
