//go:build unix

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A state is what has happened since a tool last ran.
type state string

const (
	cold      state = "empty build cache"
	first     state = "first run"
	unchanged state = "nothing changed"
	leafEdit  state = "leaf edited"
	hubEdit   state = "hub edited"
)

// A cost is what a command took, with the processes that it started.
type cost struct {
	cpu, wall time.Duration
	peakMB    int64 // of the largest process
}

// A bench runs commands on a copy of a module.
type bench struct {
	dir       string
	scratch   string
	leaf, hub target
	edits     int
}

// command measures a command in each of the states, in turn.
func (b *bench) command(states []state, args ...string) measurement {
	return func(ctx context.Context, report func(state, cost)) error {
		for _, s := range states {
			c, err := b.runIn(ctx, s, args)
			if err != nil {
				return err
			}
			report(s, c)
		}
		return nil
	}
}

// after has a command, which is not measured, run ahead of a measurement.
func (b *bench) after(args []string, measure measurement) measurement {
	return func(ctx context.Context, report func(state, cost)) error {
		if _, err := b.run(ctx, args); err != nil {
			return err
		}
		return measure(ctx, report)
	}
}

func (b *bench) runIn(ctx context.Context, s state, args []string) (cost, error) {
	switch s {
	case cold:
		empty := filepath.Join(b.scratch, "empty")
		c, err := b.run(ctx, args, append(cachesIn(empty), "GOCACHE="+filepath.Join(empty, "build"), "GOCACHEPROG=")...)
		return c, errors.Join(err, os.RemoveAll(empty))
	case unchanged:
		return medianOfThree(func() (cost, error) { return b.run(ctx, args) })
	case leafEdit:
		return b.runEdited(ctx, b.leaf, args)
	case hubEdit:
		return b.runEdited(ctx, b.hub, args)
	}
	return b.run(ctx, args)
}

func medianOfThree(run func() (cost, error)) (_ cost, err error) {
	costs := make([]cost, 3)
	for i := range costs {
		if costs[i], err = run(); err != nil {
			return cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Or(cmp.Compare(a.cpu, b.cpu), cmp.Compare(a.wall, b.wall)) })
	return costs[1], nil
}

// runEdited runs a command with an edit that no tool has seen, and undoes that.
func (b *bench) runEdited(ctx context.Context, t target, args []string) (cost, error) {
	b.edits++
	if err := os.WriteFile(t.file, t.edited(b.edits), 0o666); err != nil {
		return cost{}, err
	}
	c, err := b.run(ctx, args)
	return c, errors.Join(err, os.WriteFile(t.file, t.source, 0o666))
}

func cachesIn(dir string) (env []string) {
	for _, variable := range []string{"RETRYLINT_CACHE", "STATICCHECK_CACHE", "GOPLSCACHE"} {
		env = append(env, variable+"="+filepath.Join(dir, variable))
	}
	return env
}

func (b *bench) prepare(ctx context.Context, args []string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = b.dir
	cmd.Env = slices.Concat(cmd.Environ(), cachesIn(b.scratch), env)
	return cmd
}

func (b *bench) run(ctx context.Context, args []string, env ...string) (cost, error) {
	var stderr strings.Builder
	cmd := b.prepare(ctx, args, env...)
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) >> 10
	if runtime.GOOS == "darwin" { // it counts bytes, and the others kilobytes
		peak >>= 10
	}
	return cost{state.UserTime() + state.SystemTime(), time.Since(start), peak}, nil
}
