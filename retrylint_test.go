package retrylint

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/directive"
	"github.com/retrylint/retrylint/internal/ruletest"
)

func TestSuite(t *testing.T) {
	all := Analyzers(Settings{Strict: true})
	if err := analysis.Validate(all); err != nil {
		t.Fatal(err)
	}
	if got, want := names(all), names(append(Analyzers(Settings{}), StrictAnalyzers(Settings{})...)); !slices.Equal(got, want) {
		t.Errorf("the strict suite is %v, want %v", got, want)
	}
	if got, want := names(all), slices.Sorted(slices.Values(slices.Concat(directive.Rules, []string{"retrydirective"}))); !slices.Equal(got, want) {
		t.Errorf("the suite is %v, but directives know %v", got, want)
	}
}

func TestExample(t *testing.T) {
	var found []*analysis.Analyzer
	for _, d := range ruletest.Lint(t, "example", Analyzers(Settings{}))["github.com/retrylint/retrylint/example"] {
		found = append(found, d.Analyzer)
	}
	if got, want := names(found), []string{"nojitter", "nonidempotent", "retryafter"}; !slices.Equal(got, want) {
		t.Errorf("the example has findings of %v, want %v", got, want)
	}
}

func names(analyzers []*analysis.Analyzer) (sorted []string) {
	for _, a := range analyzers {
		sorted = append(sorted, a.Name)
	}
	slices.Sort(sorted)
	return sorted
}
