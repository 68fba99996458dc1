// Package backoffmath defines an Analyzer that reports mistakes in the
// arithmetic of a backoff.
//
// # Analyzer backoffmath
//
// backoffmath: report a mistake in the arithmetic of a wait
//
// The arithmetic behind a wait has one of these mistakes:
//
//   - 2 ^ attempt, which is XOR. This one is reported even if the operation
//     reaches no server.
//   - A shift or a conversion that overflows before the cap is applied, if there
//     are enough attempts for that to happen.
//   - Exponential growth with neither a cap nor a count nor a deadline, or with
//     a count that lets it grow to years.
//   - A delay that is reset in each iteration, or that starts at zero and is only
//     multiplied.
//   - rand.Intn of a value that is zero in the first iteration.
//   - A product of two durations, such as timeout * time.Second where timeout is
//     already 2 * time.Second.
//   - Jitter that a conversion truncates to a constant, unless nojitter reports
//     that wait.
//
// A function that turns an attempt number into a wait by a shift or a power is
// also checked on its own. It gets one finding, however many retries call it.
//
// The suggested fix turns the XOR into a shift, with jitter if the wait has
// none.
//
// # Severity
//
// An error. It is a warning if the wait overflows only when a caller sets a high
// count of attempts.
//
// # Why it hurts
//
// The code reads like a backoff and passes a test with one failure. In a long
// outage it spins with no wait, sleeps for years, or panics.
//
// # Faulty
//
//	func waitFor(db *sql.DB) (err error) {
//		for attempt := range 100 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(min(time.Second<<attempt, time.Minute) + rand.N(time.Second))
//		}
//		return err
//	}
//
// # Repaired
//
//	func waitFor(db *sql.DB) (err error) {
//		for attempt := range 100 {
//			if err = db.Ping(); err == nil {
//				break
//			}
//			time.Sleep(time.Second<<min(attempt, 6) + rand.N(time.Second))
//		}
//		return err
//	}
//
// # Left alone
//
//   - An overflow that the count never reaches, or in a function whose callers
//     in the package all keep the number small.
//   - A delay that stops growing at its cap, as in d = min(2*d, limit).
//   - A duration times a plain number that is converted to time.Duration.
package backoffmath
