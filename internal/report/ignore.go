package report

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/retry"
)

// ignores are the directives of a package that name the running rule.
type ignores []*ignore

type ignore struct {
	*directive.Directive
	used bool
}

func ignoresIn(pass *analysis.Pass, files []*ast.File) ignores {
	var all ignores
	for _, file := range files {
		for _, d := range directive.In(pass.Fset, file) {
			if slices.Contains(d.Rules, pass.Analyzer.Name) {
				all = append(all, &ignore{Directive: d})
			}
		}
	}
	return all
}

// suppress reports whether a finding at pos is ignored, and notes by whom.
func (all ignores) suppress(pos token.Pos) (ignored bool) {
	for _, ig := range all {
		if ig.Covers(pos) {
			ig.used, ignored = true, true
		}
	}
	return ignored
}

// reportStale reports the directives that suppressed nothing, except where a
// finding may be missing only because the code could not be judged.
func (all ignores) reportStale(pass *analysis.Pass, sites []*retry.Site) {
	if len(pass.TypeErrors) > 0 {
		return
	}
	for _, ig := range all {
		unjudged := func(s *retry.Site) bool { return s.Unjudged != "" && s.Pos < ig.End && ig.Pos < s.End }
		if ig.used || slices.ContainsFunc(sites, unjudged) {
			continue
		}
		remedy := "remove the directive"
		if len(ig.Rules) > 1 {
			remedy = "remove that rule from the directive"
		}
		pass.Report(analysis.Diagnostic{
			Pos:     ig.Comment.Pos(),
			End:     ig.Comment.End(),
			Message: fmt.Sprintf("there is no %s finding to ignore here; %s, or move it to the finding's line", pass.Analyzer.Name, remedy),
		})
	}
}
