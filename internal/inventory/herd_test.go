package inventory

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/retrylint/retrylint/internal/retry"
)

func simulate(path *retry.Path) *herd {
	b := behaviorOf(path)
	return herdOf(&b)
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func TestHerd(t *testing.T) {
	h := simulate(nestedPath(retry.Count{N: 3}))
	want := make([]int, mostSlots)
	for _, at := range []time.Duration{1, 3, 63, 64, 66} {
		want[at*sec/h.slot] += herdSize
	}
	if !slices.Equal(h.asWritten, want) || h.cut {
		t.Errorf("as written: %v (cut: %v), want %v", h.asWritten, h.cut, want)
	}
	if !reflect.DeepEqual(simulate(nestedPath(retry.Count{N: 3})), h) {
		t.Error("a second simulation differs")
	}
	for _, path := range []*retry.Path{advised(), counted(0), nestedPath(retry.Count{}), counted(2, fixed(1<<63-1)...), steady(fixed(0))} {
		if b := behaviorOf(path); herdOf(&b) != nil {
			t.Errorf("waits of %s are drawn", b.waitsText())
		}
	}
}

func TestEndlessRetryDoesNotTaper(t *testing.T) {
	for name, path := range map[string]*retry.Path{
		"constant":      steady(fixed(sec)),
		"jittered":      steady([]retry.Gap{between(0, sec)}),
		"many attempts": with(steady(fixed(sec)), func(p *retry.Path) { p.Attempts.N = 1000 }),
		"later unknown": counted(0, slices.Repeat([]retry.Gap{between(sec/2, sec)}, 8)...),
	} {
		h := simulate(path)
		for _, counts := range [][]int{h.asWritten, h.fullJitter} {
			third := len(counts) / 3
			if middle, last := sum(counts[third:2*third]), sum(counts[2*third:]); 4*last < 3*middle || !h.cut {
				t.Errorf("%s: %d retries in the middle third and %d in the last (cut: %v)", name, middle, last, h.cut)
			}
		}
	}
	if h := simulate(steady(fixed(sec), deadline(5*sec))); sum(h.asWritten) != 5*herdSize || h.cut {
		t.Errorf("with a deadline: %+v", h)
	}
}

func TestFullJitterOnlyWhereItHelps(t *testing.T) {
	if h := simulate(counted(4, fixed(sec, 2*sec, 4*sec)...)); sum(h.fullJitter) != 3*herdSize {
		t.Errorf("with no jitter: %v, want the same 300 retries at other times", h.fullJitter)
	}
	for _, gaps := range [][]retry.Gap{
		{between(0, sec), between(0, 2*sec)},
		{between(sec, 2*sec), between(2*sec, 4*sec)},
	} {
		if h := simulate(counted(3, gaps...)); h.fullJitter != nil {
			t.Errorf("jittered waits %v are compared with full jitter", gaps)
		}
	}
}
