package inventory

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A row is a line of a table, before its cells are wrapped.
type row []string

var (
	siteHeader  = row{"OPERATION", "RETRIES ON", "ATTEMPTS", "WAITS", "MAX WAIT"}
	routeHeader = row{"OPERATION", "TOTAL ATTEMPTS", "KEY", "SITE"}
)

const (
	indent = "  "
	gutter = "  "
)

// A block is a part of a table: a site with its policies, or a destination with its routes.
type block struct {
	heading string
	rows    []row
	notes   []string
}

// writeTable prints the sites, and then the destinations. Only the summary, and
// a word such as a long position, may run over width.
func (inv *inventory) writeTable(w io.Writer, width int) error {
	var out strings.Builder
	writeBlocks(&out, siteHeader, each(inv.entries, inv.siteBlock), width)
	if len(inv.targets) > 0 {
		out.WriteString("By destination:\n\n")
		writeBlocks(&out, routeHeader, each(inv.targets, (*target).block), width)
	}
	if inv.quota != nil {
		limit, safe := quotaText(*inv.quota)
		writeParagraph(&out, "", limit, width)
		writeParagraph(&out, "", safe, width)
	}
	out.WriteString(inv.summary() + "\n")
	_, err := io.WriteString(w, out.String())
	return err
}

func writeBlocks(out *strings.Builder, header row, blocks []block, width int) {
	all := []row{header}
	for _, b := range blocks {
		all = append(all, b.rows...)
	}
	widths := columnWidths(all, width-len(indent))
	if len(all) > 1 {
		writeRow(out, header, widths)
	}
	for _, b := range blocks {
		writeParagraph(out, "", b.heading, width)
		for _, r := range b.rows {
			writeRow(out, r, widths)
		}
		for _, note := range b.notes {
			writeParagraph(out, indent, note, width)
		}
		out.WriteString("\n")
	}
}

func writeParagraph(out *strings.Builder, margin, text string, width int) {
	for i, line := range wrap(printable(text), width-len(margin+indent), false) {
		if i > 0 {
			line = indent + line
		}
		out.WriteString(margin + line + "\n")
	}
}

func (inv *inventory) siteBlock(e *entry) block {
	return block{e.position.lineText() + " " + withDetails(e.function, e.formText()), e.rows(), inv.notes(e)}
}

func (t *target) block() block {
	b := block{heading: t.text(), notes: []string{"worst: " + t.worst().sentence()}}
	for _, r := range t.routes {
		cells := row{r.operation, r.totalText(), r.key.String(), r.from.position.lineText() + " " + r.from.function}
		b.rows = append(b.rows, each(cells, printable))
	}
	if worst := t.worst(); len(worst.nested) > 0 {
		b.notes = append(b.notes, "nested: "+worst.from.chainText(&worst.behavior))
	}
	return b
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
		rows = append(rows, each(r, printable))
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
		notes = append(notes, "nested: "+e.chainText(&p.behavior))
	}
	if text := e.limitsText(); text != "" {
		facts = append(facts, "limit: "+text)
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

// columnWidths narrows the widest column until the rows fit, or none can be narrower
// than its header and its words. One outsize word spoils only its own line.
func columnWidths(rows []row, width int) []int {
	const outsize = 32
	widths, least := make([]int, len(rows[0])), each(rows[0], utf8.RuneCountInString)
	for _, r := range rows {
		for i, cell := range r {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
			for _, piece := range wrap(cell, 0, true) {
				least[i] = max(least[i], min(utf8.RuneCountInString(piece), outsize))
			}
		}
	}
	excess := len(gutter)*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, w := range widths {
			if w > least[i] && (widest < 0 || w > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func writeRow(out *strings.Builder, r row, widths []int) {
	cells := make([][]string, len(r))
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

// wrap breaks text into lines at spaces. If split is set, a word longer than a
// line is broken too, but only between its pieces.
func wrap(text string, width int, split bool) []string {
	var lines []string
	line := ""
	add := func(space, piece string) {
		switch {
		case line == "":
			line = piece
		case utf8.RuneCountInString(line+space+piece) <= width:
			line += space + piece
		default:
			lines, line = append(lines, line), piece
		}
	}
	for word := range strings.FieldsSeq(text) {
		parts := []string{word}
		if split && utf8.RuneCountInString(word) > width {
			parts = pieces(word)
		}
		add(" ", parts[0])
		for _, piece := range parts[1:] {
			add("", piece)
		}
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
