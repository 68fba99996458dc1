package known

import (
	"slices"
	"strings"
)

// An SDK is a client library that retries by itself, and is too large to run.
type SDK struct {
	Name string
	Path string // it and the packages below it

	// Attempts includes the first. Zero means that only the context ends them.
	Attempts int

	// It retries these statuses, and with Network the errors of the transport.
	// A status that is a multiple of 100 and negative stands for its hundred.
	Network  bool
	Statuses []int

	// Obeys means that it waits as long as a rate limit advises.
	Obeys bool

	// Options are the functions and fields, by their last names, that change its retries.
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
	Attempts                       // n attempts
	Retries                        // n+1 attempts
	RetriesOrZero                  // the same, but 0 keeps the default and less switches off
	AttemptsOrZero                 // n attempts, but 0 keeps the default
)

// any5xx stands for all server errors in SDK.Statuses.
const any5xx = -500

// SDKOf returns the SDK that a package is part of, or nil.
func SDKOf(path string) *SDK {
	for i := range sdks {
		if rest, ok := strings.CutPrefix(path, sdks[i].Path); ok && (rest == "" || rest[0] == '/') {
			return &sdks[i]
		}
	}
	return nil
}

// Repeats reports whether the SDK retries a status, or for 0 an error of the transport.
func (s *SDK) Repeats(status int) bool {
	if status == 0 {
		return s.Network
	}
	return slices.Contains(s.Statuses, status) || slices.Contains(s.Statuses, -status/100*100)
}

// Option returns the option that a function or a field is, by its full name.
func (s *SDK) Option(name string) (Option, bool) {
	if rest, ok := strings.CutPrefix(name, s.Path); ok {
		for _, o := range s.Options {
			if strings.HasSuffix(rest, "."+o.Name) {
				return o, true
			}
		}
	}
	return Option{}, false
}

// AttemptsWith returns the attempts when an option is given n, or 0 if that does not tell.
func (s *SDK) AttemptsWith(o Option, n int) int {
	switch {
	case o.Counts == Unknowable:
		return 0
	case n == 0 && (o.Counts == RetriesOrZero || o.Counts == AttemptsOrZero):
		return s.Attempts
	case o.Counts == Attempts, o.Counts == AttemptsOrZero:
		return max(n, 1)
	}
	return max(n, 0) + 1
}

var sdks = []SDK{
	{
		Name: "openai-go", Path: "github.com/openai/openai-go", Attempts: 3, Network: true, Statuses: []int{408, 409, 429, any5xx}, Obeys: true,
		Options: []Option{{"WithMaxRetries", Retries}}, Off: "option.WithMaxRetries(0)",
	},
}
