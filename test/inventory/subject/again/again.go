// Package again is a project's own retry helper.
package again

import "time"

// Do calls op up to n times, doubling the delay between the calls.
func Do(n int, delay time.Duration, op func() error) error {
	for attempt := 1; ; attempt++ {
		err := op()
		if err == nil || attempt >= n {
			return err
		}
		time.Sleep(delay)
		delay *= 2
	}
}
