package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/finding"
)

// version is that of the files that are written. All earlier ones are read.
const version = 2

// Format returns the baseline as a file: JSON, sorted, with a line for each entry.
func (b *Baseline) Format() []byte {
	entries := slices.Concat(slices.Collect(maps.Values(b.entries))...)
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Func, b.Func), cmp.Compare(a.Rule, b.Rule), bytes.Compare(encode(a), encode(b)))
	})
	file := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"modules\": %s,\n  \"findings\": [", version, encode(append([]string{}, b.modules...)))
	for i, e := range entries {
		if i > 0 {
			file = append(file, ',')
		}
		file = fmt.Appendf(file, "\n    %s", encode(e))
	}
	return append(file, "\n  ]\n}\n"...)
}

func encode[T entry | []string](value T) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false) // code is full of < and &
	enc.Encode(value)        // strings and booleans always encode
	return bytes.TrimSpace(buf.Bytes())
}

// Parse reads a baseline file, and rejects anything but a whole one.
func Parse(data []byte) (*Baseline, error) {
	data = bytes.TrimPrefix(data, []byte(finding.BOM))

	// The version comes first, since another one may have other fields.
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, locate(data, err)
	}
	switch header.Version {
	case 1, version:
	case 0:
		return nil, errors.New(`it has no "version"`)
	default:
		return nil, fmt.Errorf("it is of version %d, and this retrylint reads up to version %d", header.Version, version)
	}

	var file struct {
		Version  int
		Modules  []string
		Findings []entry
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&file); err != nil {
		return nil, locate(data, err)
	}
	if file.Findings == nil {
		return nil, errors.New(`it has no "findings"`)
	}
	b := &Baseline{modules: file.Modules}
	for i, e := range file.Findings {
		if e.Package == "" || e.Rule == "" {
			return nil, fmt.Errorf(`finding %d lacks its "package" or its "rule"`, i+1)
		}
		e.Group = e.Group || file.Version == 1
		b.add(e)
	}
	return b, nil
}

// locate words a JSON error for someone who has the file open.
func locate(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	switch err := err.(type) {
	case *json.SyntaxError:
		return fmt.Errorf("line %d: %w", line(err.Offset), err)
	case *json.UnmarshalTypeError:
		return fmt.Errorf("line %d: unexpected %s", line(err.Offset), err.Value)
	}
	return err
}
