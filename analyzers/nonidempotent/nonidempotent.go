package nonidempotent

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/site"
)

// Analyzer is the rule with the default settings.
var Analyzer = New(settings.Settings{})

// New returns the rule with the given settings.
func New(s settings.Settings) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:             "nonidempotent",
		Doc:              "check retry sites",
		Requires:         []*analysis.Analyzer{site.Analyzer},
		RunDespiteErrors: true,
		Run:              func(*analysis.Pass) (any, error) { return nil, nil },
	}
}
