package wait

import (
	"context"
	"time"
)

var NeverStop = context.Background().Done()

// poll has no time limit if timeout is zero.
func poll(ctx context.Context, stop <-chan struct{}, next DelayFunc, timeout time.Duration, immediate bool, condition ConditionWithContextFunc) error {
	start := time.Now()
	if !immediate && !sleep(stop, next()) {
		return ErrWaitTimeout
	}
	for {
		if done, err := condition(ctx); done || err != nil {
			return err
		}
		if timeout != 0 && time.Since(start) >= timeout || !sleep(stop, next()) {
			return ErrWaitTimeout
		}
	}
}

func every(interval time.Duration) DelayFunc {
	return func() time.Duration { return interval }
}

func PollUntilContextCancel(ctx context.Context, interval time.Duration, immediate bool, condition ConditionWithContextFunc) error {
	return poll(ctx, ctx.Done(), every(interval), 0, immediate, condition)
}

// PollUntilContextTimeout, unlike Poll, expires at once for a timeout of zero.
func PollUntilContextTimeout(ctx context.Context, interval, timeout time.Duration, immediate bool, condition ConditionWithContextFunc) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	err := PollUntilContextCancel(ctx, interval, immediate, condition)
	cancel()
	return err
}

func Poll(interval, timeout time.Duration, condition ConditionFunc) error {
	return PollWithContext(context.Background(), interval, timeout, condition.WithContext())
}

func PollWithContext(ctx context.Context, interval, timeout time.Duration, condition ConditionWithContextFunc) error {
	return poll(ctx, ctx.Done(), every(interval), timeout, false, condition)
}

func PollImmediate(interval, timeout time.Duration, condition ConditionFunc) error {
	return PollImmediateWithContext(context.Background(), interval, timeout, condition.WithContext())
}

func PollImmediateWithContext(ctx context.Context, interval, timeout time.Duration, condition ConditionWithContextFunc) error {
	return poll(ctx, ctx.Done(), every(interval), timeout, true, condition)
}

func PollInfinite(interval time.Duration, condition ConditionFunc) error {
	return Poll(interval, 0, condition)
}

func PollInfiniteWithContext(ctx context.Context, interval time.Duration, condition ConditionWithContextFunc) error {
	return PollWithContext(ctx, interval, 0, condition)
}

func PollImmediateInfinite(interval time.Duration, condition ConditionFunc) error {
	return PollImmediate(interval, 0, condition)
}

func PollImmediateInfiniteWithContext(ctx context.Context, interval time.Duration, condition ConditionWithContextFunc) error {
	return PollImmediateWithContext(ctx, interval, 0, condition)
}

func PollUntil(interval time.Duration, condition ConditionFunc, stop <-chan struct{}) error {
	return poll(context.Background(), stop, every(interval), 0, false, condition.WithContext())
}

func PollUntilWithContext(ctx context.Context, interval time.Duration, condition ConditionWithContextFunc) error {
	return PollWithContext(ctx, interval, 0, condition)
}

func PollImmediateUntil(interval time.Duration, condition ConditionFunc, stop <-chan struct{}) error {
	return poll(context.Background(), stop, every(interval), 0, true, condition.WithContext())
}

func PollImmediateUntilWithContext(ctx context.Context, interval time.Duration, condition ConditionWithContextFunc) error {
	return PollImmediateWithContext(ctx, interval, 0, condition)
}

// JitterUntil is a daemon: it goes round whatever f did.
func JitterUntil(f func(), period time.Duration, jitter float64, _ bool, stop <-chan struct{}) {
	for {
		f()
		if !sleep(stop, spread(period, jitter)) {
			return
		}
	}
}

func JitterUntilWithContext(ctx context.Context, f func(context.Context), period time.Duration, jitter float64, sliding bool) {
	JitterUntil(func() { f(ctx) }, period, jitter, sliding, ctx.Done())
}

func Forever(f func(), period time.Duration) { Until(f, period, NeverStop) }

func Until(f func(), period time.Duration, stop <-chan struct{}) {
	JitterUntil(f, period, 0, true, stop)
}

func UntilWithContext(ctx context.Context, f func(context.Context), period time.Duration) {
	JitterUntilWithContext(ctx, f, period, 0, true)
}

func NonSlidingUntil(f func(), period time.Duration, stop <-chan struct{}) {
	JitterUntil(f, period, 0, false, stop)
}

func NonSlidingUntilWithContext(ctx context.Context, f func(context.Context), period time.Duration) {
	JitterUntilWithContext(ctx, f, period, 0, false)
}
