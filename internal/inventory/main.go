// Package inventory implements "retrylint sites", which lists what every retry
// site does during an outage. It analyzes nothing itself: it reads the
// descriptions that the rules read, and the rules' findings.
package inventory

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/inventory/quota"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/terminal"
)

const usage = `usage: retrylint sites [flags] packages

Lists every retry site, worst first: what it repeats, on which failures, how
often, and with what waits. Then lists each host, database or SDK with the
sites that reach it.

`

const (
	exitError = 1
	exitUsage = 2
)

// Main runs the subcommand and returns its exit status. Findings do not
// affect that; code that could not be analyzed does.
func Main(args []string, stdout, stderr io.Writer) (exit int) {
	var opts options
	flags := opts.flagSet()
	switch err := opts.parse(flags, args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "retrylint sites: %v\nRun 'retrylint sites -h' for usage.\n", err)
		return exitUsage
	}
	if err := opts.run(stdout, stderr); err != nil {
		fmt.Fprintln(stderr, err)
		return exitError
	}
	return 0
}

type options struct {
	settings settings.Settings
	format   string
	tags     string
	quota    quota.Quota // its rate is zero without -quota
	patterns []string
}

func (o *options) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("sites", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.settings.Register(flags)
	flags.StringVar(&o.format, "format", "table", "output `format`: table, json or html")
	flags.StringVar(&o.tags, "tags", "", "comma-separated build `tags`")
	flags.Func("quota", "mark the sites whose retries alone would exceed this `rate`: 10/s, 120/min, 1000/h", func(text string) (err error) {
		o.quota.Rate, err = quota.ParseRate(text)
		return err
	})
	flags.Func("clients", "the `number` of clients that share the quota (default 1)", positive(&o.quota.Clients))
	flags.Func("burst", "the `number` of requests that the quota allows at once; 1 is a leaky bucket (default: the number in -quota)", positive(&o.quota.Burst))
	return flags
}

func positive(n *int) func(string) error {
	return func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < 1 {
			return errors.New("want a whole number, 1 or more")
		}
		return nil
	}
}

func (o *options) parse(flags *flag.FlagSet, args []string) error {
	// Flags may follow the packages, none of which begins with a dash.
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return err
		}
		if args = flags.Args(); len(args) > 0 {
			o.patterns, args = append(o.patterns, args[0]), args[1:]
		}
	}
	switch {
	case o.format != "table" && o.format != "json" && o.format != "html":
		return fmt.Errorf("unknown format %q; use table, json or html", o.format)
	case o.quota.Rate == quota.Rate{} && o.quota != quota.Quota{}:
		return errors.New("-clients and -burst need -quota")
	case len(o.patterns) == 0:
		return errors.New("name the packages to list, such as ./... for all of them")
	}
	o.quota.Clients = max(o.quota.Clients, 1)
	if o.quota.Burst == 0 {
		o.quota.Burst = max(int(o.quota.Rate.Requests), 1)
	}
	return o.settings.Validate()
}

// run prints the sites of the healthy code even if it returns an error.
func (o *options) run(stdout, stderr io.Writer) error {
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("retrylint sites: %w", err)
	}
	c := collector{settings: o.settings, dir: dir}
	progress := terminal.NewProgress(stderr)
	config := load.Config{Tags: o.tags, Tests: o.settings.Tests, Analyzers: retrylint.Analyzers(o.settings), Progress: progress.Set}
	parts, summary, err := load.Ask(config, o.patterns, load.Query[part]{Answer: c.visit, Inputs: []any{c}})
	progress.Stop()
	if err != nil {
		return fmt.Errorf("retrylint sites: %w", err)
	}
	entries := join(parts)

	var errs []error
	for _, e := range summary.Errors {
		if e.Pos.IsValid() {
			e.Pos.Filename = c.position(e.Pos).file
		}
		errs = append(errs, e)
	}
	if summary.Outside > 0 && len(entries) == 0 {
		errs = append(errs, fmt.Errorf("retrylint sites: %s: sites are looked for only in the main module and its workspace", strings.Join(o.patterns, " ")))
	}
	var q *quota.Quota
	if o.quota.Rate != (quota.Rate{}) {
		q = &o.quota
	}
	if err := o.write(newInventory(entries, q), stdout); err != nil {
		errs = append(errs, fmt.Errorf("retrylint sites: %w", err))
	}
	if summary.Omissions == "" {
		return errors.Join(errs...)
	}
	omissions := errors.New("retrylint sites: " + summary.Omissions)
	if len(errs) == 0 {
		fmt.Fprintln(stderr, omissions)
		return nil
	}
	return errors.Join(append(errs, omissions)...)
}

func (o *options) write(inv *inventory, w io.Writer) error {
	switch o.format {
	case "json":
		return inv.writeJSON(w)
	case "html":
		return inv.writeHTML(w)
	}
	return inv.writeTable(w, widthOf(w))
}

// widthOf returns the columns of a terminal, and a fixed number for anything else.
func widthOf(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 100
}
