package backoff

import (
	"math/rand"
	"time"
)

// A BackOff yields the waits, and then Stop.
type BackOff interface {
	NextBackOff() time.Duration
	Reset()
}

const Stop time.Duration = -1

type (
	ZeroBackOff     struct{}
	StopBackOff     struct{}
	ConstantBackOff struct{ Interval time.Duration }
)

func NewConstantBackOff(d time.Duration) *ConstantBackOff { return &ConstantBackOff{Interval: d} }

func (*ZeroBackOff) NextBackOff() time.Duration       { return 0 }
func (*StopBackOff) NextBackOff() time.Duration       { return Stop }
func (b *ConstantBackOff) NextBackOff() time.Duration { return b.Interval }

func (*ZeroBackOff) Reset()     {}
func (*StopBackOff) Reset()     {}
func (*ConstantBackOff) Reset() {}

// An ExponentialBackOff is bounded by time alone. When that is up it yields
// its Stop field, which a literal may have left at zero.
type ExponentialBackOff struct {
	InitialInterval     time.Duration
	RandomizationFactor float64
	Multiplier          float64
	MaxInterval         time.Duration
	MaxElapsedTime      time.Duration
	Stop                time.Duration
	Clock               Clock // taken to be the system's

	interval time.Duration
	start    time.Time
}

func NewExponentialBackOff(options ...ExponentialBackOffOpts) *ExponentialBackOff {
	b := &ExponentialBackOff{
		InitialInterval:     500 * time.Millisecond,
		RandomizationFactor: 0.5,
		Multiplier:          1.5,
		MaxInterval:         time.Minute,
		MaxElapsedTime:      15 * time.Minute,
		Stop:                Stop,
	}
	for _, set := range options {
		set(b)
	}
	b.Reset()
	return b
}

func (b *ExponentialBackOff) Reset() {
	b.interval = b.InitialInterval
	b.start = time.Now()
}

func (b *ExponentialBackOff) GetElapsedTime() time.Duration { return time.Since(b.start) }

func (b *ExponentialBackOff) NextBackOff() time.Duration {
	wait := b.interval
	b.interval = time.Duration(min(float64(wait)*b.Multiplier, float64(b.MaxInterval)))
	if b.RandomizationFactor != 0 {
		wait = time.Duration(float64(wait) * (1 + b.RandomizationFactor*(2*rand.Float64()-1)))
	}
	if b.MaxElapsedTime != 0 && time.Since(b.start)+wait > b.MaxElapsedTime {
		if beforeV4 {
			return Stop
		}
		return b.Stop
	}
	return wait
}

type ExponentialBackOffOpts func(*ExponentialBackOff)

func WithInitialInterval(d time.Duration) ExponentialBackOffOpts {
	return func(b *ExponentialBackOff) { b.InitialInterval = d }
}

func WithRandomizationFactor(factor float64) ExponentialBackOffOpts {
	return func(b *ExponentialBackOff) { b.RandomizationFactor = factor }
}

func WithMultiplier(factor float64) ExponentialBackOffOpts {
	return func(b *ExponentialBackOff) { b.Multiplier = factor }
}

func WithMaxInterval(d time.Duration) ExponentialBackOffOpts {
	return func(b *ExponentialBackOff) { b.MaxInterval = d }
}

func WithMaxElapsedTime(d time.Duration) ExponentialBackOffOpts {
	return func(b *ExponentialBackOff) { b.MaxElapsedTime = d }
}

func WithRetryStopDuration(d time.Duration) ExponentialBackOffOpts {
	return func(b *ExponentialBackOff) { b.Stop = d }
}

type Clock interface{ Now() time.Time }

var SystemClock systemClock

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

func WithClockProvider(Clock) ExponentialBackOffOpts { return func(*ExponentialBackOff) {} }
