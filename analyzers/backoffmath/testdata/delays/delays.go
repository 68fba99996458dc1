// Package delays has delay functions that no site calls.
package delays

import (
	"math"
	"math/rand"
	"time"
)

func xor(n int) time.Duration { return time.Duration(2^n) * time.Second } // want `XOR`

func sleepsByXor(n int) { time.Sleep(time.Duration(2^n) * time.Second) } // want `XOR`

func flipsABit(flags int) int { return 2 ^ flags }

func Shifted(n int) time.Duration {
	return min(time.Second<<n, time.Minute) // want `^the wait overflows before it is capped, and is negative after attempt 34;`
}

func Converted(n int, first, limit time.Duration) time.Duration {
	d := time.Duration(float64(first) * math.Pow(2, float64(n))) // want `is negative after enough attempts;`
	if d > limit {
		d = limit
	}
	return d
}

func Curve(first, limit time.Duration) func(int) time.Duration {
	return func(n int) time.Duration { return min(first<<n, limit) } // want `overflows`
}

func TwoUnits(n int) time.Duration {
	first := time.Millisecond
	return first << n * time.Millisecond // want `both have a unit`
}

func Truncated(n int) time.Duration {
	return time.Second<<min(n, 6) + time.Duration(rand.Float64())*time.Second // want `truncates`
}

func EmptyRange(n int) time.Duration {
	seconds := 1 << min(n, 6)
	return time.Duration(seconds+rand.Intn(seconds/4)) * time.Second // want `makes rand panic`
}

// Its callers may count from 1.
func EmptyAtZero(n int) time.Duration { return time.Duration(rand.Intn(1<<min(n, 6)-1)) * time.Second }

func NoCap(n int) time.Duration { return time.Second << n }

func CappedExponent(n int) time.Duration { return min(time.Second<<min(n, 20), time.Minute) }

func CappedAsFloat(n int, first, limit time.Duration) time.Duration {
	d := float64(first) * math.Pow(2, float64(n))
	if d > float64(limit) {
		return limit
	}
	return time.Duration(d)
}

func GivesUp(n int, first, limit time.Duration) (time.Duration, bool) {
	d := float64(first) * math.Pow(2, float64(n))
	if d > float64(limit) {
		return 0, false
	}
	return min(time.Duration(d), time.Hour), true
}

func Checked(n int, first, limit time.Duration) time.Duration {
	if d := first << n; d > 0 && d < limit {
		return d
	}
	return limit
}

func CheckedAhead(n int, first, limit time.Duration) time.Duration {
	if first > limit>>n {
		return limit
	}
	return first << n
}

func keptSmall(n int) time.Duration { return min(time.Second<<n, time.Minute) }

func Third() time.Duration { return keptSmall(3) }

func Clamped(n int) time.Duration { return keptSmall(min(n, 10)) }

func Guarded(n int) {
	if n < 8 {
		time.Sleep(keptSmall(n))
	}
}

func passedOn(n int) time.Duration { return min(time.Second<<n, time.Minute) } // want `overflows`

func Pause(n int) { time.Sleep(passedOn(n - 1)) }

type job struct{ round int }

var run func(job) error

func putBack(queue chan job, j job) {
	j.round++
	if err := run(j); err == nil {
		return
	}
	d := min(time.Millisecond*time.Duration(math.Pow(2, float64(j.round))), time.Minute) // want `negative after attempt 44;`
	time.AfterFunc(d, func() { queue <- j })
}

func work(queue chan job) {
	for j := range queue {
		putBack(queue, j)
	}
}

func start(queue chan job) { go work(queue) }

// Steps stops counting at its cap.
type Steps struct{ n int }

func (s *Steps) Next() time.Duration {
	d := time.Second << s.n
	if d > time.Minute {
		return time.Minute
	}
	s.n++
	return d
}

type few struct{ n int }

func (f *few) next() time.Duration {
	f.n++
	return min(time.Second<<f.n, time.Minute)
}

func Thrice() {
	var f few
	for range 3 {
		time.Sleep(f.next())
	}
}
