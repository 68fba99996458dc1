// Package pace has all its callers in the project, so their sites tell how far they count.
package pace

import "time"

func After(n int) time.Duration { return min(time.Second<<n, time.Minute) }
