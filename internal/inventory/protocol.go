package inventory

import (
	"net/http"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A retryAfter says what a site makes of the server's advice. The higher, the worse.
type retryAfter uint8

const (
	noAdvice retryAfter = iota // neither 429 nor 503 is retried
	adviceObeyed
	adviceUnknown
	adviceIgnored
	adviceMisread
)

func (r retryAfter) String() string {
	return [...]string{"n/a", "obeyed", "unknown", "ignored", "misread"}[r]
}

// retryAfterOf judges by 429, and by 503 only where no 429 is retried: a site
// that obeys a rate limit need not also look for advice in every 5xx.
func retryAfterOf(paths []*retry.Path) retryAfter {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		worst := noAdvice
		for _, p := range paths {
			if p.Failure.Status == status {
				worst = max(worst, adviceOf(p.Advice.Use))
			}
		}
		if worst != noAdvice {
			return worst
		}
	}
	return noAdvice
}

func adviceOf(use retry.AdviceUse) retryAfter {
	switch use {
	case retry.Obeyed, retry.DateBacksOff:
		return adviceObeyed
	case retry.HandedOn:
		return adviceUnknown
	case retry.Unread, retry.Dropped:
		return adviceIgnored
	}
	return adviceMisread
}

// A keyUse says whether a site's requests have an idempotency key. The higher, the worse.
type keyUse uint8

const (
	noKeyNeeded keyUse = iota // no request is known that may be a POST or a PATCH
	keyed
	declaredIdempotent
	keyUnknown
	keyMissing
	keyChanges
)

func (k keyUse) String() string {
	return [...]string{"n/a", "yes", "declared", "unknown", "no", "changes"}[k]
}

func keyUseOf(paths []*retry.Path, moreKeys []string) keyUse {
	worst := noKeyNeeded
	for _, p := range paths {
		for _, r := range p.Op.Requests {
			protection, _ := known.ProtectionOf(r, moreKeys)
			worst = max(worst, keyUses[protection])
		}
	}
	return worst
}

var keyUses = map[known.Protection]keyUse{
	known.Harmless: noKeyNeeded, known.Keyed: keyed, known.Declared: declaredIdempotent, known.MaybeKeyed: keyUnknown,
	known.Unkeyed: keyMissing, known.EmptyKey: keyMissing, known.FreshKey: keyChanges,
}
