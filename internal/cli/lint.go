package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/explain"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/patch"
	"github.com/retrylint/retrylint/internal/terminal"
)

// A run is a standalone lint run, and what it has found.
type run struct {
	command
	*options
	dir      string // the current directory
	rules    []*analysis.Analyzer
	accepted *baseline.Baseline // with -baseline
	survey   *baseline.Survey   // with -write-baseline

	findings []finding.Finding
	unjudged []unjudged
	uses     []baseline.Use
	patches  []patch.Patch
	errors   []string

	omissions string // what was not checked
}

// A result is what a package adds to a run. The cache stands in for the visit
// of a package that has not changed, so all that a visit yields has to be here.
type result struct {
	findings []finding.Finding
	unjudged []unjudged
	use      baseline.Use // with -baseline
}

func (c command) lint(opts *options) (exit int) {
	dir, err := os.Getwd()
	if err != nil {
		return c.finish(err)
	}
	r := &run{command: c, options: opts, dir: dir, rules: opts.analyzers()}
	if err := r.readBaseline(); err != nil {
		return c.finish(err)
	}
	if err := opts.profile(r.analyze); err != nil {
		return c.finish(err)
	}
	defer c.printOmissions(r.omissions)

	switch {
	case opts.fix:
		err = r.applyFixes()
	case opts.writeBaseline != "":
		err = r.saveBaseline()
	default:
		err = r.print()
		if len(r.findings) > 0 && !opts.json {
			r.printSummary()
			exit = exitFindings
		}
	}
	r.printStale()
	if c.finish(err) != exitClean || len(r.errors) > 0 {
		return exitError
	}
	return exit
}

// analyze gathers the findings, and prints all that went wrong on the way.
func (r *run) analyze() error {
	progress := terminal.NewProgress(r.stderr)
	cfg := load.Config{Tags: r.tags, Tests: r.settings.Tests, Analyzers: r.rules, Progress: progress.Set}
	results, summary, err := load.Ask(cfg, r.patterns, r.query())
	progress.Stop()
	if err != nil {
		return err
	}
	for _, result := range results {
		r.findings = append(r.findings, result.findings...)
		r.unjudged = append(r.unjudged, result.unjudged...)
		r.uses = append(r.uses, result.use)
	}
	finding.Sort(r.findings)

	r.errors, r.omissions = r.printErrors(summary.Errors, r.dir), summary.Omissions
	for _, warning := range summary.Warnings {
		r.warnf("%s", warning)
	}
	if summary.Outside > 0 {
		r.warnf("skipped %s outside the main module and its workspace", output.Count(summary.Outside, "package"))
	}
	r.printUnjudged(r.unjudged, r.dir, r.verbose)
	r.printTiming(summary.Timing)
	return nil
}

// printErrors prints what kept code from being analyzed, and returns those lines.
func (c command) printErrors(errs []load.Error, dir string) (lines []string) {
	for _, err := range errs {
		place := "retrylint"
		if err.Pos.IsValid() {
			place = output.Position(dir, err.Pos)
		}
		lines = append(lines, place+": "+err.Msg)
		fmt.Fprintf(c.stderr, "%s: %s\n", place, err.Msg)
	}
	return lines
}

// printOmissions ends a run that has left something unchecked.
func (c command) printOmissions(omissions string) {
	if omissions != "" {
		c.warnf("%s", omissions)
	}
}

// query asks for the result of each package. A survey and a patch are made from
// the syntax, which the cache does not have.
func (r *run) query() load.Query[result] {
	q := load.Query[result]{Answer: r.visit}
	if r.survey == nil {
		q.Inputs = []any{r.settings, r.accepted}
	}
	if r.fix {
		q.Suffices = func(cached result) bool { return !slices.ContainsFunc(cached.findings, finding.Finding.HasFix) }
	}
	return q
}

func (r *run) visit(pkg *load.Package) result {
	faults := finding.FaultsIn(pkg)
	var use baseline.Use
	if r.accepted != nil {
		faults, use = r.accepted.Filter(pkg, faults, r.settings)
	}
	if r.survey != nil {
		r.survey.Add(pkg, faults)
	}
	findings := faults.Findings(pkg)
	if r.fix {
		r.patches = append(r.patches, patch.Make(pkg, findings))
	}
	return result{findings, unjudgedIn(pkg.Fset, pkg.Sites), use}
}

func (r *run) print() error {
	// CI systems want paths from the root of the repository, which may be above the module.
	root := cmp.Or(os.Getenv("GITHUB_WORKSPACE"), r.dir)
	switch {
	case r.json:
		return output.JSON(r.stdout, r.findings)
	case r.format == githubFormat:
		return output.GitHub(r.stdout, r.findings, root)
	case r.format == sarifFormat:
		described := output.Run{Root: root, Version: version(), Errors: r.errors}
		for _, rule := range r.rules {
			help, err := explain.Text(rule.Name)
			if err != nil {
				return err
			}
			described.Rules = append(described.Rules, output.Rule{Name: rule.Name, Summary: summary(rule), Help: help, URL: rule.URL})
		}
		return output.SARIF(r.stdout, r.findings, described)
	}
	style := output.Style{Dir: r.dir, Context: r.context, Color: terminal.Colored(r.stdout)}
	if terminal.Interactive(r.stdout) {
		return output.BySite(r.stdout, r.findings, style)
	}
	return output.Text(r.stdout, r.findings, style)
}

// printSummary closes a list of findings that a person is watching.
func (r *run) printSummary() {
	if r.format == textFormat && (terminal.Interactive(r.stdout) || terminal.Interactive(r.stderr)) {
		r.warnf("%s", output.Summary(r.findings))
	}
}
