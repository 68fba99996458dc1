// Package backoffmath defines an Analyzer that reports mistakes in the
// arithmetic of a backoff.
//
// # Analyzer backoffmath
//
// backoffmath: report a wait that is not what its author meant
//
// The arithmetic behind a wait has one of these mistakes:
//
//   - 2 ^ attempt, which is XOR. This one is reported on local operations too.
//   - A cap that comes after the shift or conversion that overflows, where the
//     attempts can get that far.
//   - Exponential growth with neither a cap nor a count nor a deadline, or with
//     a count that lets it grow to years.
//   - A delay that is set back in each round, or that starts at zero and is
//     only multiplied.
//   - rand.Intn of a value that is zero in the first round.
//   - A product of two values that both carry a unit.
//   - Jitter that truncates to a constant, on a wait that nojitter does not
//     report.
//
// A function that turns an attempt number into a wait by a shift or a power is
// checked on its own too, on any operation. Its finding stands in that
// function, once for all the retries that call it.
//
// The suggested fix turns the XOR into a shift, with jitter if the wait has
// none.
//
// # Severity
//
// An error. An overflow that only a count set by callers can reach is a
// warning.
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
