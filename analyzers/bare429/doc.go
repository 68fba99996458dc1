// Package bare429 defines an Analyzer that reports servers that answer 429
// without saying when to retry.
//
// # Analyzer bare429
//
// bare429: report a 429 response that does not say when to retry
//
// A server answers 429 with neither Retry-After nor a rate-limit reset header set
// before the status is written. The rule knows net/http, gin, echo and your own
// helpers around them.
//
// Where Retry-After is set too late, the suggested fix moves it up.
//
// # Severity
//
// An error where the header is set too late, and otherwise a warning.
//
// # Why it hurts
//
// Only the server knows when the limit lifts. Clients that have to guess retry
// too early, which adds load, or too late, which wastes their quota.
//
// # Faulty
//
//	func refuse(w http.ResponseWriter, r *http.Request) {
//		http.Error(w, "slow down", http.StatusTooManyRequests)
//	}
//
// # Repaired
//
//	func refuse(w http.ResponseWriter, r *http.Request) {
//		w.Header().Set("Retry-After", "30")
//		http.Error(w, "slow down", http.StatusTooManyRequests)
//	}
//
// # Left alone
//
//   - A response with a reset header such as X-RateLimit-Reset.
//   - A response whose headers are copied from elsewhere, as in a proxy.
//   - A handler that is passed to another package's rate limiter to write its
//     429, since the limiter may have set the headers.
//
// # In strict mode
//
// A reset header is not enough: only Retry-After counts. A 429 that is sent
// because a channel is full is reported too, though the server cannot know when
// there will be room.
package bare429
