// Package cli is the retrylint command.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/retrylint/retrylint/internal/explain"
	"github.com/retrylint/retrylint/internal/gopls"
	"github.com/retrylint/retrylint/internal/inventory"
	"github.com/retrylint/retrylint/internal/vet"
)

// The exit statuses, which are multichecker's.
const (
	exitClean    = 0
	exitError    = 1
	exitUsage    = 2
	exitFindings = 3
)

// A command is one run of the program.
type command struct {
	stdout, stderr io.Writer
}

// Main runs the command with the arguments that follow its name, and returns
// its exit status.
func Main(args []string, stdout, stderr io.Writer) (exit int) {
	c := command{stdout, stderr}
	if len(args) == 0 {
		printUsage(stderr)
		return exitUsage
	}
	switch name, rest := args[0], args[1:]; name {
	case "explain":
		return c.explain(rest)
	case "gopls":
		return gopls.Main(rest, stdout, stderr)
	case "help":
		return c.help(rest)
	case "sites":
		return inventory.Main(rest, stdout, stderr)
	case "version":
		return c.version(rest)
	case "why":
		return c.why(rest)
	case "-V=full":
		return c.finish(vet.PrintID(stdout))
	case "-flags":
		return c.finish(vet.PrintFlags(stdout, new(options).sharedFlags()))
	}

	opts, err := parseOptions(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return c.help(nil)
	case err != nil:
		return c.misuse(err)
	case len(opts.patterns) == 1 && strings.HasSuffix(opts.patterns[0], ".cfg"):
		tradeMemoryForTime(800) // one package's heap is small
		analyzers := append(opts.analyzers(), internalErrorAnalyzer(c))
		return c.finish(vet.Run(opts.patterns[0], analyzers, vet.Mode{JSON: opts.json, Fix: opts.fix, Diff: opts.diff}))
	}
	tradeMemoryForTime(150)
	return c.lint(opts)
}

// tradeMemoryForTime sets the collector's target unless the user has. Nearly all
// that the analysis allocates is short-lived.
func tradeMemoryForTime(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

func (c command) explain(args []string) int {
	if len(args) != 1 || strings.HasPrefix(args[0], "-") {
		return c.misuse(errors.New("explain takes the name of one rule"))
	}
	text, err := explain.Text(args[0])
	if err != nil {
		c.warnf("%v", err)
		return exitUsage
	}
	_, err = fmt.Fprintln(c.stdout, strings.TrimRight(text, "\n"))
	return c.finish(err)
}

func (c command) help(args []string) int {
	switch {
	case len(args) == 0:
		printUsage(c.stdout)
		return exitClean
	case args[0] == "sites", args[0] == "gopls", args[0] == "why":
		return Main([]string{args[0], "-h"}, c.stdout, c.stderr)
	}
	return c.explain(args)
}

func (c command) version(args []string) int {
	if len(args) > 0 {
		return c.misuse(errors.New("version takes no arguments"))
	}
	_, err := fmt.Fprintf(c.stdout, "retrylint %s, built with %s for %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return c.finish(err)
}

// version returns the module's version, which for a build in a clone names the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (c command) warnf(format string, args ...any) {
	fmt.Fprintf(c.stderr, "retrylint: "+format+"\n", args...)
}

func (c command) misuse(err error) int {
	c.warnf("%v (see retrylint -h)", err)
	return exitUsage
}

// finish prints the error, if there is one, and returns the exit status.
func (c command) finish(err error) int {
	if err != nil {
		c.warnf("%v", err)
		return exitError
	}
	return exitClean
}
