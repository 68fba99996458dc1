package classify_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/trace"
	"github.com/retrylint/retrylint/internal/trace/origin"
)

// waiting is a run that sleeps for so many seconds between its attempts.
func waiting(from origin.Set, seconds ...float64) *trace.Trace {
	var gaps []events
	for _, s := range seconds {
		gaps = append(gaps, events{sleep(time.Duration(s*float64(time.Second)), from)})
	}
	return rounds(gaps...)
}

func TestGrowth(t *testing.T) {
	const counter, table = origin.Counter, origin.Counter | origin.Table
	for name, test := range map[string]struct {
		run    *trace.Trace
		growth retry.Growth
		capped bool
	}{
		"constant":                     {waiting(0, 1, 1, 1), retry.Constant, false},
		"what others may change":       {waiting(origin.Shared, 1, 1, 1), retry.UnknownGrowth, false},
		"linear":                       {waiting(counter, 1, 2, 3, 4, 5), retry.Polynomial, false},
		"quadratic":                    {waiting(counter, 1, 4, 9, 16, 25), retry.Polynomial, false},
		"doubling":                     {waiting(counter, 1, 2, 4, 8, 16), retry.Exponential, false},
		"doubling, seen three times":   {waiting(counter, 1, 2, 4), retry.Exponential, false},
		"doubling from zero":           {waiting(counter, 0, 1, 2, 4, 8), retry.Exponential, false},
		"doubling above a floor":       {waiting(counter, 11, 12, 14, 18, 26), retry.Exponential, false},
		"doubling after a long first":  {waiting(counter, 5, 1, 2, 4, 8), retry.Exponential, false},
		"doubling up to a cap":         {waiting(counter|origin.Cap, 1, 2, 4, 8, 16), retry.Exponential, true},
		"a small factor":               {waiting(counter, 1, 1.1, 1.21, 1.331, 1.4641), retry.Exponential, false},
		"Fibonacci":                    {waiting(counter, 1, 2, 3, 5, 8), retry.Exponential, false},
		"a table that nearly doubles":  {waiting(table, 1, 2, 5, 10, 30), retry.Exponential, true},
		"a table that rises slowly":    {waiting(table, 1, 2, 3, 5, 10), retry.Polynomial, true},
		"shrinking":                    {waiting(counter, 8, 4, 2, 1), retry.UnknownGrowth, false},
		"computed out of sight":        {waiting(counter|origin.Unseen, 1, 2, 4, 8), retry.UnknownGrowth, false},
		"too few waits to tell":        {waiting(counter, 1), retry.UnknownGrowth, false},
		"a cap that lets years get by": {waiting(counter|origin.Cap, 1e6, 1e7, 1e8), retry.Exponential, false},
	} {
		if got := onlyPath(t, retrying(trial(test.run))).Schedule; got.Growth != test.growth || got.Capped != test.capped {
			t.Errorf("%s: got growth %v and capped %t, want %v and %t", name, got.Growth, got.Capped, test.growth, test.capped)
		}
	}
}

func TestGaps(t *testing.T) {
	second := sleep(time.Second, 0)
	drawn, set := sleep(time.Second-1, origin.Random), second
	drawn.Value.Min, set.Value.Known, set.Value.Name = 0, false, "Delay"
	exactly := func(d time.Duration) retry.Span { return retry.Span{Known: true, Min: d, Max: d} }

	for name, test := range map[string]struct {
		waits  events
		total  retry.Span
		random bool
	}{
		"none":          {nil, exactly(0), false},
		"two add up":    {events{second, second}, exactly(2 * time.Second), false},
		"a draw":        {events{drawn}, retry.Span{Known: true, Max: time.Second}, true},
		"maybe a draw":  {events{sleep(time.Second, origin.Unseen)}, exactly(time.Second), true},
		"a setting":     {events{second, set}, retry.Span{Setting: "Delay"}, false},
		"negative time": {events{sleep(-time.Second, 0)}, exactly(0), false},
	} {
		gap := onlyPath(t, retrying(trial(repeats(test.waits...)))).Schedule.Gaps[0]
		random := slices.ContainsFunc(gap, func(w retry.Wait) bool { return w.Random })
		if gap.Total() != test.total || random != test.random {
			t.Errorf("%s: got %+v and random %t, want %+v and %t", name, gap.Total(), random, test.total, test.random)
		}
	}
}

func TestWaitAfterLastAttempt(t *testing.T) {
	second := sleep(time.Second, 0)
	for _, last := range []events{nil, {second}} {
		got := onlyPath(t, retrying(trial(ending(repeats(second), last...)))).Schedule
		if !got.Complete || len(got.Gaps) != 2 || len(got.Final) != len(last) {
			t.Errorf("got %+v, want two gaps and then %d waits", got, len(last))
		}
	}
}
