// Package output prints findings for people, for scripts and for CI systems.
package output

import (
	"bufio"
	"bytes"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/finding"
)

// A Style says how [Text] and [BySite] show findings.
type Style struct {
	Dir string // paths are relative to it

	// Context is the number of lines to show around a finding's own.
	// If it is negative, a finding is one line, with no source and no notes.
	Context int

	Color bool
}

// The parameters of ANSI graphics codes.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	yellow = "33"
)

func (s Style) paint(code, text string) string {
	if !s.Color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Text prints each finding as "file:line:col: message (rule)".
func Text(w io.Writer, findings []finding.Finding, style Style) error {
	out := bufio.NewWriter(w)
	for _, f := range findings {
		fmt.Fprintf(out, "%s %s %s\n",
			style.paint(bold, Position(style.Dir, f.Shown)+":"), Printable(f.Message), style.paint(yellow, "("+f.Rule+")"))
		if style.Context < 0 {
			continue
		}
		style.quote(out, f.Span)
		style.relate(out, f.Related)
	}
	return out.Flush()
}

func (s Style) relate(w io.Writer, notes []finding.Note) {
	for _, note := range notes {
		fmt.Fprintf(w, "\t%s: %s\n", Position(s.Dir, note.Shown), Printable(note.Message))
	}
}

// quote prints the lines around the start of a span, and points at it.
func (s Style) quote(w io.Writer, span finding.Span) {
	if span.Source == nil {
		return
	}
	// Walk back from the span, as a long file may have many findings.
	number, start := span.Start.Line, span.Start.Offset
	for ; number > 0 && span.Start.Line-number <= s.Context; number-- {
		start = bytes.LastIndexByte(span.Source[:start], '\n')
	}
	for line := range bytes.Lines(bytes.TrimPrefix(span.Source[start+1:], []byte(finding.BOM))) {
		if number++; number-s.Context > span.Start.Line {
			return
		}
		fmt.Fprintf(w, "%s %s\n", s.paint(faint, fmt.Sprintf("%5d |", number)), Printable(strings.TrimRight(string(line), "\r\n")))
		if number == span.Start.Line {
			before, _ := span.Line(span.Start)
			fmt.Fprintf(w, "%s %s%s\n", s.paint(faint, "      |"), strings.Map(blank, before), s.paint(yellow, "^"))
		}
	}
}

func blank(r rune) rune {
	if r == '\t' {
		return r
	}
	return ' '
}

// Printable keeps text from the user's code from driving the terminal or
// starting a line of its own.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Position returns "file:line:col", with a path relative to dir.
func Position(dir string, pos token.Position) string {
	pos.Filename = Printable(Relative(dir, pos.Filename))
	return pos.String()
}

// Relative returns the path from dir, if there is one.
func Relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel
	}
	return path
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
