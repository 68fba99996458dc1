package steps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/evidence"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
)

// A Failure is one way in which an operation was made to fail.
type Failure struct {
	Status     int // 0 for an error
	Conditions []trace.Condition
	Cancelled  bool
}

// FailureOf returns the failure that a path follows.
func FailureOf(p *retry.Path) Failure {
	f := Failure{Conditions: p.Trial.Conditions, Cancelled: p.Cancelled}
	if len(p.Trial.Statuses) > 0 {
		f.Status = p.Failure.Status
	}
	return f
}

// FailuresOf returns the failures that an outcome stands for.
func FailuresOf(o trace.Outcome) (failures []Failure) {
	if len(o.Statuses) == 0 {
		return []Failure{{Conditions: o.Conditions}}
	}
	for _, status := range o.Statuses {
		failures = append(failures, Failure{Status: status, Conditions: o.Conditions})
	}
	return failures
}

// Failures names some failures as alternatives: "an error or status 429, 500 or 503".
func Failures(failures ...Failure) string {
	var names []string
	statuses := make(map[string][]int) // by what else is known of them
	for _, f := range failures {
		if f.Status != 0 {
			statuses[f.detail()] = append(statuses[f.detail()], f.Status)
		}
	}
	for _, f := range failures {
		name := "an error"
		if f.Status != 0 {
			name = "status " + numbers(statuses[f.detail()])
		}
		if name += f.detail(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 1 {
		return names[0]
	}
	return strings.Join(names[:len(names)-1], ", ") + ", or " + names[len(names)-1]
}

func numbers(statuses []int) string {
	var words []string
	for _, status := range slices.Compact(slices.Sorted(slices.Values(statuses))) {
		words = append(words, strconv.Itoa(status))
	}
	return evidence.List(words, "or")
}

// detail says what sets a failure apart from others with its status.
func (f Failure) detail() (text string) {
	var met []string
	for _, c := range f.Conditions {
		met = append(met, describe(c))
	}
	if len(met) > 0 {
		text = " (" + strings.Join(met, ", ") + ")"
	}
	if f.Cancelled {
		text += " once the context has ended"
	}
	return text
}

func describe(c trace.Condition) string {
	switch {
	case c.GRPC != "":
		return "code " + c.GRPC
	case c.Coded:
		return fmt.Sprintf("code %d", c.Code)
	case c.Label != "" && !strings.Contains(c.Label, " "): // several words are no name, but parts of the test
		return retry.Redact(c.Label)
	}
	at := c.At.InProject()
	return fmt.Sprintf("as tested at %s:%d", at.File, at.Line)
}
