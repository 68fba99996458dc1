package patch

import (
	"bytes"
	"go/format"

	"github.com/retrylint/retrylint/internal/finding"
)

// tidy formats an edited file. It keeps the line endings and the byte order
// mark of the old file, which gofmt would drop.
func tidy(old, edited []byte) ([]byte, error) {
	content, err := format.Source(edited)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(old, []byte(finding.BOM)) {
		content = append([]byte(finding.BOM), content...)
	}
	if firstLine, _, _ := bytes.Cut(old, []byte("\n")); bytes.HasSuffix(firstLine, []byte("\r")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return content, nil
}
