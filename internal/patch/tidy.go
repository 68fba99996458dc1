package patch

import (
	"bytes"
	"go/format"

	"github.com/retrylint/retrylint/internal/finding"
)

// tidy formats an edited file if the old one was formatted, so that no line
// changes but those of the fixes.
func tidy(old, edited []byte) ([]byte, error) {
	content, err := gofmt(edited)
	if err != nil {
		return nil, err
	}
	if formatted, _ := gofmt(old); !bytes.Equal(formatted, old) {
		return edited, nil
	}
	return content, nil
}

// gofmt keeps the line endings and the byte order mark, which the command drops.
func gofmt(src []byte) ([]byte, error) {
	content, err := format.Source(src)
	if bytes.HasPrefix(src, []byte(finding.BOM)) {
		content = append([]byte(finding.BOM), content...)
	}
	if firstLine, _, _ := bytes.Cut(src, []byte("\n")); bytes.HasSuffix(firstLine, []byte("\r")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return content, err
}
