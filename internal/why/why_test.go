package why

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/retry"
)

// TestEverySite asks about all the loops and sites of a module. Nothing may be
// dropped without a reason, and each step must stand on a line that exists.
func TestEverySite(t *testing.T) {
	q := Question{Settings: retrylint.Settings{Strict: true}}
	q.Rules = retrylint.Analyzers(q.Settings)
	asked := 0
	_, err := load.Analyze(load.Config{Dir: "../../testdata/shapes", Analyzers: q.Rules}, []string{"./..."}, func(pkg *load.Package) {
		for _, s := range slices.Concat(pkg.Sites.Sites, pkg.Sites.Others) {
			asked++
			at := pkg.Fset.Position(s.Pos)
			q.Line = Line{Path: at.Filename, Number: at.Line}
			text, err := q.Answer(pkg, report.FileOf(&analysis.Pass{Files: pkg.Files}, s.Pos))
			if err != nil {
				t.Error(err)
			}
			for _, want := range reasonsFor(s, q.Rules) {
				if !strings.Contains(text, want) {
					t.Errorf("%s: no %q in\n%s", at, want, text)
				}
			}
			if len(s.Paths)+len(s.Slips)+len(s.Dismissed) == 0 && s.Reason+s.Unjudged == "" {
				t.Errorf("%s is dropped without a reason", at)
			}
		}
		for _, f := range finding.In(pkg) {
			for _, step := range f.Steps {
				source, _ := os.ReadFile(step.Pos.Filename)
				if step.Pos.Line < 1 || step.Pos.Line > strings.Count(string(source), "\n") {
					t.Errorf("%s: the step %q stands at %s", f.Shown, step.Text, step.Pos)
				}
			}
		}
	})
	if err != nil || asked == 0 {
		t.Fatalf("asked about %d sites: %v", asked, err)
	}
}

// reasonsFor returns what an answer about a site must mention.
func reasonsFor(s *retry.Site, rules []*analysis.Analyzer) []string {
	reasons := []string{s.Reason, s.Unjudged}
	for _, d := range s.Dismissed {
		reasons = append(reasons, d.Reason)
	}
	if len(s.Paths) > 0 {
		for _, rule := range rules {
			reasons = append(reasons, rule.Name)
		}
	}
	return reasons
}
