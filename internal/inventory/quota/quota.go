// Package quota does the arithmetic of a server's rate limit: what each client
// may safely send, and whether a series of retries fits.
package quota

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Margin is the share of a quota that the safe rate leaves unused.
const Margin = 0.2

// A Rate is a number of requests in a period.
type Rate struct {
	Requests float64
	Per      time.Duration // a second, a minute or an hour
}

var rateSyntax = regexp.MustCompile(`^(\d{1,12}(?:\.\d{1,6})?)\s*(?:(?:/|per\s)\s*([a-z]+)|(rp[smh]|qp[smh]))$`)

// ParseRate reads a rate such as "120/min", "5 per second" or "10rps".
func ParseRate(text string) (Rate, error) {
	parts := rateSyntax.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Rate{}, fmt.Errorf("want a number of requests and a unit, as in 10/s, 120/min or 1000/h")
	}
	requests, err := strconv.ParseFloat(parts[1], 64)
	if err != nil || requests == 0 {
		return Rate{}, fmt.Errorf("the number of requests must be above zero")
	}
	switch unit := parts[2] + parts[3]; unit {
	case "s", "sec", "secs", "second", "seconds", "rps", "qps":
		return Rate{requests, time.Second}, nil
	case "m", "min", "mins", "minute", "minutes", "rpm", "qpm":
		return Rate{requests, time.Minute}, nil
	case "h", "hr", "hrs", "hour", "hours", "rph", "qph":
		return Rate{requests, time.Hour}, nil
	default:
		return Rate{}, fmt.Errorf("unknown unit %q; use /s, /min or /h", unit)
	}
}

// In returns the number of requests in a period.
func (r Rate) In(period time.Duration) float64 {
	return r.Requests * period.Seconds() / r.Per.Seconds()
}

// Unit returns "s", "min" or "h".
func (r Rate) Unit() string {
	switch r.Per {
	case time.Second:
		return "s"
	case time.Minute:
		return "min"
	default:
		return "h"
	}
}

// A Quota is a token bucket that clients share.
type Quota struct {
	Rate    Rate
	Clients int
	Burst   int
}

// Safe returns the rate at which each client keeps within the margin.
func (q Quota) Safe() Rate {
	return Rate{q.Rate.Requests * (1 - Margin) / float64(q.Clients), q.Rate.Per}
}
