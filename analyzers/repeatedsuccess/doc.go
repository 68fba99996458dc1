// Package repeatedsuccess defines an Analyzer that reports retries that do
// not stop at a success.
//
// # Analyzer repeatedsuccess
//
// repeatedsuccess: report a retry that repeats an operation which has succeeded
//
// A counted loop looks like a retry, but does not stop after a success. Either it
// waits only after a failure and lacks a break, or its condition is inverted: a
// failure ends the loop, and each success is followed by a longer wait.
//
// # Severity
//
// An error.
//
// # Why it hurts
//
// When all is well, the operation runs once for every attempt that is allowed: a
// booking is made three times. A late failure also hides the earlier successes.
//
// # Faulty
//
//	func book(db *sql.DB) (err error) {
//		for attempt := range 3 {
//			if _, err = db.Exec("INSERT INTO bookings DEFAULT VALUES"); err != nil {
//				time.Sleep(rand.N(time.Second << attempt))
//			}
//		}
//		return err
//	}
//
// # Repaired
//
//	func book(db *sql.DB) (err error) {
//		for attempt := range 3 {
//			if _, err = db.Exec("INSERT INTO bookings DEFAULT VALUES"); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return err
//	}
//
// # Left alone
//
//   - A loop that keeps something from each iteration: it collects, counts, times
//     or passes on the results.
//   - Iterations that differ, for example by using their index or a random value.
//   - A loop that waits equally after success and failure.
//   - A loop that counts only its successes.
package repeatedsuccess
