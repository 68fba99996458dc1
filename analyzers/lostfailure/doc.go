// Package lostfailure defines an Analyzer that reports retries that give up
// without an error.
//
// # Analyzer lostfailure
//
// lostfailure: report a retry that gives up and returns a nil error
//
// After the last attempt, at a deadline or on cancellation, the function returns
// what it returns on success. Often a := in the loop shadows the error that is
// returned after it.
//
// # Severity
//
// An error.
//
// # Why it hurts
//
// The caller goes on as if the work had been done: a failed backup counts as a
// good one. Tests rarely notice, since it takes every attempt to fail.
//
// # Faulty
//
//	func backUp(db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if _, err := db.Exec("BACKUP"); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return err
//	}
//
// # Repaired
//
//	func backUp(db *sql.DB) (err error) {
//		for attempt := range 5 {
//			if _, err = db.Exec("BACKUP"); err == nil {
//				break
//			}
//			time.Sleep(rand.N(time.Second << attempt))
//		}
//		return err
//	}
//
// # Left alone
//
//   - A function that returns no error.
//   - A function that reports the failure by another result: false, the failed
//     response, or an explicit constant, as in "return nil, nil".
//   - A failure that is stored, sent on a channel or handed to a callback.
//   - A function that, after giving up, goes on to other work that can fail, such
//     as a fallback.
//   - Polls, daemons and other loops that also repeat after a success.
package lostfailure
