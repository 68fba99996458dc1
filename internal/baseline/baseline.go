// Package baseline records the findings that a codebase has today, so that
// later runs can report only the new ones.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
)

// version is the version of the file format.
const version = 1

// A Baseline is a set of accepted findings.
type Baseline struct {
	// code holds the source line of each accepted finding of a kind.
	code map[kind][]string
}

// A kind identifies findings whatever their file and line, and the wording of
// their message.
type kind struct {
	Package string `json:"package"`
	Func    string `json:"function"`
	Rule    string `json:"rule"`
}

type entry struct {
	kind
	Code string `json:"code"`
}

func entryOf(f finding.Finding) entry {
	before, after := f.Line(f.Start)
	return entry{kind{f.Package, f.Func, f.Rule}, strings.Join(strings.Fields(before+after), " ")}
}

// Format returns a baseline file that accepts the findings: JSON, sorted,
// with a line for each.
func Format(findings []finding.Finding) []byte {
	entries := make([]entry, len(findings))
	for i, f := range findings {
		entries[i] = entryOf(f)
	}
	return format(entries)
}

func format(entries []entry) []byte {
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Func, b.Func), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Code, b.Code))
	})
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false) // code is full of < and &
	fmt.Fprintf(&buf, "{\n  \"version\": %d,\n  \"findings\": [", version)
	for i, e := range entries {
		if i > 0 {
			buf.WriteByte(',')
		}
		buf.WriteString("\n    ")
		enc.Encode(e)               // strings always encode
		buf.Truncate(buf.Len() - 1) // its newline
	}
	buf.WriteString("\n  ]\n}\n")
	return buf.Bytes()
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
	case version:
	case 0:
		return nil, errors.New(`it has no "version"`)
	default:
		return nil, fmt.Errorf("it is of version %d, and this retrylint reads version %d", header.Version, version)
	}

	var file struct {
		Version  int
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
	b := &Baseline{code: make(map[kind][]string)}
	for i, e := range file.Findings {
		if e.Package == "" || e.Rule == "" {
			return nil, fmt.Errorf(`finding %d lacks its "package" or its "rule"`, i+1)
		}
		b.code[e.kind] = append(b.code[e.kind], e.Code)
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

// Filter returns the findings that the baseline does not accept. It must be
// given all the findings of a package at once.
//
// A function may have as many findings of a rule as the baseline lists for it.
// If it has more, those on lines that read as they did are taken for the old.
func (b *Baseline) Filter(findings []finding.Finding) []finding.Finding {
	unused := make(map[kind][]string)
	var changed []finding.Finding
	for _, f := range findings {
		e := entryOf(f)
		code, ok := unused[e.kind]
		if !ok {
			code = slices.Clone(b.code[e.kind])
		}
		if i := slices.Index(code, e.Code); i >= 0 {
			code = slices.Delete(code, i, i+1)
		} else {
			changed = append(changed, f)
		}
		unused[e.kind] = code
	}

	var fresh []finding.Finding
	for _, f := range changed {
		if k := entryOf(f).kind; len(unused[k]) > 0 {
			unused[k] = unused[k][1:]
		} else {
			fresh = append(fresh, f)
		}
	}
	return fresh
}
