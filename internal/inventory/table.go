package inventory

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A row is a line of the table, before its cells are wrapped.
type row [5]string

var header = row{"OPERATION", "RETRIES ON", "ATTEMPTS", "WAITS", "MAX WAIT"}

const (
	indent = "  "
	gutter = "  "
)

// writeTable prints each site as a heading, a row for each policy, and notes.
// Only the summary, and a word such as a long position, may run over width.
func (inv *inventory) writeTable(w io.Writer, width int) error {
	var out strings.Builder
	paragraph := func(first, text string) {
		for i, line := range wrap(printable(text), width-len(first+indent), false) {
			if i > 0 {
				line = indent + line
			}
			out.WriteString(first + line + "\n")
		}
	}

	all := []row{header}
	for _, e := range inv.entries {
		all = append(all, e.rows()...)
	}
	widths := columnWidths(all, width-len(indent))
	if len(all) > 1 {
		writeRow(&out, header, widths)
	}
	for _, e := range inv.entries {
		paragraph("", fmt.Sprintf("%s:%d %s (%s)", e.position.file, e.position.line, e.function, e.formText()))
		for _, r := range e.rows() {
			writeRow(&out, r, widths)
		}
		for _, note := range inv.notes(e) {
			paragraph(indent, note)
		}
		out.WriteString("\n")
	}
	if inv.quota != nil {
		limit, safe := quotaText(*inv.quota)
		paragraph("", limit)
		paragraph("", safe)
	}
	out.WriteString(inv.summary() + "\n")
	_, err := io.WriteString(w, out.String())
	return err
}

func (e *entry) rows() []row {
	var rows []row
	previous := ""
	for _, p := range e.policies {
		operations := strings.Join(p.operations, ", ")
		r := row{operations, p.failuresText(), countText(p.attempts), p.waitsText(), durationText(p.maxWait())}
		if operations == previous {
			r[0] = ""
		}
		previous = operations
		for i := range r {
			r[i] = printable(r[i])
		}
		rows = append(rows, r)
	}
	return rows
}

// notes says what the columns leave out.
func (inv *inventory) notes(e *entry) []string {
	var notes, facts []string
	if e.unjudged != "" {
		notes = append(notes, "not judged: "+e.unjudged)
	}
	if p := e.deepest(); p != nil {
		chain := []string{e.function}
		for _, n := range p.nested {
			if where := n.where(); where != "" {
				chain = append(chain, n.name+" ("+where+")")
			} else {
				chain = append(chain, n.name)
			}
		}
		notes = append(notes, "nested: "+p.productText()+", "+strings.Join(chain, " > "))
	}
	if e.retryAfter != noAdvice {
		facts = append(facts, "Retry-After: "+e.retryAfter.String())
	}
	if e.key != noKeyNeeded {
		facts = append(facts, "key: "+e.key.String())
	}
	if len(e.findings) > 0 {
		facts = append(facts, "findings: "+strings.Join(e.rules(), ", "))
	}
	if len(facts) > 0 {
		notes = append(notes, strings.Join(facts, "; "))
	}
	switch inv.verdict(e) {
	case exceeds:
		notes = append(notes, "! exceeds the quota")
	case mayExceed:
		notes = append(notes, "! may exceed the quota, depending on the jitter")
	case undecided:
		notes = append(notes, "quota: unknown")
	}
	return notes
}

// columnWidths narrows the widest column until the rows fit, or the headers would not.
func columnWidths(rows []row, width int) []int {
	widths := make([]int, len(header))
	for _, r := range rows {
		for i, cell := range r {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	excess := len(gutter)*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0 && slices.Max(widths) > len("RETRIES ON"); excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func writeRow(out *strings.Builder, r row, widths []int) {
	var cells [len(r)][]string
	height := 0
	for i, cell := range r {
		cells[i] = wrap(cell, widths[i], true)
		height = max(height, len(cells[i]))
	}
	for y := range height {
		line := indent
		for i, cell := range cells {
			text := ""
			if y < len(cell) {
				text = cell[y]
			}
			line += fmt.Sprintf("%-*s%s", widths[i], text, gutter)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

// wrap breaks text into lines at spaces. A word longer than a line is broken
// too if split is set, after a slash or a dot where it has one.
func wrap(text string, width int, split bool) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && utf8.RuneCountInString(line+" "+word) <= width {
			line += " " + word
			continue
		}
		if line != "" {
			lines = append(lines, line)
		}
		for split && utf8.RuneCountInString(word) > width {
			head := string([]rune(word)[:width])
			if i := strings.LastIndexAny(head, "/."); i > 0 {
				head = head[:i+1]
			}
			lines, word = append(lines, head), word[len(head):]
		}
		line = word
	}
	return append(lines, line)
}

// printable escapes what a terminal would act on, since URLs and file names
// come from the code under analysis.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
