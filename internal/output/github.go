package output

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
)

// The escapes of GitHub's workflow commands.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub prints each finding as an annotation for GitHub Actions, with paths
// relative to root, the root of the repository.
func GitHub(w io.Writer, findings []finding.Finding, root string) error {
	out := bufio.NewWriter(w)
	for _, f := range findings {
		// The job's log shows only the message, so the place is there too.
		lines := []string{fmt.Sprintf("%s: %s (%s)", Position(root, f.Start), f.Message, f.Rule)}
		for _, note := range f.Related {
			lines = append(lines, fmt.Sprintf("%s: %s", Position(root, note.Start), note.Message))
		}
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", f.Severity,
			escapeProperty.Replace(filepath.ToSlash(Relative(root, f.Start.Filename))),
			f.Start.Line, column(f.Span, f.Start),
			escapeProperty.Replace("retrylint "+f.Rule),
			escapeMessage.Replace(strings.Join(lines, "\n")))
	}
	return out.Flush()
}
