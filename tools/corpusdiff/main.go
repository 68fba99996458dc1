// Corpusdiff shows what a change to retrylint does to real code. It runs two
// binaries on each Go module in a folder of checkouts, and prints how their
// findings and retry sites differ.
//
//	go run ./tools/corpusdiff [flags] OLD NEW CHECKOUTS
//
// Under each module's name, + marks what NEW gained, - what it lost, ~ what
// changed, and ! a run that crashed or could not load all the code. The exit
// status is 0 if nothing differs or crashes, 1 if something does, and 2 if the
// comparison could not be made.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"time"
)

type options struct {
	only    *regexp.Regexp
	ignore  *regexp.Regexp
	cache   string
	timeout time.Duration
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("corpusdiff: ")

	opts := options{only: new(regexp.Regexp), ignore: new(regexp.Regexp)}
	flag.TextVar(opts.only, "only", regexp.MustCompile("."), "take only the checkouts whose name matches `regexp`")
	flag.TextVar(opts.ignore, "ignore", regexp.MustCompile("^$"), "leave out the fields of a site whose path, such as policies[0].attempts, matches `regexp`")
	flag.StringVar(&opts.cache, "cache", "", "keep results in `folder`, and use them again for the same binary and checkout")
	flag.DurationVar(&opts.timeout, "timeout", 10*time.Minute, "count a run that takes longer as a crash")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/corpusdiff [flags] OLD NEW CHECKOUTS")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 3 {
		flag.Usage()
		os.Exit(2)
	}

	// A run that an interrupt ends must not be taken for a crash.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	r, err := compareCorpus(ctx, flag.Arg(0), flag.Arg(1), flag.Arg(2), opts)
	stop()
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	r.printTotals()
	if !r.clean() {
		os.Exit(1)
	}
}

// compareCorpus prints each module's differences as soon as they are known.
func compareCorpus(ctx context.Context, oldPath, newPath, checkouts string, opts options) (*report, error) {
	oldBinary, err := openBinary(oldPath, opts)
	if err != nil {
		return nil, err
	}
	newBinary, err := openBinary(newPath, opts)
	if err != nil {
		return nil, err
	}
	modules, err := findModules(checkouts, opts.only)
	if err != nil {
		return nil, err
	}

	r := &report{ignore: opts.ignore}
	for _, m := range modules {
		before, err := oldBinary.analyze(ctx, m)
		if err != nil {
			return nil, err
		}
		after, err := newBinary.analyze(ctx, m)
		if err != nil {
			return nil, err
		}
		if err := r.add(m, before, after); err != nil {
			return nil, fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return r, nil
}
