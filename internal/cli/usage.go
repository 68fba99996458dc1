package cli

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
)

const synopsis = `retrylint finds retry code that makes an outage worse.

Usage:
  retrylint [flags] packages	lint, as in: retrylint ./...
  retrylint sites packages	list every retry, and what it does in an outage
  retrylint why FILE:LINE	show what that code does on failure, and why a rule reports it or not
  retrylint explain RULE	say what a rule finds, and how to repair it
  retrylint gopls -o FILE	build a gopls that has these rules
  retrylint version	print the version
  go vet -vettool=$(which retrylint) [flags] packages
`

const epilogue = `
-RULE runs only the rules so named; -RULE=false runs the others.
To silence one finding, write: //retrylint:ignore RULE reason
RETRYLINT_CACHE=DIR moves the cache, and RETRYLINT_CACHE=off turns it off.
Exit status: 0 clean, 1 error, 2 usage, 3 findings.
`

func printUsage(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprint(table, synopsis)

	isRule := make(map[string]bool)
	printRules := func(title string, rules []*analysis.Analyzer) {
		fmt.Fprintf(table, "\n%s:\n", title)
		for _, rule := range rules {
			isRule[rule.Name] = true
			fmt.Fprintf(table, "  %s\t%s\n", rule.Name, summary(rule))
		}
	}
	printRules("Rules", retrylint.Analyzers(retrylint.Settings{}))
	printRules("Rules that -strict adds", retrylint.StrictAnalyzers(retrylint.Settings{}))

	fmt.Fprint(table, "\nFlags:\n")
	new(options).flags().VisitAll(func(f *flag.Flag) {
		if value, usage := flag.UnquoteUsage(f); usage != "" && !isRule[f.Name] {
			fmt.Fprintf(table, "  -%s %s\t%s\n", f.Name, strings.ToUpper(value), usage)
		}
	})
	fmt.Fprint(table, epilogue)
}

// summary returns the first paragraph of a rule's documentation, on one line.
func summary(rule *analysis.Analyzer) string {
	first, _, _ := strings.Cut(rule.Doc, "\n\n")
	return strings.Join(strings.Fields(first), " ")
}
