package output

import (
	"encoding/json"
	"io"

	"github.com/retrylint/retrylint/internal/finding"
)

type jsonFinding struct {
	Category string     `json:"category,omitempty"`
	Posn     string     `json:"posn"`
	End      string     `json:"end"`
	Message  string     `json:"message"`
	Fixes    []jsonFix  `json:"suggested_fixes,omitempty"`
	Related  []jsonNote `json:"related,omitempty"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	Filename string `json:"filename"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	New      string `json:"new"`
}

type jsonNote struct {
	Posn    string `json:"posn"`
	End     string `json:"end"`
	Message string `json:"message"`
}

// JSON prints findings by package and rule, as multichecker and go vet do.
func JSON(w io.Writer, findings []finding.Finding) error {
	tree := make(map[string]map[string][]jsonFinding)
	for _, f := range findings {
		converted := jsonFinding{Category: string(f.Severity), Posn: f.Shown.String(), End: f.ShownEnd.String(), Message: f.Message}
		for _, fix := range f.Fixes {
			var edits []jsonEdit
			for _, e := range fix.Edits {
				edits = append(edits, jsonEdit{e.Start.Filename, e.Start.Offset, e.End.Offset, e.New})
			}
			converted.Fixes = append(converted.Fixes, jsonFix{fix.Message, edits})
		}
		for _, note := range f.Related {
			converted.Related = append(converted.Related, jsonNote{note.Shown.String(), note.ShownEnd.String(), note.Message})
		}
		if tree[f.PackageID] == nil {
			tree[f.PackageID] = make(map[string][]jsonFinding)
		}
		tree[f.PackageID][f.Rule] = append(tree[f.PackageID][f.Rule], converted)
	}
	enc := json.NewEncoder(w)
	enc.SetIndent("", "\t")
	return enc.Encode(tree)
}
