// Package pace keeps package backoff an indirect import of its users.
package pace

import (
	"time"

	"example.com/shop/backoff"
)

func Pause(attempt int) {
	time.Sleep(backoff.Delay(attempt))
}
