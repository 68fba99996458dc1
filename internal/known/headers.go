package known

import "strings"

// An AdviceUnit is the way in which a header says when to come back.
type AdviceUnit uint8

const (
	SecondsOrDate AdviceUnit = iota // Retry-After itself
	Seconds
	Milliseconds
	Reset        // a time or a duration, depending on the vendor
	DurationText // such as "6m0s"
)

// AdviceHeader reports whether a response header tells when to come back.
func AdviceHeader(name string) (AdviceUnit, bool) {
	name = strings.ToLower(name)
	if name == "retry-after" {
		return SecondsOrDate, true
	}
	name = Joined(name)
	limit := strings.Contains(name, "limit") || strings.Contains(name, "quota")
	switch {
	case strings.HasSuffix(name, "retryafterms"):
		return Milliseconds, true
	case strings.HasSuffix(name, "resetrequests"), strings.HasSuffix(name, "resettokens"):
		return DurationText, true
	case strings.HasSuffix(name, "resetafter"):
		return Seconds, true
	case name == "ratelimit", strings.Contains(name, "retryafter"), strings.HasSuffix(name, "retryin"),
		limit && (strings.Contains(name, "reset") || strings.Contains(name, "retry")):
		return Reset, true
	}
	return 0, false
}

// TellsRemaining reports whether a response header counts what is left of a quota.
func TellsRemaining(name string) bool {
	name = Joined(strings.ToLower(name))
	return strings.Contains(name, "limit") && strings.HasSuffix(name, "remaining")
}

// DefersStatus reports whether a method only notes the status of a reply, so
// that headers which are set after it are still sent.
func DefersStatus(name string) bool {
	method, ok := strings.CutPrefix(name, "github.com/gin-gonic/gin.")
	return ok && (method == "Context.Status" || method == "ResponseWriter.WriteHeader")
}
