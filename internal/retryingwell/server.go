package retryingwell

import (
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Limit lets one request through per interval, and up to burst at once.
func Limit(next http.Handler, interval time.Duration, burst int) http.Handler {
	var mu sync.Mutex
	var full time.Time // when the bucket will hold burst tokens again

	// take takes a token, or says how long it is until there is one.
	take := func() time.Duration {
		mu.Lock()
		defer mu.Unlock()
		now := time.Now()
		if full.Before(now) {
			full = now
		}
		wait := full.Sub(now) - time.Duration(burst-1)*interval
		if wait <= 0 {
			full = full.Add(interval)
		}
		return wait
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wait := take(); wait > 0 {
			slog.InfoContext(r.Context(), "rate limited", "route", r.URL.Path, "wait", wait)
			// Round up, and set the header before the status is written.
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
			http.Error(w, "too many requests", http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})
}
