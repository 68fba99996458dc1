// Package unlisted stands for any third-party function that retries a
// callback and has no model of its own.
package unlisted

// Retry calls op until it succeeds or stop says so, and wait between attempts.
func Retry(op func() error, stop func() bool, wait func(attempt int)) error {
	for attempt := 1; ; attempt++ {
		err := op()
		if err == nil || stop() {
			return err
		}
		wait(attempt)
	}
}
