// Package repeatedsuccess defines an Analyzer that reports retries that do
// not stop at a success.
//
// # Analyzer repeatedsuccess
//
// repeatedsuccess: report a retry that repeats an operation which has succeeded
//
// A counted loop is built as a retry, but success does not leave it. Either it
// waits only after a failure and lacks a break, or its test is the wrong way
// round: a failure leaves, and each success is followed by a longer wait.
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
//   - A loop that keeps something from each round: it collects, counts, times or
//     hands on the answers.
//   - Rounds that differ, as by their number or a random value.
//   - A loop that waits alike after success and failure.
//   - A loop that counts only its successes.
package repeatedsuccess
