package evidence

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// Retries says what the path does: "retries GET /prices after status 503".
func Retries(p *retry.Path) string {
	return fmt.Sprintf("retries %s after %s", Operation(p), Failure(p.Failure))
}

// Operation names what the path repeats: "GET /prices", "a GET request".
func Operation(p *retry.Path) string {
	switch name := p.Op.Name; {
	case name == "HTTP request":
		return "an " + name
	case strings.HasSuffix(name, " request"):
		return "a " + name
	case p.Op.Callback:
		return "the callback " + name
	}
	return cmp.Or(p.Op.Name, "the call")
}

// Request names a request by as much as is visible of it: "POST …/orders".
func Request(r retry.Request) string {
	if url := visibleURL(r); url != "" && r.Method != "" {
		return r.Method + " " + url
	}
	return SomeRequest(r)
}

// SomeRequest names a request as one of several: "a POST to …/orders".
func SomeRequest(r retry.Request) string {
	name := "a " + cmp.Or(r.Method, "request")
	if url := visibleURL(r); url != "" {
		name += " to " + url
	}
	return name
}

func visibleURL(r retry.Request) string {
	url := strings.TrimPrefix(r.URL.String(), "…://")
	if strings.Trim(url, "…/") == "" {
		return ""
	}
	return url
}

// Failure names a failure: "status 503", "a timeout".
func Failure(f retry.Failure) string {
	switch {
	case f.Narrowed && !f.Named:
		return "a particular error" // the status is only an example
	case f.Status != 0:
		return fmt.Sprintf("status %d", f.Status)
	case f.Code != "":
		return "code " + f.Code
	case f.Class == trace.Timeout:
		return "a timeout"
	case f.Class == trace.Unsent:
		return "a failed dial"
	case f.Class == trace.Broken:
		return "a broken connection"
	}
	return "an error"
}

// Schedule lists the path's first waits: "1s, 2s, 4s, 8s, …". It is empty if
// their lengths are unknown.
func Schedule(p *retry.Path) string {
	most := 4
	if p.Attempts.N == 0 && p.Attempts.Setting != "" {
		most = 2 // the count is out of sight, and may allow no more
	}
	var lengths []string
	for _, gap := range p.Schedule.Gaps[:min(most, len(p.Schedule.Gaps))] {
		total := own(gap).Total()
		if !total.Known {
			return ""
		}
		lengths = append(lengths, Span(total))
	}
	if len(lengths) > 0 && (len(p.Schedule.Gaps) > most || !p.Schedule.Complete) {
		lengths = append(lengths, "…")
	}
	return strings.Join(lengths, ", ")
}

// Ending says how a bound ends a path: "gives up after 5 attempts".
func Ending(p *retry.Path, b retry.Bound) string {
	switch {
	case b.Kind == retry.Counted && p.Attempts.N > 0:
		return fmt.Sprintf("gives up after %d attempts", p.Attempts.N)
	case b.Kind == retry.Counted && p.Attempts.Setting != "":
		return "gives up at a count that depends on " + p.Attempts.Setting
	case b.Kind == retry.Counted:
		return "gives up when a number that grows reaches its limit"
	case b.Kind == retry.Deadline && b.Limit.Known:
		return "gives up after " + Span(b.Limit)
	case b.Kind == retry.Deadline:
		return "gives up at a deadline"
	case b.Kind == retry.Cancellation:
		return "gives up if it is cancelled"
	}
	return "may give up, for a reason that is out of sight"
}

// At names a place for the end of a sentence: " at dial.go:12". It is empty inside a library.
func At(place retry.Place) string {
	if place.Line == 0 {
		return ""
	}
	return " at " + place.String()
}

// Span writes a known length of time: "2s", or with jitter "2s to 3s".
func Span(s retry.Span) string {
	least, most := Duration(s.Min), Duration(s.Max)
	if least == most {
		return least
	}
	return least + " to " + most
}

// Duration writes d as people do: "2m", "1.69s", "63 years".
func Duration(d time.Duration) string {
	const day, year = 24 * time.Hour, 365 * 24 * time.Hour
	switch size := d.Abs(); {
	case size >= 2*year:
		return fmt.Sprintf("%d years", d/year)
	case size >= 2*day:
		return fmt.Sprintf("%d days", d/day)
	case size >= time.Second:
		d = d.Round(10 * time.Millisecond)
	case size >= time.Millisecond:
		d = d.Round(100 * time.Microsecond)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// List joins words as a sentence does: "400, 401 or 403".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
