// Package retry is a company's helper, in a module of its own.
package retry

import "time"

var pauses = []time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 9 * time.Second}

// Do makes five attempts.
func Do(op func() error) error {
	for attempt := 0; ; attempt++ {
		err := op()
		if err == nil || attempt == len(pauses) {
			return err
		}
		time.Sleep(pauses[attempt])
	}
}
