package classify_test

import (
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

func kindsOf(bounds []retry.Bound) (kinds []retry.BoundKind) {
	for _, b := range bounds {
		kinds = append(kinds, b.Kind)
	}
	return kinds
}

func TestBounds(t *testing.T) {
	type kinds = []retry.BoundKind
	for name, test := range map[string]struct {
		run  *trace.Trace
		want kinds
	}{
		"no test":                    {repeats(), nil},
		"a count":                    {until(undecided(loopLine, trace.Limit, origin.Counter)), kinds{retry.Counted}},
		"the clock":                  {until(undecided(testLine, trace.Limit, origin.Clock)), kinds{retry.Deadline}},
		"a context":                  {until(undecided(testLine, trace.Done, origin.Cancel)), kinds{retry.Cancellation}},
		"a stop flag":                {until(undecided(testLine, trace.Test, origin.Shared)), kinds{retry.Cancellation}},
		"code out of sight":          {until(undecided(testLine, trace.Test, origin.Unseen)), kinds{retry.Undecided}},
		"a setting, which stays put": {until(undecided(testLine, trace.Test, origin.Setting)), nil},
		"a count that ends nothing":  {repeats(bothWays(undecided(testLine, trace.Limit, origin.Counter))), nil},
		"a context that is ignored":  {repeats(bothWays(undecided(testLine, trace.Done, origin.Cancel))), nil},
		"a run that ends by itself":  {ending(repeats()), kinds{retry.Counted}},
	} {
		if got := kindsOf(onlyPath(t, retrying(trial(test.run))).Bounds); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

// An error that leaves may be what the others come to.
func TestBoundByAnotherError(t *testing.T) {
	type kinds = []retry.BoundKind
	var (
		cancellable = &trace.Value{Shape: trace.Done, From: origin.Cancel}
		expiring    = &trace.Value{Shape: trace.Done, From: origin.Cancel | origin.Clock}
		background  = &trace.Value{Shape: trace.Nil}
		cancelled   = trace.Condition{Class: trace.Stopped, Context: true}
	)
	for name, test := range map[string]struct {
		context *trace.Value
		leaves  trace.Condition
		want    kinds
	}{
		"cancellation":              {cancellable, cancelled, kinds{retry.Cancellation}},
		"the context's deadline":    {expiring, trace.Condition{Class: trace.Timeout, Context: true}, kinds{retry.Deadline}},
		"a context that never ends": {background, cancelled, nil},
		"an unrelated error":        {cancellable, trace.Condition{Class: trace.Particular}, nil},
	} {
		plain, last := trial(repeats()), meeting(trial(leaves()), test.leaves)
		last.Parent = plain
		site := with(retrying(plain, last), func(op *trace.Operation) { op.Context = test.context })
		if got := kindsOf(onlyPath(t, site).Bounds); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestAttempts(t *testing.T) {
	count := undecided(loopLine, trace.Limit, origin.Counter)

	// approaching has a count that is so far from its limit in each round.
	approaching := func(distances ...float64) *trace.Trial {
		var gaps []events
		for _, d := range distances {
			test := count
			test.Value = trace.Value{Shape: trace.Limit, Known: true, Distance: &trace.Value{Known: true, Min: d, Max: d}}
			gaps = append(gaps, events{test})
		}
		return &trace.Trial{Real: rounds(gaps...), Free: until(count)}
	}
	limitedBy := func(name string, from origin.Set) *trace.Trial {
		test := undecided(loopLine, trace.Limit, origin.Counter|origin.Setting|from)
		test.Value.Name = name
		return trial(until(test))
	}
	skippable := ending(repeats())
	skippable.Exits = append(skippable.Exits, trace.Exit{After: 0})

	for name, test := range map[string]struct {
		site *trace.Site
		want retry.Count
	}{
		"followed to its end":     {retrying(trial(ending(repeats()))), retry.Count{N: 3}},
		"one ahead of the loop":   {with(retrying(trial(skippable)), func(op *trace.Operation) { op.TriedBefore = true }), retry.Count{N: 4}},
		"far from its limit":      {retrying(approaching(999, 998, 997)), retry.Count{N: 1000}},
		"in steps of two":         {retrying(approaching(98, 96, 94)), retry.Count{N: 50}},
		"in uneven steps":         {retrying(approaching(98, 96, 92)), retry.Count{}},
		"away from its limit":     {retrying(approaching(5, 6, 7)), retry.Count{}},
		"a setting":               {retrying(limitedBy("MaxTries", 0)), retry.Count{Setting: "MaxTries"}},
		"a limit on the duration": {retrying(limitedBy("MaxDelay", origin.Unit)), retry.Count{}},
	} {
		if got := onlyPath(t, test.site).Attempts; got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestIdleLimit(t *testing.T) {
	guard := func(shape trace.Shape, from origin.Set) trace.Event {
		test := undecided(testLine, shape, from)
		test.Guards = true
		return test
	}
	for name, test := range map[string]struct {
		test trace.Event
		idle bool
	}{
		"a number that stands still": {guard(trace.Limit, origin.Setting), true},
		"a timeout made anew":        {guard(trace.Fresh, 0), true},
		"a test with no way out":     {undecided(testLine, trace.Limit, origin.Setting), false},
		"a counter":                  {guard(trace.Limit, origin.Counter), false},
		"a length":                   {guard(trace.Limit, origin.Setting|origin.Length), false},
		"a test that ends nothing":   {bothWays(guard(trace.Limit, origin.Setting)), false},
	} {
		if got := onlyPath(t, retrying(trial(repeats(test.test)))).IdleLimit; (got.Line == testLine) != test.idle {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
