package evidence

import (
	"math"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
)

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		500:                        "500ns",
		168750 * time.Microsecond:  "168.8ms",
		1687500 * time.Microsecond: "1.69s",
		90 * time.Second:           "1m30s",
		10 * time.Minute:           "10m",
		time.Hour:                  "1h",
		72 * time.Hour:             "3 days",
		math.MaxInt64:              "292 years",
	} {
		if got := Duration(d); got != want {
			t.Errorf("Duration(%d) = %q, want %q", d, got, want)
		}
	}
}

func TestSchedule(t *testing.T) {
	wait := func(d time.Duration) retry.Wait { return retry.Wait{Span: retry.Span{Known: true, Min: d, Max: d}} }
	second, inner := wait(time.Second), wait(time.Hour)
	inner.Inner = true
	for want, schedule := range map[string]retry.Schedule{
		"1s, 2s":            {Gaps: []retry.Gap{{second, inner}, {second, second}}, Complete: true},
		"1s, …":             {Gaps: []retry.Gap{{second}}},
		"1s, 1s, 1s, 1s, …": {Gaps: []retry.Gap{{second}, {second}, {second}, {second}, {second}}, Complete: true},
		"":                  {Gaps: []retry.Gap{{second}, {retry.Wait{}}}},
	} {
		if got := Schedule(&retry.Path{Schedule: schedule}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
