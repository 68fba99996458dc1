package inventory

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/retry"
)

// A retryAfter says what a site makes of the server's advice. The higher, the worse.
type retryAfter uint8

const (
	noAdvice retryAfter = iota // neither 429 nor 503 goes round
	adviceObeyed
	adviceUnknown
	adviceIgnored
	adviceMisread
)

func (r retryAfter) String() string {
	return [...]string{"n/a", "obeyed", "unknown", "ignored", "misread"}[r]
}

// retryAfterOf judges by 429, and by 503 only where no 429 goes round: a site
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
			worst = max(worst, requestKeyUse(r, moreKeys))
		}
	}
	return worst
}

func requestKeyUse(r retry.Request, moreKeys []string) keyUse {
	isKey := func(f retry.Field) bool { return known.IdempotencyKey(f.Name, f.Header, moreKeys) }
	protects := func(f retry.Field) bool { return isKey(f) && !f.Fresh || f.Header && known.Precondition(f.Name) }
	switch {
	case r.Method != "" && r.Method != http.MethodPost && r.Method != http.MethodPatch:
		return noKeyNeeded
	case slices.ContainsFunc(r.Fields, protects):
		return keyed
	case r.Idempotent:
		return declaredIdempotent
	case slices.ContainsFunc(r.Fields, isKey):
		return keyChanges
	case r.OpenHeaders || r.Method == "":
		return keyUnknown
	}
	return keyMissing
}
