package inventory

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
)

// mostShown is how many different waits are written out before an ellipsis.
const mostShown = 5

// waitsText gives the site's own waits: "1s, 2s, 4s, +0-1s".
func (b *behavior) waitsText() string {
	var waits []wait
	for _, g := range b.gaps {
		waits = append(waits, g.own)
	}
	hasFinal := b.final.own != wait{} && b.attempts.certainty == exact
	all := slices.Clone(waits)
	if hasFinal {
		all = append(all, b.final.own)
	}
	switch {
	case len(all) == 0 && b.rest == unseen:
		return "unknown"
	case !slices.ContainsFunc(all, func(w wait) bool { return w != wait{} }):
		return "none"
	}

	text, jitter := jitterStyle(all)
	words := b.series(waits, text)
	if slices.ContainsFunc(waits, func(w wait) bool { return w.most.certainty == unknown }) {
		switch b.growth {
		case retry.Exponential:
			words = append(words, "exponential")
		case retry.Polynomial:
			words = append(words, "growing")
		}
	}
	switch {
	case !hasFinal:
	case b.final.own.most.certainty != exact && slices.Contains(waits, b.final.own):
		words = append(words, "also after the last")
	default:
		words = append(words, text(b.final.own)+" after the last")
	}
	if jitter != "" {
		words = append(words, jitter)
	}
	return strings.Join(words, ", ")
}

// series words the waits between attempts, with runs of equal ones folded.
func (b *behavior) series(waits []wait, text func(wait) string) []string {
	type run struct {
		wait
		n int
	}
	var runs []run
	for _, w := range waits {
		if len(runs) == 0 || runs[len(runs)-1].wait != w {
			runs = append(runs, run{wait: w})
		}
		runs[len(runs)-1].n++
	}
	if b.rest == repeated && b.attempts.certainty == exact {
		runs[len(runs)-1].n += b.attempts.value - 1 - len(waits)
	}

	var words []string
	for i, r := range runs {
		word := text(r.wait)
		switch last := i == len(runs)-1; {
		case r.most.certainty != exact:
			// The name may stand for a different length each time.
		case last && b.rest == repeated && b.attempts.certainty != exact:
			word += " each"
		case r.n > 1:
			word += fmt.Sprintf(" x%d", r.n)
		}
		words = append(words, word)
	}
	switch {
	case b.rest == unseen && len(runs) > 0 && runs[len(runs)-1].most.certainty == exact:
		return append(words[:min(len(words), mostShown-1)], "…")
	case len(words) > mostShown:
		return slices.Replace(words, mostShown-2, len(words)-1, "…")
	}
	return words
}

// jitterStyle finds jitter that all the known waits share, so that it can be
// said once. It returns that, and the way to write a wait without it.
func jitterStyle(waits []wait) (text func(wait) string, jitter string) {
	if slices.ContainsFunc(waits, func(w wait) bool { return w.random }) {
		return rangeText, "jittered"
	}
	if slices.ContainsFunc(waits, func(w wait) bool { return w.most.certainty != exact || w.least == 0 }) {
		return rangeText, ""
	}
	shared := func(text func(wait) string) string {
		first := text(waits[0])
		if slices.ContainsFunc(waits, func(w wait) bool { return !w.jittered() || text(w) != first }) {
			return ""
		}
		return first
	}
	least := func(w wait) string { return evidence.Duration(w.least) }
	if s := shared(func(w wait) string { return "+0-" + evidence.Duration(w.most.value-w.least) }); s != "" {
		return least, s
	}

	// Proportional jitter lies either above the author's wait or around it;
	// the reading with the rounder first wait is taken for theirs.
	middle := func(w wait) string { return evidence.Duration(w.least + (w.most.value-w.least)/2) }
	percent := func(prefix string, part, whole time.Duration) string {
		return fmt.Sprintf("%s%g%%", prefix, math.Round(100*float64(part)/float64(whole)))
	}
	above := shared(func(w wait) string { return percent("+0-", w.most.value-w.least, w.least) })
	around := shared(func(w wait) string {
		half := (w.most.value - w.least) / 2
		return percent("±", half, w.least+half)
	})
	switch {
	case around != "" && (above == "" || digits(middle(waits[0])) < digits(least(waits[0]))):
		return middle, around
	case above != "":
		return least, above
	}
	return rangeText, ""
}

// digits counts the significant digits of a formatted duration.
func digits(text string) int {
	return len(strings.Trim(strings.ReplaceAll(text, ".", ""), "0hmµns"))
}

func rangeText(w wait) string {
	switch {
	case w.most.certainty != exact || w.least == w.most.value:
		return durationText(w.most)
	case w.least == 0:
		return "0-" + evidence.Duration(w.most.value)
	}
	return evidence.Duration(w.least) + "-" + evidence.Duration(w.most.value)
}
