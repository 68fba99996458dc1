package known

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// An SDK is a client library that is too large to run, with the retries that it
// makes by itself.
//
// Its functions and fields go by their names within the module: "Client.Do",
// "option.WithMaxRetries".
type SDK struct {
	Name  string
	Path  string // it and the packages below it, without a major version
	Since int    // the first major version that the row is true of

	// Calls are the starts of the names that the row is about, if it is not about
	// all. Except are parts of the names that it is not about.
	Calls, Except []string

	// Attempts includes the first. Zero means that only the context ends them.
	Attempts int

	// Services have other Attempts, by the name of their package.
	Services map[string]int

	// It retries these statuses, and with Network the errors of the transport.
	// A status that is a multiple of 100 and negative stands for its hundred.
	Network  bool
	Statuses []int

	// Predicates tell an error's status. A field or a method that yields the number
	// needs no entry, as any number that comes with a failure is followed.
	Predicates map[string]int

	// Obeys means that it waits as long as a rate limit advises.
	Obeys bool

	// Options change its retries. The first whose name ends another is that one's.
	Options []Option

	// Off tells users how to switch its retries off.
	Off string
}

// An Option is a function or a field of an SDK that changes its retries.
type Option struct {
	Name   string
	Counts Counting
}

// A Counting is the way in which an option's number gives the attempts.
type Counting uint8

const (
	Unknowable     Counting = iota // it replaces the policy
	Disables                       // one attempt, unless it is given false
	Retries                        // n+1 attempts
	RetriesOrZero                  // the same, but 0 keeps the default and less switches off
	RetriesOrLess                  // the same, but less than 0 keeps the default
	AttemptsOrZero                 // n attempts, but 0 keeps the default
)

// any5xx stands for all server errors in SDK.Statuses.
const any5xx = -500

// SDKOf returns the SDK that a package is part of, or nil.
func SDKOf(path string) *SDK {
	for i := range sdks {
		if _, major, ok := sdks[i].within(path); ok && major >= sdks[i].Since {
			return &sdks[i]
		}
	}
	return nil
}

// within splits a path or a full name into what follows the module's path, and
// the major version.
func (s *SDK) within(full string) (name string, major int, ok bool) {
	rest, ok := strings.CutPrefix(full, s.Path)
	if !ok || rest != "" && rest[0] != '/' && rest[0] != '.' {
		return "", 0, false
	}
	if version, ok := strings.CutPrefix(rest, "/v"); ok {
		after := strings.TrimLeft(version, "0123456789")
		if n, err := strconv.Atoi(version[:len(version)-len(after)]); err == nil {
			rest, major = after, n
		}
	}
	return strings.TrimLeft(rest, "/."), major, true
}

// Declares reports whether a function, a type or a field is the SDK's.
func (s *SDK) Declares(full string) bool {
	_, _, ok := s.within(full)
	return ok
}

// Covers reports whether the row tells how a function retries.
func (s *SDK) Covers(full string) bool {
	name, _, _ := s.within(full)
	if slices.ContainsFunc(s.Except, func(part string) bool { return strings.Contains(name, part) }) {
		return false
	}
	return s.Calls == nil || hasAnyPrefix(name, s.Calls)
}

// DefaultAttempts returns the attempts of a call into one of the SDK's packages.
func (s *SDK) DefaultAttempts(path string) int {
	for element := range strings.SplitSeq(path, "/") {
		if n, ok := s.Services[element]; ok {
			return n
		}
	}
	return s.Attempts
}

// Repeats reports whether the SDK retries a status, or for 0 an error of the transport.
func (s *SDK) Repeats(status int) bool {
	if status == 0 {
		return s.Network
	}
	return slices.Contains(s.Statuses, status) || slices.Contains(s.Statuses, -(status/100*100))
}

// RepeatsOutage reports whether the SDK retries the errors of a server that is down.
func (s *SDK) RepeatsOutage() bool { return s.Network || s.Repeats(http.StatusInternalServerError) }

// Option returns the option that a function or a field is, by its full name.
func (s *SDK) Option(full string) (Option, bool) {
	if name, _, ok := s.within(full); ok {
		for _, o := range s.Options {
			if strings.HasSuffix("."+name, "."+o.Name) {
				return o, true
			}
		}
	}
	return Option{}, false
}

// Attempts returns the attempts when the option is given n, with 1 for true. It is 0
// if that does not tell, and keeps if the default stays.
func (o Option) Attempts(n int) (attempts int, keeps bool) {
	switch o.Counts {
	case Disables:
		return 1, n == 0
	case Retries:
		return max(n, 0) + 1, false
	case RetriesOrZero:
		return max(n, 0) + 1, n == 0
	case RetriesOrLess:
		return n + 1, n < 0
	case AttemptsOrZero:
		return max(n, 0), n == 0
	}
	return 0, false
}
