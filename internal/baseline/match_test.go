package baseline

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/report"
)

// fresh settles a claim for each of today's lines, and returns those that are new.
// Strict ones are withheld unless strict.
func fresh(entries, today []entry, strict bool) (lines []entry) {
	var claims []claim
	for _, e := range today {
		claims = append(claims, claim{entry: e, fault: &report.Fault{Strict: e.Strict, Withheld: e.Strict && !strict}})
	}
	settle(claims, entries)
	for _, c := range claims {
		if !c.accepted {
			lines = append(lines, c.entry)
		}
	}
	return lines
}

func TestSettle(t *testing.T) {
	type list = []entry
	var (
		old       = entry{Func: "F", Code: "old"}
		other     = entry{Func: "F", Code: "other"}
		inG       = entry{Func: "G", Code: "old"}
		call      = entry{Func: "F", Code: "old", Caller: true}
		mild      = entry{Func: "F", Code: "old", Strict: true}
		mildOther = entry{Func: "F", Code: "other", Strict: true}
		version1  = entry{Func: "F", Code: "old", Group: true}
	)
	for name, test := range map[string]struct {
		entries, today, want list
		strict               bool
	}{
		"mended":                           {entries: list{old}},
		"edited line":                      {entries: list{old}, today: list{other}},
		"second fault above":               {entries: list{old}, today: list{other, old}, want: list{other}},
		"second fault below":               {entries: list{old}, today: list{old, other}, want: list{other}},
		"copied line":                      {entries: list{old}, today: list{old, old}, want: list{old}},
		"other function":                   {entries: list{old}, today: list{inG}, want: list{inG}},
		"a caller is no fault of its own":  {entries: list{old}, today: list{call, other}, want: list{call}},
		"withheld fault keeps its entry":   {entries: list{mild}, today: list{old, mild}, want: list{old}},
		"so it does when edited":           {entries: list{mild}, today: list{other, mildOther}, want: list{other}},
		"withheld fault takes no other":    {entries: list{old}, today: list{mild, other}, want: list{mild}},
		"unless version 1 left it open":    {entries: list{version1}, today: list{mild}},
		"a fault becomes strict":           {entries: list{old}, today: list{mild}, strict: true},
		"a strict fault becomes a default": {entries: list{mild}, today: list{old}},
	} {
		if got := fresh(test.entries, test.today, test.strict); !slices.Equal(got, test.want) {
			t.Errorf("%s: new are %v, want %v", name, got, test.want)
		}
	}
}

// Whatever the lines say and however they are ordered, only a function's surplus is new.
func TestOnlyTheSurplusIsNew(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func() (lines []entry, count map[string]int) {
		count = make(map[string]int)
		for range rng.IntN(12) {
			e := entry{Func: string(rune('F' + rng.IntN(3))), Code: string(rune('a' + rng.IntN(3))), Strict: rng.IntN(3) == 0}
			lines = append(lines, e)
			count[e.Func]++
		}
		return lines, count
	}
	for range 500 {
		before, had := draw()
		after, has := draw()
		want := 0
		for function, n := range has {
			want += max(n-had[function], 0)
		}
		if got := len(fresh(before, after, true)); got != want {
			t.Fatalf("from %v to %v: %d are new, want %d", had, has, got, want)
		}
	}
}
