package known

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/retry"
)

// The names below are folded. Besides them, any name that holds "idempoten"
// is a key: Idempotency-Key, X-Payout-Idempotency, idempotent_token.
var (
	keyHeaders = []string{
		"opcretrytoken", // Oracle Cloud
		"paypalrequestid",
		"repeatabilityrequestid", // OASIS, Azure
		"svixid",
		"upstashdeduplicationid",
		"xamznclienttoken",
		"xgithubdelivery",
		"xlineretrykey",
		"xuniquetransactionid",
	}

	// A webhook's receiver drops repeats by a header that ends like this.
	webhookKeys = []string{"eventid", "deliveryid", "webhookid"}

	// A request id is a key in the body alone. As a header it serves tracing.
	keyFields = []string{
		"clientrequesttoken", "clienttoken", // AWS
		"dedupkey", "deduplicationid", "messagededuplicationid",
		"clientmessageid", "clientmsgid", "messageid", "msgid",
		"clientrequestid", "requestid", "reqid",
		"uniquetoken", // Shopify
	}

	preconditions = []string{"ifmatch", "contentrange", "uploadoffset"}
)

// A Protection is what keeps a repeated request from taking effect twice.
type Protection uint8

const (
	Harmless   Protection = iota // its method is neither POST nor PATCH
	Keyed                        // one key, or a precondition, goes with all attempts
	Declared                     // it is marked //retrylint:idempotent
	MaybeKeyed                   // its method or some of its headers are out of sight
	Unkeyed
	EmptyKey
	FreshKey // each attempt has a key of its own
)

// ProtectionOf judges a request, and returns the key that is at fault, if one is.
// The names in more count as keys too.
func ProtectionOf(r retry.Request, more []string) (Protection, retry.Field) {
	if r.Method != "" && !Creates(r.Method) {
		return Harmless, retry.Field{}
	}
	worst, faulty := Unkeyed, retry.Field{}
	for _, f := range r.Fields {
		switch {
		case isPrecondition(f), f.Drawn && !f.Fresh && !f.Header:
			return Keyed, retry.Field{}
		case !IdempotencyKey(f.Name, f.Header, more):
		case f.Fresh && worst < FreshKey:
			worst, faulty = FreshKey, f
		case f.Constant && f.Value == "" && worst < EmptyKey:
			worst, faulty = EmptyKey, f
		case !f.Fresh && !(f.Constant && f.Value == ""):
			return Keyed, retry.Field{}
		}
	}
	switch {
	case r.Idempotent:
		return Declared, retry.Field{}
	case r.AnyMethod:
		// Unknown headers may hold a key, but not for all who use a RoundTripper.
	case r.Method == "", r.OpenHeaders && worst != FreshKey:
		return MaybeKeyed, retry.Field{}
	}
	return worst, faulty
}

// Creates reports whether repeating a request of this method may repeat its effect.
func Creates(method string) bool { return method == http.MethodPost || method == http.MethodPatch }

// IdempotencyKey reports whether a header, or else a body field or parameter,
// of this name lets a server recognise a repeated request. The names in more
// count as well. Letter case, '-' and '_' make no difference.
func IdempotencyKey(name string, header bool, more []string) bool {
	names := keyFields
	if header {
		names = keyHeaders
	}
	name = foldName(name)
	namesEvent := header && slices.ContainsFunc(webhookKeys, func(end string) bool { return strings.HasSuffix(name, end) })
	return strings.Contains(name, "idempoten") || namesEvent || slices.Contains(names, name) ||
		slices.ContainsFunc(more, func(key string) bool { return foldName(key) == name })
}

// isPrecondition reports whether a header makes a repeated request harmless
// even if its value changes between attempts.
func isPrecondition(f retry.Field) bool {
	name := foldName(f.Name)
	return f.Header && (slices.Contains(preconditions, name) || name == "ifnonematch" && f.Value == "*")
}
