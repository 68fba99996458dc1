package output

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/token"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/steps"
)

// A Run is what a SARIF log tells besides the findings.
type Run struct {
	Root    string // the root of the repository; paths are relative to it
	Version string
	Rules   []Rule
	Errors  []string // what kept code from being analyzed
}

// A Rule describes a rule that ran.
type Rule struct {
	Name, Summary, Help, URL string
}

// The part of SARIF 2.1.0 that is used here.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		HelpURI          string    `json:"helpUri,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		CodeFlows    []sarifCodeFlow   `json:"codeFlows,omitempty"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifCodeFlow struct {
		Threads []sarifThreadFlow `json:"threadFlows"`
	}
	sarifThreadFlow struct {
		Steps []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifLocation struct {
		ID       int           `json:"id,omitempty"`
		Physical sarifPhysical `json:"physicalLocation"`
		Message  sarifText     `json:"message,omitzero"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent,omitzero"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// SARIF prints sorted findings as a SARIF 2.1.0 log.
func SARIF(w io.Writer, findings []finding.Finding, run Run) error {
	driver := sarifDriver{Name: "retrylint", Version: run.Version, Rules: []sarifRule{}}
	for _, r := range run.Rules {
		driver.Rules = append(driver.Rules, sarifRule{r.Name, sarifText{r.Summary}, sarifText{r.Summary}, sarifText{r.Help}, r.URL})
	}
	invocation := sarifInvocation{Successful: len(run.Errors) == 0}
	for _, err := range run.Errors {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", message(err)})
	}

	results := []sarifResult{}
	seen := make(map[string]int)
	for _, f := range findings {
		// A fingerprint leaves out what changes as code moves: lines and
		// files, and the message, which may name a line.
		hash := fmt.Sprintf("%.16x", sha256.Sum256([]byte(f.Package+" "+f.Func+" "+f.Rule)))
		seen[hash]++
		results = append(results, run.result(f, fmt.Sprintf("%s:%d", hash, seen[hash])))
	}

	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(sarifLog{sarifSchema, "2.1.0", []sarifRun{{
		Tool:        sarifTool{driver},
		Invocations: []sarifInvocation{invocation},
		ColumnKind:  "utf16CodeUnits",
		Results:     results,
	}}})
}

func (run Run) result(f finding.Finding, fingerprint string) sarifResult {
	result := sarifResult{
		RuleID:       f.Rule,
		RuleIndex:    slices.IndexFunc(run.Rules, func(r Rule) bool { return r.Name == f.Rule }),
		Level:        string(f.Severity),
		Message:      message(f.Message),
		Locations:    []sarifLocation{{Physical: run.physical(f.Span)}},
		Fingerprints: map[string]string{"retrylint/v1": fingerprint},
	}
	for i, note := range f.Related {
		result.Related = append(result.Related, sarifLocation{i + 1, run.physical(note.Span), message(note.Message)})
	}
	if len(f.Steps) > 0 {
		result.CodeFlows = []sarifCodeFlow{run.codeFlow(f.Steps)}
	}
	for _, fix := range f.Fixes {
		result.Fixes = append(result.Fixes, run.fix(fix))
	}
	return result
}

// codeFlow gives each step a whole line.
func (run Run) codeFlow(path []steps.Step) sarifCodeFlow {
	var thread sarifThreadFlow
	for _, step := range path {
		line := sarifPhysical{run.artifact(step.Pos.Filename), sarifRegion{StartLine: step.Pos.Line}}
		thread.Steps = append(thread.Steps, sarifStep{sarifLocation{Physical: line, Message: message(step.Text)}})
	}
	return sarifCodeFlow{[]sarifThreadFlow{thread}}
}

func (run Run) fix(fix finding.Fix) sarifFix {
	edits := slices.Clone(fix.Edits)
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return finding.ComparePositions(a.Start, b.Start) })
	var changes []sarifChange
	for _, e := range edits {
		place := run.physical(e.Span)
		if len(changes) == 0 || changes[len(changes)-1].Artifact != place.Artifact {
			changes = append(changes, sarifChange{Artifact: place.Artifact})
		}
		last := &changes[len(changes)-1]
		last.Replacements = append(last.Replacements, sarifReplacement{place.Region, sarifText{e.New}})
	}
	return sarifFix{message(fix.Message), changes}
}

func (run Run) artifact(filename string) sarifArtifact {
	uri := url.URL{Path: filepath.ToSlash(Relative(run.Root, filename))}
	return sarifArtifact{uri.String(), "%SRCROOT%"}
}

func (run Run) physical(s finding.Span) sarifPhysical {
	return sarifPhysical{
		run.artifact(s.Start.Filename),
		sarifRegion{s.Start.Line, column(s, s.Start), s.End.Line, column(s, s.End)},
	}
}

// column returns the column of pos in UTF-16 code units, as editors count.
func column(s finding.Span, pos token.Position) int {
	if s.Source == nil {
		return pos.Column
	}
	before, _ := s.Line(pos)
	return len(utf16.Encode([]rune(before))) + 1
}

// In a SARIF message, {0} is a placeholder and [text](target) a link.
var escapeSARIF = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func message(text string) sarifText { return sarifText{escapeSARIF.Replace(text)} }
