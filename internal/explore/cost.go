package explore

import (
	"time"

	"github.com/retrylint/retrylint/internal/sketch"
)

// A Cost is the time that went into one function. No result depends on it.
type Cost struct {
	Func string
	Time time.Duration
}

// A stopwatch finds the function that takes longest.
type stopwatch struct {
	slowest Cost
	charged time.Duration // to all functions so far
}

// start times the work on a function until stop is called, but for the work
// on other functions that it sets off.
func (w *stopwatch) start(fn *sketch.Func) (stop func()) {
	began, charged := time.Now(), w.charged
	return func() {
		own := time.Since(began) - (w.charged - charged)
		if w.charged += own; own > w.slowest.Time {
			w.slowest = Cost{fn.Name, own}
		}
	}
}
