// Package settings holds what users can set, in any driver.
package settings

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const defaultMaxAttempts = 10

// Settings adjust the rules. The zero value is the defaults.
type Settings struct {
	// Strict adds the strict rules, and the strict parts of the others.
	Strict bool

	// Severity is the least that a finding must have to be reported: "error"
	// or "warning". Empty means "warning".
	Severity Severity

	// IdempotencyKeys are more headers and body fields that count as a key.
	IdempotencyKeys []string

	// HarmlessURLs are more parts of a URL that show that a POST to it
	// creates nothing.
	HarmlessURLs []string

	// MaxAttempts is the highest constant count that Strict accepts.
	// Zero means 10.
	MaxAttempts int

	// Tests and Generated ask for findings in those files too.
	Tests, Generated bool
}

// AttemptLimit returns MaxAttempts, or its default.
func (s *Settings) AttemptLimit() int { return cmp.Or(s.MaxAttempts, defaultMaxAttempts) }

// Register defines a flag for each setting.
func (s *Settings) Register(flags *flag.FlagSet) {
	flags.BoolVar(&s.Strict, "strict", s.Strict, "add the strict rules, and the strict parts of the others")
	flags.Func("severity", "report findings of this `level` and above: error or warning (default warning)", func(value string) error {
		s.Severity = Severity(value)
		return s.Severity.validate()
	})
	flags.Var((*list)(&s.IdempotencyKeys), "idempotency-keys", "comma-separated `names` of more headers and body fields that count as an idempotency key")
	flags.Var((*list)(&s.HarmlessURLs), "harmless-urls", "comma-separated `words` in a URL which show that a POST to it creates nothing")
	flags.IntVar(&s.MaxAttempts, "max-attempts", s.MaxAttempts, fmt.Sprintf("the highest constant `count` of attempts that -strict accepts (default %d)", defaultMaxAttempts))
	flags.BoolVar(&s.Tests, "test", s.Tests, "report findings in test files too")
	flags.BoolVar(&s.Generated, "generated", s.Generated, "report findings in generated files too")
}

// Validate returns an error that names each setting which makes no sense.
func (s *Settings) Validate() error {
	var errs []error
	if err := cmp.Or(s.Severity, Warning).validate(); err != nil {
		errs = append(errs, fmt.Errorf("severity is %q; %w", s.Severity, err))
	}
	if s.MaxAttempts < 0 {
		errs = append(errs, fmt.Errorf("max-attempts is %d; it must be positive", s.MaxAttempts))
	}
	for _, key := range s.IdempotencyKeys {
		if !hasWord(key) || strings.ContainsAny(key, " \t,:") {
			errs = append(errs, fmt.Errorf("idempotency-keys: %q is not the name of a header or field", key))
		}
	}
	for _, url := range s.HarmlessURLs {
		if !hasWord(url) {
			errs = append(errs, fmt.Errorf("harmless-urls: %q holds no word to look for", url))
		}
	}
	return errors.Join(errs...)
}

func hasWord(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// A list is a comma-separated flag. Repeating the flag adds to it.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(value string) error {
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(*l, item) {
			*l = append(*l, item)
		}
	}
	return nil
}
