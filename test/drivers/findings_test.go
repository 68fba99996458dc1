package drivers

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A finding is what every driver can tell of a diagnostic.
type finding struct {
	file          string // relative to the module
	line, column  int
	rule, message string
}

func (f finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s (%s)", f.file, f.line, f.column, f.message, f.rule)
}

type findings []finding

func (fs findings) lines() []string {
	var lines []string
	for _, f := range fs {
		lines = append(lines, f.String())
	}
	slices.Sort(lines)
	return lines
}

func (fs findings) String() string { return strings.Join(fs.lines(), "\n") }

func (fs findings) index(file, rule string) int {
	return slices.IndexFunc(fs, func(f finding) bool { return f.file == file && f.rule == rule })
}

// want returns the finding of a rule in a file, which has to be there.
func (fs findings) want(t *testing.T, file, rule string) finding {
	t.Helper()
	i := fs.index(file, rule)
	if i < 0 {
		t.Fatalf("no %s finding in %s among:\n%v", rule, file, fs)
	}
	return fs[i]
}

func (fs findings) wantNo(t *testing.T, file, rule string) {
	t.Helper()
	if i := fs.index(file, rule); i >= 0 {
		t.Errorf("unwanted finding: %v", fs[i])
	}
}

// parseLines reads the findings in a driver's text output. The pattern has a
// group named after each field.
func parseLines(pattern *regexp.Regexp, text string) findings {
	var all findings
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		group := func(name string) string { return match[pattern.SubexpIndex(name)] }
		line, _ := strconv.Atoi(group("line")) // the pattern took digits
		column, _ := strconv.Atoi(group("column"))
		all = append(all, finding{group("file"), line, column, group("rule"), group("message")})
	}
	return all
}

const positionPattern = `(?m)^(?P<file>\S+\.go):(?P<line>\d+):(?P<column>\d+): `

var (
	standaloneLine = regexp.MustCompile(positionPattern + `(?P<message>.*) \((?P<rule>\w+)\)$`)
	golangciLine   = regexp.MustCompile(positionPattern + `(?P<rule>[^:]+): (?P<message>.*) \(retrylint\)$`)
)

// parseVet reads the output of go vet -json, which was run in dir.
func parseVet(t *testing.T, dir, text string) findings {
	t.Helper()
	var lines strings.Builder
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var packages map[string]map[string][]struct{ Posn, Message string }
		check(t, decoder.Decode(&packages))
		for _, rules := range packages {
			for rule, diagnostics := range rules {
				for _, d := range diagnostics {
					position, err := filepath.Rel(dir, d.Posn)
					check(t, err)
					if !strings.HasSuffix(d.Message, " ("+rule+")") {
						t.Errorf("%s: %q does not name %s", position, d.Message, rule)
					}
					fmt.Fprintf(&lines, "%s: %s\n", position, d.Message)
				}
			}
		}
	}
	return parseLines(standaloneLine, lines.String())
}
