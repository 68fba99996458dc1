// Package golangci registers retrylint as a golangci-lint module plugin. It is
// imported for that effect alone, by the binary that "golangci-lint custom"
// builds. See docs/golangci-lint.md.
package golangci

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/report"
)

func init() {
	register.Plugin("retrylint", newPlugin)
}

type plugin struct {
	analyzers []*analysis.Analyzer
}

func newPlugin(raw any) (register.LinterPlugin, error) {
	conf, err := decodeConfig(raw)
	if err != nil {
		return nil, err
	}
	rules, err := conf.rules()
	if err != nil {
		return nil, err
	}
	var p plugin
	for _, rule := range rules {
		p.analyzers = append(p.analyzers, adapt(rule))
	}
	return p, nil
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) { return p.analyzers, nil }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

// adapt returns a copy of rule whose diagnostics have no related information.
// golangci-lint would make an issue of each entry, one that outlives both
// --fix and a //nolint on the finding.
func adapt(rule *analysis.Analyzer) *analysis.Analyzer {
	return report.Adapted(rule, func(d *analysis.Diagnostic) { d.Related = nil })
}
