package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file reads retrylint's documented JSON and not its Go types, since the
// two binaries may be of any age.

type finding struct {
	position, rule, message string
}

// identity is what a finding keeps when it is reworded.
func (f finding) identity() string { return f.position + " " + f.rule }

// parseFindings reads the output of retrylint -json, which was run in dir.
func parseFindings(output, dir string) ([]finding, error) {
	var packages map[string]map[string][]struct{ Posn, Message string }
	if err := json.Unmarshal([]byte(output), &packages); err != nil {
		return nil, err
	}
	var findings []finding
	for _, rules := range packages {
		for rule, diagnostics := range rules {
			for _, d := range diagnostics {
				position := strings.TrimPrefix(d.Posn, dir+string(filepath.Separator))
				findings = append(findings, finding{position, rule, d.Message})
			}
		}
	}
	slices.SortFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.identity(), b.identity()), cmp.Compare(a.message, b.message))
	})
	return findings, nil
}

type site struct {
	Position, Function, Kind string
	Operations               []string

	fields map[string]string // each JSON value by its path, such as policies[0].attempts
}

func (s site) identity() string { return s.Position }

func (s site) summary() string { return fmt.Sprintf("%s of %q", s.Kind, s.Operations) }

// parseSites reads the output of retrylint sites -format=json. It leaves out
// the sites' findings, and the fields whose path matches ignore.
func parseSites(output string, ignore *regexp.Regexp) ([]site, error) {
	var inventory struct{ Sites []json.RawMessage }
	if err := json.Unmarshal([]byte(output), &inventory); err != nil {
		return nil, err
	}
	var sites []site
	for _, object := range inventory.Sites {
		s := site{fields: make(map[string]string)}
		if err := json.Unmarshal(object, &s); err != nil {
			return nil, err
		}
		flatten("", object, func(path, value string) {
			if !strings.HasPrefix(path, "findings") && !ignore.MatchString(path) {
				s.fields[path] = value
			}
		})
		sites = append(sites, s)
	}
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(a.identity(), b.identity()) })
	return sites, nil
}

// flatten visits the values in the objects and lists of objects under value.
func flatten(path string, value json.RawMessage, visit func(path, value string)) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	switch {
	case value[0] == '{' && json.Unmarshal(value, &object) == nil:
		for name, field := range object {
			flatten(strings.TrimPrefix(path+"."+name, "."), field, visit)
		}
	case value[0] == '[' && json.Unmarshal(value, &list) == nil && len(list) > 0 && list[0][0] == '{':
		for i, element := range list {
			flatten(fmt.Sprintf("%s[%d]", path, i), element, visit)
		}
	default:
		visit(path, string(value))
	}
}
