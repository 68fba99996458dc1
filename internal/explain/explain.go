// Package explain renders the text of each rule, which is its analyzer's Doc.
package explain

import (
	"fmt"
	"strings"

	"github.com/retrylint/retrylint"
)

// Text returns the text of a rule, for a terminal.
func Text(rule string) (string, error) {
	var names []string
	for _, a := range retrylint.Analyzers(retrylint.Settings{Strict: true}) {
		if a.Name == rule {
			return a.Name + ": " + a.Doc + "\n", nil
		}
		names = append(names, a.Name)
	}
	return "", fmt.Errorf("no rule is named %q; the rules are %s", rule, strings.Join(names, ", "))
}
