// Package backoff models github.com/jpillora/backoff, which computes waits
// and neither sleeps nor stops.
package backoff

import (
	"math"
	"math/rand"
	"time"
)

type Backoff struct {
	Factor   float64
	Jitter   bool
	Min, Max time.Duration

	attempt int
}

func (b *Backoff) Attempt() float64 { return float64(b.attempt) }
func (b *Backoff) Reset()           { b.attempt = 0 }

func (b *Backoff) Copy() *Backoff {
	return &Backoff{Factor: b.Factor, Jitter: b.Jitter, Min: b.Min, Max: b.Max}
}

func (b *Backoff) Duration() time.Duration {
	wait := b.ForAttempt(b.Attempt())
	b.attempt++
	return wait
}

func (b *Backoff) ForAttempt(attempt float64) time.Duration {
	shortest := positiveOr(float64(b.Min), float64(100*time.Millisecond))
	longest := positiveOr(float64(b.Max), float64(10*time.Second))
	wait := shortest * math.Pow(positiveOr(b.Factor, 2), attempt)
	if b.Jitter {
		wait = shortest + (wait-shortest)*rand.Float64()
	}
	return time.Duration(min(max(wait, shortest), longest))
}

func positiveOr(value, fallback float64) float64 {
	if value > 0 {
		return value
	}
	return fallback
}
