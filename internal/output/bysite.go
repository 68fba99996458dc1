package output

import (
	"bufio"
	"cmp"
	"fmt"
	"go/token"
	"io"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/settings"
)

// severities are in the order in which a person wants to hear of them.
var severities = []settings.Severity{settings.Error, settings.Warning}

// BySite prints sorted findings for a person to read: those of one site
// together, errors first, with their source lines.
func BySite(w io.Writer, findings []finding.Finding, style Style) error {
	style.Context = max(style.Context, 0)
	out := bufio.NewWriter(w)
	for _, group := range groupBySite(findings) {
		fmt.Fprintln(out, style.paint(bold, style.heading(group[0])))
		var notes []finding.Note
		for i, f := range group {
			fmt.Fprintf(out, "%s: %s %s %s\n", Position(style.Dir, f.Shown),
				style.paint(colorOf(f), string(f.Severity)+":"), Printable(f.Message), style.paint(faint, "("+f.Rule+")"))
			notes = append(notes, f.Related...)
			if i+1 < len(group) && group[i+1].Start == f.Start {
				continue // one quotation serves both
			}
			style.quote(out, f.Span)
			style.relate(out, notes)
			notes = nil
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}

// groupBySite puts errors first, both within a group and by their groups. A
// finding outside any site is a group by itself.
func groupBySite(findings []finding.Finding) (groups [][]finding.Finding) {
	index := make(map[token.Position]int)
	for _, f := range findings {
		site := cmp.Or(f.Site, f.Shown)
		if _, ok := index[site]; !ok {
			index[site] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[site]] = append(groups[index[site]], f)
	}
	for _, group := range groups {
		slices.SortStableFunc(group, errorsFirst)
	}
	slices.SortStableFunc(groups, func(a, b []finding.Finding) int { return errorsFirst(a[0], b[0]) })
	return groups
}

func errorsFirst(a, b finding.Finding) int {
	return cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity))
}

// heading names the site of a finding, or else its function or its file.
func (s Style) heading(f finding.Finding) string {
	heading := Printable(Relative(s.Dir, f.Shown.Filename))
	if f.Site.IsValid() {
		heading = "the retry at " + Position(s.Dir, token.Position{Filename: f.Site.Filename, Line: f.Site.Line})
	}
	if f.Func != "" {
		heading = f.Func + ", " + heading
	}
	return heading
}

func colorOf(f finding.Finding) string {
	if f.Severity == settings.Error {
		return red
	}
	return yellow
}

// Summary counts some findings, and says what to do next.
func Summary(findings []finding.Finding) string {
	bySeverity, fixable := make(map[settings.Severity]int), 0
	for _, f := range findings {
		bySeverity[f.Severity]++
		if len(f.Fixes) > 0 {
			fixable++
		}
	}
	var counts []string
	for _, severity := range severities {
		if n := bySeverity[severity]; n > 0 {
			counts = append(counts, Count(n, string(severity)))
		}
	}
	summary := strings.Join(counts, " and ")
	if fixable > 0 {
		summary += fmt.Sprintf("; -fix can mend %d", fixable)
	}
	return summary + "; retrylint why FILE:LINE shows the evidence"
}
