// Package finding holds diagnostics in a form that outlives their package's
// syntax, for the standalone command to sort, filter, print and fix.
package finding

import (
	"bytes"
	"cmp"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/report"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/steps"
)

// A Finding is one diagnostic of one rule.
type Finding struct {
	Span
	Rule, Message string
	Severity      settings.Severity

	PackageID string // "p", or "p [p.test]"
	Package   string // the import path
	Func      string // the enclosing declaration: "Dial", "Client.Do", or a variable

	// Site is the start of the retry site in which it stands, as shown. It is
	// zero outside any.
	Site token.Position

	// Steps are those of the path on which the fault shows, if it rests on one.
	Steps []steps.Step

	Related []Note
	Fixes   []Fix // alternatives, best first
}

// HasFix reports whether a fix is suggested.
func (f Finding) HasFix() bool { return len(f.Fixes) > 0 }

// A Note is another place that bears on a finding.
type Note struct {
	Span
	Message string
}

// A Fix is edits that are made together or not at all.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces a span, which may be empty.
type Edit struct {
	Span
	New string
}

// A Span is a stretch of a file.
type Span struct {
	// Start and End are in the file that was read. Shown and ShownEnd are
	// where its //line directives put them, as the compiler would show them.
	Start, End      token.Position
	Shown, ShownEnd token.Position

	// Source is the whole file, if it belongs to the finding's package.
	Source []byte
}

// BOM is the byte order mark that a Go file may begin with.
const BOM = "\uFEFF"

// Line returns the line of source that holds pos, which is Start or End, cut
// at pos. It leaves out the line ending and a byte order mark.
func (s Span) Line(pos token.Position) (before, after string) {
	if s.Source == nil {
		return "", ""
	}
	head, tail := s.Source[:pos.Offset], s.Source[pos.Offset:]
	head = bytes.TrimPrefix(head[bytes.LastIndexByte(head, '\n')+1:], []byte(BOM))
	tail, _, _ = bytes.Cut(tail, []byte("\n"))
	return string(head), string(bytes.TrimSuffix(tail, []byte("\r")))
}

// In returns the findings of a package, sorted.
func In(pkg *load.Package) []Finding { return FaultsIn(pkg).Findings(pkg) }

// Faults holds what each rule found in a package, before it is grouped.
type Faults map[string][]report.Fault

// FaultsIn returns the faults of a package. An analyzer that groups nothing
// has one for each of its diagnostics.
func FaultsIn(pkg *load.Package) Faults {
	all := make(Faults)
	for _, d := range pkg.Diagnostics {
		all[d.Analyzer.Name] = append(all[d.Analyzer.Name], report.Fault{Diagnostic: d.Diagnostic})
	}
	for analyzer, result := range pkg.Results {
		if result, ok := result.(report.Result); ok && len(result.Faults) > 0 {
			all[analyzer.Name] = result.Faults
		}
	}
	return all
}

// Findings groups the faults of a package as its rules would, and sorts them.
func (all Faults) Findings(pkg *load.Package) (findings []Finding) {
	decls, source := DeclarationsOf(pkg.Files...), steps.NewSource(pkg.DirOf)
	for rule, faults := range all {
		for _, d := range report.Group(faults) {
			f := Finding{
				Span:      SpanOf(pkg, d.Pos, d.End),
				Rule:      rule,
				Severity:  settings.Severity(d.Category),
				Message:   d.Message,
				PackageID: pkg.ID,
				Package:   pkg.Types.Path(),
				Func:      decls.At(d.Pos),
				Site:      pkg.Fset.Position(siteAt(pkg, d.Pos)),
			}
			if d.Site != nil && d.Path != nil {
				f.Steps = source.Of(d.Site, d.Path)
			}
			for _, r := range d.Related {
				f.Related = append(f.Related, Note{SpanOf(pkg, r.Pos, r.End), r.Message})
			}
			for _, fix := range d.SuggestedFixes {
				f.Fixes = append(f.Fixes, convertFix(pkg, fix))
			}
			findings = append(findings, f)
		}
	}
	Sort(findings)
	return findings
}

// siteAt returns the start of the innermost site that holds pos, if there is one.
func siteAt(pkg *load.Package, pos token.Pos) (start token.Pos) {
	for _, s := range pkg.Sites.Sites {
		if s.Pos <= pos && pos < s.End {
			start = max(start, s.Pos)
		}
	}
	return start
}

// Sort orders findings by their place as it is shown, then by rule.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			ComparePositions(a.Shown, b.Shown),
			ComparePositions(a.Start, b.Start),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message),
		)
	})
}

// ComparePositions orders positions by file, line and column.
func ComparePositions(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

func convertFix(pkg *load.Package, fix analysis.SuggestedFix) Fix {
	converted := Fix{Message: fix.Message}
	for _, e := range fix.TextEdits {
		converted.Edits = append(converted.Edits, Edit{SpanOf(pkg, e.Pos, e.End), string(e.NewText)})
	}
	return converted
}

// SpanOf returns the span from pos to end, which may be zero.
func SpanOf(pkg *load.Package, pos, end token.Pos) Span {
	end = cmp.Or(end, pos)
	s := Span{
		Start:    pkg.Fset.PositionFor(pos, false),
		End:      pkg.Fset.PositionFor(end, false),
		Shown:    pkg.Fset.Position(pos),
		ShownEnd: pkg.Fset.Position(end),
	}
	s.Source = pkg.Source[s.Start.Filename]
	return s
}
