// Package directive reads the comments that begin with //retrylint:.
package directive

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const prefix = "retrylint:"

// Rules are the names that an ignore directive may list.
var Rules = []string{
	"backoffmath", "bare429", "constantbackoff", "ctxsleep", "drainedbody",
	"immediateretry", "lastwait", "leakedresponse", "lostfailure", "nestedretry",
	"nilresponse", "nojitter", "nonidempotent", "permanentretry", "repeatedsuccess",
	"retryafter", "silentretry", "spentcontext", "unboundedretry",
}

// A verb tells what a directive asks for.
type verb string

const (
	ignore        verb = "ignore"
	fileIgnore    verb = "file-ignore"
	packageIgnore verb = "package-ignore"
	idempotent    verb = "idempotent"
)

func (v verb) ignores() bool { return v == ignore || v == fileIgnore || v == packageIgnore }

// errNoDirective is what parse makes of an ordinary comment.
var errNoDirective = errors.New("not a directive")

// parse reads one comment, its markers included.
func parse(comment string) (_ verb, rules []string, _ error) {
	text, exact := strings.CutPrefix(comment, "//"+prefix)
	if !exact {
		return "", nil, nearMiss(comment)
	}
	// A further comment on the line, such as //nolint, is no reason.
	if i := strings.Index(text, " //"); i >= 0 {
		text = text[:i]
	}

	word, rest := cutWord(text)
	switch v := verb(word); {
	case v.ignores():
		rules, err := parseIgnore(v, rest)
		return v, rules, err
	case v == idempotent:
		if !isReason(rest) {
			return idempotent, nil, errors.New("idempotent directive has no reason; add why the request is safe to repeat")
		}
		return idempotent, nil, nil
	}
	return "", nil, fmt.Errorf("unknown directive %q; write //retrylint:ignore, file-ignore, package-ignore or idempotent", word)
}

func parseIgnore(v verb, text string) ([]string, error) {
	list, reason := cutWord(text)
	if list == "" {
		return nil, fmt.Errorf("ignore directive names no rule; write //retrylint:%s RULE reason", v)
	}
	rules := strings.Split(list, ",")
	for i, rule := range rules {
		switch {
		case rule == "":
			return nil, errors.New("ignore directive has a stray comma; separate rules by a comma and no space")
		case !slices.Contains(Rules, rule):
			return nil, fmt.Errorf("ignore directive names the unknown rule %q; the rules are %s", rule, strings.Join(Rules, ", "))
		case slices.Contains(rules[:i], rule):
			return nil, fmt.Errorf("ignore directive names %s twice; remove one", rule)
		}
	}
	if !isReason(reason) {
		return nil, errors.New("ignore directive has no reason; add why the finding does not apply")
	}
	return rules, nil
}

// nearMiss tells a comment that was meant as a directive from prose.
func nearMiss(comment string) error {
	text := strings.TrimPrefix(strings.TrimPrefix(comment, "/*"), "//")
	text, ok := strings.CutPrefix(strings.TrimLeft(text, " "), prefix)
	if word, _ := cutWord(text); ok && (verb(word).ignores() || verb(word) == idempotent) {
		return fmt.Errorf("this comment has no effect; a directive begins with exactly //retrylint:%s", word)
	}
	return errNoDirective
}

func cutWord(s string) (word, rest string) {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

func isReason(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
