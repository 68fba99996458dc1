package gopls

import (
	"fmt"
	"strings"

	"github.com/retrylint/retrylint"
)

// hookFile is where the hook goes in gopls's module. It has to be in that
// package, whose Analyzer type has no exported field and no constructor.
const hookFile = "internal/settings/retrylint.go"

const hookFormat = `package settings

import %q

func init() {
	s := retrylint.Settings%s
	for _, a := range retrylint.Analyzers(s) {
		AllAnalyzers = append(AllAnalyzers, &Analyzer{analyzer: a})
	}
	if !s.Strict {
		// These wait to be named in the "analyses" setting.
		for _, a := range retrylint.StrictAnalyzers(s) {
			AllAnalyzers = append(AllAnalyzers, &Analyzer{analyzer: a, nonDefault: true})
		}
	}
}
`

// hook returns the Go file that adds the analyzers to gopls. With the settings
// compiled in, gopls's cache, which is keyed on the executable, is never stale.
func hook(s retrylint.Settings) []byte {
	// %#v names the type by its own package, which gopls may not import.
	fields := strings.TrimPrefix(fmt.Sprintf("%#v", s), fmt.Sprintf("%T", s))
	return fmt.Appendf(nil, hookFormat, ourModule, fields)
}
