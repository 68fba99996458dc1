package known

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The names below are folded. Besides them, any name that holds "idempoten"
// is a key: Idempotency-Key, X-Payout-Idempotency, idempotent_token.
var (
	keyHeaders = []string{
		"paypalrequestid",
		"repeatabilityrequestid", // OASIS, Azure
		"xamznclienttoken",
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

	preconditions = []string{"ifmatch", "contentrange"}

	harmlessWords = []string{"token", "login", "signin", "search", "query", "completions", "generatecontent", "embeddings"}

	// These tell as much only at the end of a path: /list/members adds one.
	harmlessEndings = []string{
		"list", "get", "info", "lookup", "describe", "poll", "check", "validate", "verify",
		"ping", "heartbeat", "auth", "authenticate", "refresh",
	}
)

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

// Precondition reports whether the header makes a repeated request harmless
// even if its value changes between attempts.
func Precondition(header string) bool { return slices.Contains(preconditions, foldName(header)) }

// HarmlessURL reports whether the URL shows that a POST to it creates nothing:
// its path has a word such as "search", or it has one of more anywhere.
// Only whole words match, so "/research" is not harmless.
func HarmlessURL(url string, more []string) bool {
	words := slices.DeleteFunc(urlWords(urlPath(url)), apiVersion.MatchString)
	ending := len(words) > 0 && !strings.HasSuffix(urlPath(url), "…") && slices.Contains(harmlessEndings, words[len(words)-1])
	return ending || hasPhrase(words, harmlessWords) || hasPhrase(urlWords(url), more)
}

var apiVersion = regexp.MustCompile(`^v\d+$`)

// DoubtfulURL reports whether the URL suggests, short of showing, that a repeated
// POST does no harm: it computes, it fills a slot of an upload, it carries any
// call at all, or it goes to a companion process on the same machine.
func DoubtfulURL(url string) bool {
	_, host, _ := strings.Cut(url, "://")
	_, query, _ := strings.Cut(url, "?")
	return hasPhrase(urlWords(urlPath(url)), doubtfulWords) || hasPhrase(urlWords(query), slotWords) || CreatesNothing(path.Base(urlPath(url))) ||
		slices.ContainsFunc([]string{"localhost", "127.0.0.1", "unix/"}, func(local string) bool { return strings.HasPrefix(host, local) })
}

var (
	slotWords     = strings.Fields("chunk partnumber uploadid")
	doubtfulWords = strings.Fields("analyze convert translate classify rerank ocr parse graphql rpc jsonrpc version health oauth oauth2 config upload uploads chunk")
)

// HealthURL reports whether a URL is visibly there to say that a server is up.
func HealthURL(url string) bool {
	_, last := path.Split(urlPath(url))
	return slices.Contains([]string{"health", "healthz", "healthcheck", "ready", "readyz", "livez", "ping", "status"}, strings.TrimLeft(last, "…_"))
}

// urlPath drops the host, which says nothing of one endpoint, and the query,
// where "token" is a credential.
func urlPath(url string) string {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, ok := strings.Cut(url, "://"); ok {
		_, url, _ = strings.Cut(rest, "/")
	}
	return url
}

// hasPhrase reports whether a run of adjacent words spells one of the phrases.
func hasPhrase(words, phrases []string) bool {
	for _, phrase := range phrases {
		phrase = foldName(phrase)
		for start := range words {
			rest, ok := phrase, true
			for i := start; ok && i < len(words); i++ {
				if rest, ok = strings.CutPrefix(rest, words[i]); ok && rest == "" {
					return true
				}
			}
		}
	}
	return false
}

// urlWords splits at punctuation and at the humps of camelCase, and folds.
func urlWords(s string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range s {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// foldName keeps the letters and digits, in lower case.
func foldName(name string) string { return strings.Join(urlWords(name), "") }
