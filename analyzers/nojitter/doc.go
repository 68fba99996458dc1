// Package nojitter defines an Analyzer that reports exponential backoff without
// jitter.
//
// # Analyzer nojitter
//
// nojitter: report a wait that grows exponentially and has no random part
//
// The wait between attempts grows by a factor above 1, and has no random part.
// The growth may be written as d *= 2, a shift, math.Pow, a Fibonacci sequence, a
// table, or a library's backoff policy.
//
// Jitter does not count if it is computed and not used, is truncated to a
// constant, comes from a constant seed, or depends on an unexported field that
// nothing sets.
//
// The suggested fix adds a random part to the wait.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// An outage makes many clients fail at the same moment. If all wait equally
// long, all return at the same moment too, and the recovering server gets its
// load in spikes that can knock it down again.
//
// # Faulty
//
//	func waitFor(db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(time.Second << attempt)
//		}
//		return err
//	}
//
// # Repaired
//
//	func waitFor(db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return err
//	}
//
// # Left alone
//
//   - Constant, linear and quadratic waits.
//   - A clock reading modulo n, which is random enough.
//   - Jitter that callers can switch on.
//   - A delay from a function that callers supply.
//
// # In strict mode
//
// These are reported too:
//
//   - A retrying HTTP client whose own default has no jitter, such as
//     retryablehttp.NewClient.
//   - A poll whose interval grows. Such clients do not start at the same moment,
//     as those do that an outage hits.
package nojitter
