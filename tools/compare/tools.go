//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A tool is one way in which users check their code.
type tool struct {
	name    string
	measure measurement
}

// A measurement reports the cost of a tool in each of some states.
type measurement func(_ context.Context, report func(state, cost)) error

const yardstick = "staticcheck"

// tools returns those that were asked for, in the order in which they have to run:
// sites, why and fix find the cache that the lint runs have left, and fix changes the code.
func (o options) tools(b *bench) ([]tool, error) {
	retrylint := filepath.Join(b.scratch, "retrylint")
	all, usual := []state{first, unchanged, leafEdit, hubEdit}, []state{first, unchanged, leafEdit}
	fromScratch := all
	if o.cold {
		fromScratch = append([]state{cold}, all...)
	}
	// go vet keeps its results in the build cache. A flag that no run has had gets past them.
	novel := strings.ReplaceAll(filepath.Base(b.scratch), "-", "")
	// Some tools need compiled packages. The first of them must not pay for all.
	build := []string{"go", "build", "-o", os.DevNull, "./..."}
	buildTests := []string{"go", "list", "-export", "-test", "./..."}

	// With these flags findings do not fail a command, so whatever does is
	// a fault that would spoil the figures.
	tools := []tool{
		{"uncached", b.command([]state{first}, "env", "RETRYLINT_CACHE=off", retrylint, "-json", "./...")},
		{"retrylint", b.command(fromScratch, retrylint, "-json", "./...")},
		{yardstick, b.after(build, b.command(fromScratch, "staticcheck", "-tests=false", "-fail=none", "./..."))},
		{"sites", b.command(usual, retrylint, "sites", "./...")},
		{"why", b.command(usual, retrylint, "why", fmt.Sprintf("%s:%d", b.leaf.file, b.leaf.line))},
		{"vet", b.after(buildTests, b.command(usual, "go", "vet", "-json", "-printf.funcs="+novel, "./..."))},
		{"vettool", b.after(buildTests, b.command(usual, "go", "vet", "-json", "-vettool="+retrylint, "-harmless-urls="+novel, "./..."))},
		{"multichecker", b.command([]state{first}, filepath.Join(b.scratch, "multichecker"), "-json", "-test=false", "./...")},
	}
	if o.golangci != "" {
		for _, variant := range [][2]string{{"golangci", "govet"}, {"golangci+plugin", "govet, retrylint"}} {
			name, config := variant[0], filepath.Join(b.dir, variant[0]+".yml")
			if err := os.WriteFile(config, fmt.Appendf(nil, golangciConfig, variant[1]), 0o666); err != nil {
				return nil, err
			}
			cache := "GOLANGCI_LINT_CACHE=" + filepath.Join(b.scratch, name+"-cache")
			tools = append(tools, tool{name, b.after(build, b.command(usual, "env", cache, o.golangci, "run", "-c", config, "./..."))})
		}
	}
	if o.gopls != "" {
		tools = append(tools, tool{"gopls", b.editor(o.gopls)})
	}
	tools = append(tools, tool{"fix", b.command([]state{first}, retrylint, "-fix", "./...")})
	return selected(tools, o.only)
}

const golangciConfig = `version: "2"
run: {tests: false, issues-exit-code: 0, allow-parallel-runners: true}
linters:
  default: none
  enable: [%s]
  settings: {custom: {retrylint: {type: module}}}
`

func selected(tools []tool, only string) ([]tool, error) {
	if only == "" {
		return tools, nil
	}
	var known []string
	for _, t := range tools {
		known = append(known, t.name)
	}
	wanted := strings.Split(only, ",")
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("-only: %q is none of %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(tools, func(t tool) bool { return !slices.Contains(wanted, t.name) }), nil
}
