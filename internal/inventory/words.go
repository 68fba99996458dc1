package inventory

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/inventory/quota"
	"github.com/retrylint/retrylint/internal/output"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// This file words the values that the table and the page both show.

func countText(n count) string {
	if n.certainty == exact {
		return strconv.Itoa(n.value)
	}
	return n.reason()
}

func durationText(d duration) string {
	if d.certainty == exact {
		return evidence.Duration(d.value)
	}
	return d.reason()
}

// reason says what stands in place of a number.
func (a amount[T]) reason() string {
	switch a.certainty {
	case byServer:
		return cmp.Or(a.dependsOn, "server's advice")
	case byDeadline:
		if a.deadline > 0 {
			return "until " + evidence.Duration(a.deadline)
		}
		if a.dependsOn != "" {
			return "until a deadline set by " + a.dependsOn
		}
		return "until a deadline"
	case byCancellation:
		return "until cancelled"
	case unbounded:
		return "unbounded"
	}
	if a.dependsOn != "" {
		return "depends on " + a.dependsOn
	}
	return "unknown"
}

// factorText words a count within a formula, where a setting's name can stand for it.
func factorText(n count) string {
	if n.certainty == unknown && n.dependsOn != "" {
		return n.dependsOn
	}
	return countText(n)
}

// limitsText gives the values of the setting behind the site's attempts: "MaxRetries = 5".
func (e *entry) limitsText() string {
	var texts []string
	for _, p := range e.policies {
		if text := e.limit.text(p.attempts); text != "" {
			texts = appendNew(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

// withDetails puts the details that are not empty in parentheses.
func withDetails(text string, details ...string) string {
	if details = slices.DeleteFunc(details, func(d string) bool { return d == "" }); len(details) == 0 {
		return text
	}
	return text + " (" + strings.Join(details, ", ") + ")"
}

// decimal formats a positive number to two places, or to two digits if it is small.
func decimal(x float64) string {
	places := max(2, 1-int(math.Floor(math.Log10(x))))
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', places, 64), "0"), ".")
}

// failuresText lists what is retried: "errors", "429", "5xx".
func failuresText(failures []retry.Failure) []string {
	words := []string{}
	var statuses []retry.Failure
	for _, f := range failures {
		if f.Status == 0 {
			words = appendNew(words, cmp.Or(f.Code, classText(f)))
		} else {
			statuses = append(statuses, f)
		}
	}
	slices.Sort(words)
	if slices.Contains(words, "errors") {
		words = []string{"errors"} // which takes in the rest
	}

	// The statuses that were tried stand for their class where a broad test
	// lets its first member through. 429 is always worth a mention.
	broad := func(class int) bool {
		return slices.ContainsFunc(statuses, func(f retry.Failure) bool { return f.Status == class*100 && !f.Named })
	}
	slices.SortFunc(statuses, func(a, b retry.Failure) int { return cmp.Compare(a.Status, b.Status) })
	for _, f := range statuses {
		if class := f.Status / 100; broad(class) && f.Status != 429 {
			words = appendNew(words, fmt.Sprintf("%dxx", class))
		} else {
			words = appendNew(words, strconv.Itoa(f.Status))
		}
	}
	return words
}

func classText(f retry.Failure) string {
	switch f.Class {
	case trace.Transient:
		return "transient errors"
	case trace.Timeout:
		return "timeouts"
	case trace.Unsent:
		return "dial errors"
	case trace.Broken:
		return "broken connections"
	case trace.Conflict:
		return "conflicts"
	case trace.NotYet:
		return "not ready"
	case trace.Stale:
		return "stale state"
	case trace.Interrupted:
		return "interrupts"
	case trace.Stopped:
		return "cancellation"
	}
	if f.Class != trace.AnyError || f.Narrowed || f.Delegated {
		return "some errors"
	}
	return "errors"
}

func (p *policy) failuresText() string {
	text := strings.Join(failuresText(p.failures), ", ")
	if p.corrective {
		text += " (corrective)"
	}
	return text
}

// formText says how the site is written: "for loop", "avast/retry-go/v4".
func (e *entry) formText() string {
	words := []string{e.form.String()}
	switch {
	case e.library != "":
		words[0] = strings.TrimPrefix(e.library, "github.com/")
	case e.helper != "":
		words[0] = "through " + e.helper
	case e.form == trace.ForLoop:
		words[0] = "for loop"
	}
	switch e.kind {
	case retry.Loop:
		words = append(words, "repeats on success")
	case retry.Poll:
		words = append(words, "poll")
	case retry.Paging:
		words = append(words, "paging")
	}
	if e.unjudged == "" && !e.remote() {
		words = append(words, "local")
	}
	if len(e.wiredAt) > 0 {
		lines := each(e.wiredAt, position.lineText)
		words = append(words, "as set up at "+evidence.List(lines, "and"))
	}
	return strings.Join(words, ", ")
}

// productText multiplies out the nested attempts: "4 x 5 = 20 attempts".
func (b *behavior) productText() string {
	factors := []string{factorText(b.attempts)}
	for _, n := range b.nested {
		factors = append(factors, factorText(n.attempts))
	}
	text := strings.Join(factors, " x ")
	if seen := b.seenAttempts(); seen.certainty == exact {
		text += " = " + countText(seen)
	}
	if b.opaque {
		return text + " attempts or more"
	}
	return text + " attempts"
}

// chainText gives the product with the sites that make it.
func (e *entry) chainText(b *behavior) string {
	chain := []string{withDetails(e.function, e.limit.text(b.attempts))}
	for _, n := range b.nested {
		chain = append(chain, withDetails(n.name, n.where(), n.limit().text(n.attempts)))
	}
	return b.productText() + ", " + strings.Join(chain, " > ")
}

// totalText words the attempts that one call of the site makes in all.
func (r *route) totalText() string {
	total := r.seenAttempts()
	if r.opaque && total.certainty == exact {
		return countText(total) + " or more"
	}
	return countText(total)
}

// sentence says what a route does to its destination.
func (r *route) sentence() string {
	total := r.seenAttempts()
	times := total.reason()
	switch total.certainty {
	case exact:
		times = r.totalText() + " times"
	case unknown:
		times = "a number of times that " + strings.Replace(times, "unknown", "is unknown", 1)
	case unbounded:
		times = "without end"
	}
	verb := "try"
	if r.isRequest {
		verb = "send"
	}
	key := map[keyUse]string{keyed: " with one key", keyMissing: " with no key", keyChanges: " with a new key each time"}[r.key]
	return fmt.Sprintf("one call of %s can %s %s %s%s", r.from.function, verb, r.operation, times, key)
}

func (d destination) text() string {
	if d.kind == unnamed {
		return "unknown destination " + d.name
	}
	return withDetails(d.name, d.kind.String())
}

func (p position) lineText() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

// pieces splits a word where a line may break: a path after its slashes, and a
// qualified name after its dots.
func pieces(word string) []string {
	if strings.Contains(word, "/") {
		return pathPieces.FindAllString(word, -1)
	}
	if strings.Contains(word, ".go:") {
		return []string{word}
	}
	return strings.SplitAfter(word, ".")
}

// pathPieces keeps a leading slash with the element that follows it.
var pathPieces = regexp.MustCompile(`/*[^/]+/*|/+`)

// where locates a nested site as well as is known. It is empty in a library.
func (n *nestedSite) where() string {
	switch {
	case n.listed != nil:
		return n.listed.position.lineText()
	case n.line != 0:
		return fmt.Sprintf("%s:%d", n.file, n.line)
	}
	return ""
}

// summary is the inventory in one line.
func (inv *inventory) summary() string {
	if len(inv.entries) == 0 {
		return "no retry sites"
	}
	var parts []string
	tally := func(what string, is func(*entry) bool) {
		n := 0
		for _, e := range inv.entries {
			if is(e) {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	tally("with findings", func(e *entry) bool { return len(e.findings) > 0 })
	tally("unbounded", func(e *entry) bool { return e.attempts().certainty == unbounded })
	tally("nested", func(e *entry) bool { return e.deepest() != nil })
	tally("over the quota", func(e *entry) bool { return inv.verdict(e) == exceeds })
	tally("possibly over it", func(e *entry) bool { return inv.verdict(e) == mayExceed })
	tally("local", func(e *entry) bool { return e.unjudged == "" && !e.remote() })
	tally("not judged", func(e *entry) bool { return e.unjudged != "" })
	return output.Count(len(inv.entries), "retry site") + ": " + cmp.Or(strings.Join(parts, ", "), "no findings")
}

// quotaText gives the quota in one sentence and the safe rate in another.
func quotaText(q quota.Quota) (limit, safe string) {
	rate := func(r quota.Rate) string {
		text := decimal(r.Requests) + "/" + r.Unit()
		if r.Per != time.Minute {
			text += " (" + decimal(r.In(time.Minute)) + "/min)"
		}
		return text
	}
	seconds := 1 / q.Safe().In(time.Second)
	interval := decimal(seconds) + "s"
	if seconds < time.Duration(math.MaxInt64).Seconds() {
		interval = evidence.Duration(time.Duration(seconds * float64(time.Second)))
	}
	return fmt.Sprintf("quota %s, burst %d, %s", rate(q.Rate), q.Burst, output.Count(q.Clients, "client")),
		fmt.Sprintf("safe rate per client, with a %g%% margin: %s, or one request every %s", quota.Margin*100, rate(q.Safe()), interval)
}
