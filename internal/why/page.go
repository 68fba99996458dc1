package why

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retrylint/retrylint/internal/output"
)

// A page is blocks of text with blank lines between them.
type page struct {
	dir  string
	text strings.Builder
}

// A row is a line of a table: a position or a rule, and what there is to say of it.
type row struct{ label, text string }

func (p *page) String() string { return p.text.String() }

func (p *page) place(pos token.Position) string {
	pos.Column = 0
	return output.Position(p.dir, pos)
}

func (p *page) paragraph(lines ...string) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	for _, line := range lines {
		p.text.WriteString(output.Printable(line) + "\n")
	}
}

func (p *page) heading(place, text string) { p.paragraph(place + ": " + text) }

// table writes each distinct row under a title, or nothing if there are none.
func (p *page) table(title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	width := 0
	for _, r := range rows {
		width = max(width, utf8.RuneCountInString(r.label))
	}
	lines := []string{title}
	for i, r := range rows {
		if r.label == "" || !slices.Contains(rows[:i], r) {
			lines = append(lines, fmt.Sprintf("  %-*s  %s", width, r.label, r.text))
		}
	}
	p.paragraph(lines...)
}

// A grouping collects values under their keys, and keeps the order in which the keys came.
type grouping[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

func (g *grouping[K, V]) add(key K, values ...V) {
	if g.values == nil {
		g.values = make(map[K][]V)
	}
	if _, ok := g.values[key]; !ok {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], values...)
}
