//go:build unix

// Compare measures retrylint beside go vet and staticcheck on a module.
//
// Run it in a clone of retrylint, with staticcheck installed:
//
//	go run ./tools/compare FOLDER [packages]
//
// The packages are ./... by default. Each measurement has a build cache of its
// own in a temporary directory; yours is used only to build retrylint.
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

func main() {
	log.SetFlags(0)
	log.SetPrefix("compare: ")
	flag.Usage = func() { fmt.Fprintln(os.Stderr, "usage: go run ./tools/compare FOLDER [packages]") }
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	patterns := flag.Args()[1:]
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}

	// The caches can be gigabytes, so they are removed after an interrupt too.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compare(ctx, flag.Arg(0), patterns)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, dir string, patterns []string) error {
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
	b := &bench{dir: dir, patterns: patterns, scratch: scratch}
	r, err := b.measureAll(ctx, filepath.Join(scratch, "retrylint"), filepath.Join(scratch, "multichecker"))
	if err != nil {
		return err
	}
	return r.print(os.Stdout)
}
