//go:build unix

// Compare measures each way of running retrylint on a module, beside staticcheck,
// go vet and golangci-lint: on a first run, with nothing changed, and after edits.
//
// Run it in a clone of retrylint, with staticcheck installed:
//
//	go run ./tools/compare [flags] FOLDER
//
// It works on a copy of FOLDER. The tools have caches of their own in a temporary
// directory, but share your build cache.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

type options struct {
	only            string
	leaf, hub       string
	golangci, gopls string
	cold            bool
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("compare: ")
	var o options
	flag.StringVar(&o.only, "only", "", "measure only the tools of these comma-separated `names`")
	flag.StringVar(&o.leaf, "leaf", "", "`import path` of the leaf to edit (default: one with the fewest importers)")
	flag.StringVar(&o.hub, "hub", "", "`import path` of the hub to edit (default: one with the most importers)")
	flag.Func("golangci", "also measure this `program`, a golangci-lint with the plugin", program(&o.golangci))
	flag.Func("gopls", "also measure this `program`, which retrylint gopls has built", program(&o.gopls))
	flag.BoolVar(&o.cold, "cold", false, "also measure first runs with an empty build cache, which takes long")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/compare [flags] FOLDER")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}

	// The caches can be gigabytes, so they are removed after an interrupt too.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := o.compare(ctx, flag.Arg(0))
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// program sets a path that holds in any directory.
func program(path *string) func(string) error {
	return func(name string) (err error) {
		if name, err = exec.LookPath(name); err == nil {
			*path, err = filepath.Abs(name)
		}
		return err
	}
}

func (o options) compare(ctx context.Context, dir string) error {
	if _, err := exec.LookPath("staticcheck"); err != nil {
		return fmt.Errorf("%w; install it with: go install honnef.co/go/tools/cmd/staticcheck@latest", err)
	}
	scratch, err := os.MkdirTemp("", "retrylint-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	const module = "github.com/retrylint/retrylint"
	build := exec.CommandContext(ctx, "go", "build", "-o", scratch, module+"/cmd/retrylint", module+"/tools/multichecker")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building retrylint: %w\n%s", err, out)
	}
	b := &bench{dir: filepath.Join(scratch, "module"), scratch: scratch}
	if err := os.CopyFS(b.dir, os.DirFS(dir)); err != nil {
		return err
	}
	if b.leaf, b.hub, err = b.chooseTargets(ctx, o.leaf, o.hub); err != nil {
		return err
	}
	tools, err := o.tools(b)
	if err != nil {
		return err
	}

	r := results{leaf: b.leaf, hub: b.hub}
	for _, t := range tools {
		if err := t.measure(ctx, func(s state, c cost) { r.add(t.name, s, c) }); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return r.print(os.Stdout)
}
