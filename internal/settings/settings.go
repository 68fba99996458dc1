// Package settings holds what users can set, in any driver.
package settings

// Settings adjust the rules. The zero value is the defaults.
type Settings struct {
	// Strict adds the strict rules, and the strict parts of the others.
	Strict bool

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
