package quota

import (
	"math"
	"time"
)

// A Pace is the seconds that one client waits before each retry: those of
// Head, then those of Cycle over and over. An infinite wait ends the retries.
type Pace struct {
	Head, Cycle []float64
	Repeats     float64 // of Cycle: a whole number, or +Inf
}

// Refuses reports whether the bucket refuses a retry when it starts full and
// every client keeps exactly this pace from the same instant.
func (q Quota) Refuses(p Pace) bool { return q.runsDry(p, float64(q.Burst)) }

// MustRefuse reports whether the bucket refuses a retry however the clients
// are spread out, so long as none is slower than this pace. Clients that are
// spread out may use every token, so here the bucket never spills.
func (q Quota) MustRefuse(p Pace) bool { return q.runsDry(p, math.Inf(1)) }

// rounding is the shortfall in tokens that is put down to floating point, so
// that retries at exactly the rate fit.
const rounding = 1e-9

func (q Quota) runsDry(p Pace, capacity float64) bool {
	clients, refill := float64(q.Clients), q.Rate.In(time.Second)

	// First attempts take what tokens there are; only retries are judged.
	tokens := max(float64(q.Burst)-clients, 0)
	ended := false
	refused := func(waits []float64) bool {
		for _, w := range waits {
			if ended = ended || math.IsInf(w, 1); ended {
				return false
			}
			tokens = min(tokens+w*refill, capacity) - clients
			if tokens < -rounding {
				return true
			}
		}
		return false
	}

	if refused(p.Head) || p.Repeats >= 1 && refused(p.Cycle) {
		return true
	}
	if p.Repeats < 2 {
		return false
	}
	// Each further cycle that drains the bucket drains it by as much, so the
	// last one decides.
	drain := 0.0
	for _, w := range p.Cycle {
		drain += clients - w*refill
	}
	if drain > rounding {
		tokens -= drain * (p.Repeats - 2)
	}
	return refused(p.Cycle)
}
