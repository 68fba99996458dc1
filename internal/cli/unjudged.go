package cli

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/site"
)

// An unjudged is a retry site on which the analysis gave up.
type unjudged struct {
	pos              token.Position
	function, reason string
}

func unjudgedIn(fset *token.FileSet, result *site.Result) []unjudged {
	var list []unjudged
	for _, s := range result.Sites {
		if s.Unjudged != "" {
			list = append(list, unjudged{fset.Position(s.Pos), s.Func, s.Unjudged})
		}
	}
	return list
}

// printUnjudged lists the sites that a bug of ours cost, and if verbose the others too.
func (c command) printUnjudged(list []unjudged, dir string, verbose bool) {
	slices.SortFunc(list, func(a, b unjudged) int {
		return cmp.Or(finding.ComparePositions(a.pos, b.pos), cmp.Compare(a.reason, b.reason))
	})
	for _, u := range list {
		line := fmt.Sprintf("%s: not judged in %s: %s", output.Position(dir, u.pos), u.function, u.reason)
		if strings.HasPrefix(u.reason, "internal error") {
			fmt.Fprintln(c.stderr, line, "(a bug in retrylint, not in your code)")
		} else if verbose {
			fmt.Fprintln(c.stderr, line)
		}
	}
}

// internalErrorAnalyzer owns up to internal errors under go vet. They are no
// diagnostics, which would fail the user's build.
func internalErrorAnalyzer(c command) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     "retryinternal",
		Doc:      "print retrylint's internal errors",
		Requires: []*analysis.Analyzer{site.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			// With no directory, paths stay absolute, for the go command to shorten.
			c.printUnjudged(unjudgedIn(pass.Fset, pass.ResultOf[site.Analyzer].(*site.Result)), "", false)
			return nil, nil
		},
	}
}
