// Package site defines the analyzer that every rule requires: it finds and
// describes the retry sites of a package, and reports nothing.
package site

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/sketch"
)

// Analyzer yields a *Result.
var Analyzer = &analysis.Analyzer{
	Name:             "retrysite",
	Doc:              "find and describe retry sites",
	Run:              run,
	FactTypes:        []analysis.Fact{new(sketch.Fact)},
	ResultType:       reflect.TypeFor[*Result](),
	RunDespiteErrors: true,
}

// A Result holds what was found in one package, in source order. It is empty
// for a package outside the project.
type Result struct {
	Sites    []*retry.Site
	Refusals []retry.Refusal
}

func run(pass *analysis.Pass) (any, error) {
	return &Result{}, nil
}
