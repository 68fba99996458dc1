package quota

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParseRate(t *testing.T) {
	for text, want := range map[string]Rate{
		"10/s":         {10, time.Second},
		"0.5/sec":      {0.5, time.Second},
		"5 per second": {5, time.Second},
		"10rps":        {10, time.Second},
		"120/min":      {120, time.Minute},
		"120/m":        {120, time.Minute},
		" 60 / Minute": {60, time.Minute},
		"60 RPM":       {60, time.Minute},
		"1000/h":       {1000, time.Hour},
		"1000/hr":      {1000, time.Hour},
		"1000/hours":   {1000, time.Hour},
	} {
		if got, err := ParseRate(text); got != want || err != nil {
			t.Errorf("ParseRate(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"":       "a number of requests and a unit",
		"120":    "a number of requests and a unit",
		"/min":   "a number of requests and a unit",
		"-1/s":   "a number of requests and a unit",
		"NaN/s":  "a number of requests and a unit",
		"10/5s":  "a number of requests and a unit",
		"0/s":    "above zero",
		"10/day": `unknown unit "day"`,
		"10/ms":  `unknown unit "ms"`,
	} {
		if _, err := ParseRate(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseRate(%q): error %v, want %q", text, err, want)
		}
	}
}

func TestRefuses(t *testing.T) {
	each := func(seconds, times float64) Pace { return Pace{Cycle: []float64{seconds}, Repeats: times} }
	forever := math.Inf(1)
	for _, test := range []struct {
		name           string
		clients, burst int
		pace           Pace
		want           bool
	}{
		{"the burst holds them", 1, 4, each(0, 3), false},
		{"one more than the burst", 1, 4, each(0, 4), true},
		{"first attempts are not judged", 10, 1, Pace{}, false},
		{"exactly the rate", 1, 1, each(1, forever), false},
		{"just over the rate", 1, 1e6, each(0.999, forever), true},
		{"just over the rate, for a while", 1, 100, each(0.999, 1000), false},
		{"clients add up", 3, 10, each(2, forever), true},
		{"a leaky bucket saves nothing up", 2, 1, each(60, 1), true},
		{"nothing follows an endless wait", 1, 1, Pace{Head: []float64{forever, 0, 0}}, false},
	} {
		q := Quota{Rate{60, time.Minute}, test.clients, test.burst}
		if got := q.Refuses(test.pace); got != test.want {
			t.Errorf("%s: Refuses = %v", test.name, got)
		}
	}
}

func TestCyclesAgreeWithTheirUnrolling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	waits := func() []float64 {
		list := make([]float64, random.IntN(4))
		for i := range list {
			list[i] = float64(random.IntN(12)) / 2
		}
		return list
	}
	for range 5000 {
		q := Quota{Rate{1, time.Second}, 1 + random.IntN(3), 1 + random.IntN(20)}
		p := Pace{waits(), waits(), float64(random.IntN(12))}
		unrolled := Pace{Head: slices.Concat(p.Head, slices.Repeat(p.Cycle, int(p.Repeats)))}
		if q.Refuses(p) != q.Refuses(unrolled) || q.MustRefuse(p) != q.MustRefuse(unrolled) {
			t.Fatalf("%+v: %+v and its unrolling differ", q, p)
		}
		if q.MustRefuse(p) && !q.Refuses(p) {
			t.Fatalf("%+v must refuse %+v, but does not", q, p)
		}
	}
}
