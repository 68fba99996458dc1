// Package explain renders the text of each rule. That text is the rule's
// package comment, which its analyzer carries as Doc.
package explain

import (
	"fmt"
	"go/doc/comment"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
)

// Text returns the text of a rule, for a terminal.
func Text(rule string) (string, error) {
	var names []string
	for _, a := range retrylint.Analyzers(retrylint.Settings{Strict: true}) {
		if a.Name == rule {
			printer := comment.Printer{TextCodePrefix: "    "}
			return a.Name + ": " + string(printer.Text(parse(a))), nil
		}
		names = append(names, a.Name)
	}
	return "", fmt.Errorf("no rule is named %q; the rules are %s", rule, strings.Join(names, ", "))
}

func parse(a *analysis.Analyzer) *comment.Doc { return new(comment.Parser).Parse(a.Doc) }
