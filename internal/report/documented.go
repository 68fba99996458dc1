package report

import (
	"strings"

	"golang.org/x/tools/go/analysis"
)

const pages = "https://github.com/retrylint/retrylint/blob/main/docs/rules/"

// Documented returns an analyzer, as yet with nothing to run, that takes its
// name and text from the source of a doc.go. As in x/tools, the package
// comment holds a heading "# Analyzer NAME", then a line "NAME: summary",
// and then the rest of the text.
func Documented(source string) *analysis.Analyzer {
	var comment strings.Builder
	for line := range strings.Lines(source) {
		if text, ok := strings.CutPrefix(line, "//"); ok && !strings.HasPrefix(text, "go:") {
			comment.WriteString(strings.TrimPrefix(strings.TrimRight(text, "\r\n"), " ") + "\n")
		}
	}
	_, section, _ := strings.Cut(comment.String(), "\n# Analyzer ")
	name, section, _ := strings.Cut(section, "\n\n")
	text, ok := strings.CutPrefix(section, name+": ")
	if !ok {
		panic("doc.go has no analyzer section")
	}
	return &analysis.Analyzer{
		Name:             name,
		Doc:              strings.TrimSpace(text),
		URL:              pages + name + ".md",
		RunDespiteErrors: true,
	}
}
