package known

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/retry"
)

var (
	harmlessWords = strings.Fields("login signin search query completions generatecontent embeddings")

	// These tell as much only at the end of a segment: /list-members adds one.
	harmlessEndings = strings.Fields("token list get info lookup describe poll check validate verify ping heartbeat auth authenticate refresh")

	anyCallWords = strings.Fields("graphql rpc jsonrpc")
	uploadWords  = strings.Fields("upload uploads chunk")
	slotWords    = strings.Fields("chunk partnumber uploadid")
	costlyWords  = strings.Fields("charge charges payment payments order orders refund refunds transfer transfers send")
	healthWords  = strings.Fields("health healthz healthcheck ready readyz livez ping status")

	apiVersion = regexp.MustCompile(`^v\d+$`)
)

// HarmlessURL reports whether the URL shows that a POST to it creates nothing:
// its last constant segment has a word such as "search", or it has one of more
// anywhere. Only whole words match, so "/research" is not harmless.
func HarmlessURL(url retry.URL, more []string) bool {
	last := lastSegment(url)
	return hasPhrase(last, harmlessWords) || len(last) > 0 && slices.Contains(harmlessEndings, last[len(last)-1]) ||
		hasPhrase(words(url.Host()+url.Path()+"?"+url.Query()), more)
}

// DoubtfulURL reports whether the URL suggests, short of showing, that a repeated
// POST does no harm: it carries any call at all, it fills a slot of an upload,
// or it goes to a companion process on the same machine.
func DoubtfulURL(url retry.URL) bool {
	path := words(url.Path())
	return hasPhrase(path, anyCallWords) || hasPhrase(path, uploadWords) || hasPhrase(words(url.Query()), slotWords) || LocalURL(url)
}

// CostlyURL reports whether the path of the URL ends in a word for money or
// messages, so that a POST which is applied twice costs somebody.
func CostlyURL(url retry.URL) bool {
	last := lastSegment(url)
	return len(last) > 0 && slices.Contains(costlyWords, last[len(last)-1])
}

// LocalURL reports whether a URL is on the same machine.
func LocalURL(url retry.URL) bool {
	return hasAnyPrefix(url.Host(), []string{"localhost", "127.0.0.1", "0.0.0.0", "[::1]"}) || url.Host() == "unix"
}

// HealthURL reports whether a URL is visibly there to say that a server is up.
func HealthURL(url retry.URL) bool {
	last := lastSegment(url)
	return len(last) == 1 && slices.Contains(healthWords, last[0]) && !strings.HasSuffix(url.Path(), retry.Ellipsis)
}

// lastSegment returns the words of the last segment of the path that has any
// besides a version.
func lastSegment(url retry.URL) []string {
	for _, segment := range slices.Backward(strings.Split(url.Path(), "/")) {
		if found := slices.DeleteFunc(words(segment), apiVersion.MatchString); len(found) > 0 {
			return found
		}
	}
	return nil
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

// words splits at punctuation and at the humps of camelCase, and folds.
func words(s string) []string {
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
func foldName(name string) string { return strings.Join(words(name), "") }
