package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/terminal"
	"github.com/retrylint/retrylint/internal/why"
)

const whyUsage = `Usage: retrylint why [flags] FILE:LINE

Tells what the loop or function at that line does under each failure, what each
rule finds or why it finds nothing, and what the analysis assumed.

Flags:
`

func (c command) why(args []string) int {
	var q why.Question
	flags := flag.NewFlagSet("why", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	q.Settings.Register(flags)
	tags := flags.String("tags", "", tagsUsage)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(c.stdout, whyUsage)
		flags.SetOutput(c.stdout)
		flags.PrintDefaults()
		return exitClean
	case err != nil:
		return c.misuse(err)
	case flags.NArg() != 1:
		return c.misuse(errors.New("why takes one FILE:LINE, after any flags"))
	}
	err := q.Settings.Validate()
	if err != nil {
		return c.misuse(err)
	}
	if q.Line, err = why.ParseLine(flags.Arg(0)); err != nil {
		return c.misuse(err)
	}
	if q.Dir, err = os.Getwd(); err != nil {
		return c.finish(err)
	}
	return c.answer(q, *tags)
}

// answer runs every rule on the package of the line in question.
func (c command) answer(q why.Question, tags string) int {
	everywhere := q.Settings
	everywhere.Tests, everywhere.Generated = true, true
	if !q.Settings.Strict {
		q.Strict = retrylint.StrictAnalyzers(everywhere)
	}
	q.Rules = append(retrylint.Analyzers(everywhere), q.Strict...)

	progress := terminal.NewProgress(c.stderr)
	cfg := load.Config{
		Dir:       filepath.Dir(q.Line.Path),
		Tags:      tags,
		Tests:     q.Settings.Tests || strings.HasSuffix(q.Line.Path, "_test.go"),
		Analyzers: q.Rules,
		Progress:  progress.Set,
	}
	var text string
	refusal := fmt.Errorf("%s is left out of the build; see its build constraints, and -tags", q.Line.Path)
	summary, err := load.Analyze(cfg, []string{"."}, func(pkg *load.Package) {
		if file := q.FileIn(pkg); file != nil {
			text, refusal = q.Answer(pkg, file)
		}
	})
	progress.Stop()
	if err != nil {
		return c.finish(err)
	}
	if summary.Outside > 0 {
		return c.misuse(fmt.Errorf("%s is outside the main module and its workspace", q.Line.Path))
	}

	failed := len(c.printErrors(summary.Errors, q.Dir)) > 0
	if refusal != nil {
		c.warnf("%v", refusal)
	}
	_, err = io.WriteString(c.stdout, text)
	switch {
	case c.finish(err) != exitClean, failed:
		return exitError
	case refusal != nil:
		return exitUsage
	}
	return exitClean
}
