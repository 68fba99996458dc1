// Package bare429 defines an Analyzer that reports servers that answer 429 with
// no advice.
//
// # Analyzer bare429
//
// bare429: report a 429 answer that does not say when to return
//
// A server answers 429 with neither Retry-After nor a rate-limit reset header
// set before the status is written. The rule knows net/http, gin, echo and the
// project's helpers over them.
//
// Where Retry-After is set too late, the suggested fix moves it up.
//
// # Severity
//
// An error where the header is set too late, and otherwise a warning.
//
// # Why it hurts
//
// Only the server knows when the limit lifts. Clients that have to guess return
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
//   - An answer with a reset header such as X-RateLimit-Reset.
//   - An answer whose headers are copied from elsewhere, as in a proxy.
//   - A function that is handed to another package's limiter as its way to
//     refuse, since the limiter may have set the headers.
//
// # In strict mode
//
// Only Retry-After itself will do. A refusal because a channel is full is
// reported too, though such a limit lifts at no known time.
package bare429
