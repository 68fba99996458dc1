// Package lastwait defines an Analyzer that reports retries that wait after
// their last attempt.
//
// # Analyzer lastwait
//
// lastwait: report a wait after the last attempt
//
// A retry waits after each failure, even the last one, and then gives up.
//
// This rule runs with -strict, or when it is named.
//
// # Severity
//
// A warning.
//
// # Why it hurts
//
// The caller hears of the failure later, for nothing. Where the wait doubles, the
// last one is as long as all the others together.
//
// # Faulty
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
// # Repaired
//
//	func waitFor(db *sql.DB) error {
//		for attempt := 0; ; attempt++ {
//			if err := db.Ping(); err == nil || attempt == 4 {
//				return err
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//	}
//
// # Left alone
//
//   - A retry that ends by a deadline or by cancellation, and not by a count.
//   - A loop that also waits after a success.
//   - The waits of a library.
package lastwait
