package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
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

// A reply is what a package has to say of the line in question. It is zero if the line is another's.
type reply struct{ text, refusal string }

func replyOf(q why.Question, pkg *load.Package) reply {
	file := q.FileIn(pkg)
	if file == nil {
		return reply{}
	}
	text, err := q.Answer(pkg, file)
	if err != nil {
		return reply{refusal: err.Error()}
	}
	return reply{text: text}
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
	query := load.Query[reply]{Inputs: []any{q.Settings, q.Dir, q.Line.Path, q.Line.Number}}
	query.Answer = func(pkg *load.Package) reply { return replyOf(q, pkg) }
	replies, summary, err := load.Ask(cfg, []string{"."}, query)
	progress.Stop()
	if err != nil {
		return c.finish(err)
	}
	if summary.Outside > 0 {
		return c.misuse(fmt.Errorf("%s is outside the main module and its workspace", q.Line.Path))
	}

	defer c.printOmissions(summary.Omissions)

	r := reply{refusal: q.Line.Path + " is left out of the build; see its build constraints, and -tags"}
	if i := slices.IndexFunc(replies, func(r reply) bool { return r != reply{} }); i >= 0 {
		r = replies[i]
	}
	failed := len(c.printErrors(summary.Errors, q.Dir)) > 0
	if r.refusal != "" {
		c.warnf("%s", r.refusal)
	}
	_, err = io.WriteString(c.stdout, r.text)
	switch {
	case c.finish(err) != exitClean, failed:
		return exitError
	case r.refusal != "":
		return exitUsage
	}
	return exitClean
}
