package kit

import (
	"time"
)

func Backoff(n int) { time.Sleep(time.Second << n) }

func Pause(d time.Duration) { <-time.After(d) }

func Insist(call func() error) (err error) {
	for n := range 5 {
		if err = call(); err == nil {
			break
		}
		time.Sleep(time.Second << n) // want `no jitter`
	}
	return err
}
